package main

import (
	"context"
	"crypto/rand"
	"html/template"
	"io/fs"
	"net/http"
	"testing/fstest"
	"time"

	"github.com/weir/weir/app"
	"github.com/weir/weir/benchmarks/internal/rig"
	"github.com/weir/weir/examples/demo"
	"github.com/weir/weir/render"
)

// listenSite serves the demo site and the page under test. The limiter has its defaults, but for
// the slots of a page that sets them.
func listenSite(p page, listen func(*app.Site, context.Context) error) error {
	files := demoFiles()
	files["views/work.html"] = &fstest.MapFile{Data: []byte("{{work}}")}
	files["views/plain.html"] = &fstest.MapFile{Data: []byte("Hello")}
	site, err := app.New(app.Config{
		Files: files, Addr: *addr, AdminAddr: "127.0.0.1:0", AdminToken: rand.Text(), Logger: quiet,
		TLSCert: *tlsCert, TLSKey: *tlsKey,
		Funcs:          template.FuncMap{"work": p.view},
		TrustedProxies: []string{"127.0.0.1"},
		Limiter:        render.LimiterConfig{Slots: p.slots},
		Lanes:          map[string]render.LimiterConfig{"stalled": {Slots: stalledPlaces, Queue: stalledPlaces}},
	})
	if err != nil {
		return err
	}
	load := p.loader()
	site.Page("/page", "work", func(context.Context, *app.Request) (any, error) {
		load()
		return nil, nil
	})
	site.Page("/sleep/:for", "plain", func(_ context.Context, r *app.Request) (any, error) {
		d, err := time.ParseDuration(r.Param("for"))
		time.Sleep(d)
		return nil, err
	})
	site.Page("/stalled", "work", func(context.Context, *app.Request) (any, error) { select {} }, app.Lane("stalled"))
	site.Page("/catalogue", "pages/catalogue", func(context.Context, *app.Request) (any, error) { return demo.Catalogue(), nil })
	return listen(site, context.Background())
}

// mount serves a site from net/http.
func mount(site *app.Site, ctx context.Context) error {
	if err := site.Start(ctx); err != nil {
		return err
	}
	return http.ListenAndServe(*addr, site.Handler())
}

func demoFiles() fstest.MapFS {
	files := fstest.MapFS{}
	rig.Check(fs.WalkDir(demo.Files(), ".", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files[path] = &fstest.MapFile{Data: rig.Must(fs.ReadFile(demo.Files(), path))}
		}
		return err
	}))
	return files
}
