// Server runs one stack on one workload. The benchmark in the folder above builds it together with
// the code that package port generates.
package main

import (
	"context"
	"crypto/rand"
	"flag"
	"fmt"
	"io/fs"
	"log"
	"os"
	"os/signal"
	"runtime/pprof"
	"syscall"
	"time"

	"github.com/weir/weir/app"
	"github.com/weir/weir/benchmarks/pages/port"
	"github.com/weir/weir/benchmarks/pages/workload"
	"github.com/weir/weir/i18n"
	"github.com/weir/weir/render/view"
	"github.com/valyala/bytebufferpool"
)

var (
	stack   = flag.String("stack", "weir", "weir, weir-cached, weir-signed-in, quicktemplate, templ, html/template, bare or fixed")
	name    = flag.String("workload", "reference", "the page")
	addr    = flag.String("addr", "127.0.0.1:3000", "where to listen")
	dataDir = flag.String("data-dir", "", "Weir's data folder")
	redis   = flag.String("redis", "", "the URL of a Redis, for weir-signed-in")
	timing  = flag.Duration("render", 0, "do not listen: render for so long and print the nanoseconds a page")
	profile = flag.String("profile", "", "write Weir's CPU profile to this file")
)

func main() {
	flag.Parse()
	if err := run(); err != nil {
		log.Fatal(err)
	}
}

func run() error {
	w, err := workload.Named(*name)
	if err != nil {
		return err
	}
	switch {
	case w.Name == "shop" && *stack == "weir":
		return serveShop(w)
	case w.Name == "shop":
		return serveShopPeer(w)
	case *stack == "weir" && *timing > 0:
		return timeWeir(w)
	case *stack == "weir":
		return servePages(w)
	case *stack == "weir-cached":
		return servePages(w, app.Cache(time.Hour))
	case *stack == "weir-signed-in":
		return serveSignedIn(w)
	}
	renderers, err := peer(*stack, w)
	if err != nil {
		return err
	}
	if *stack == "fixed" {
		return serveFixed(*addr, renderers[w.Addresses()[0]])
	}
	if *timing == 0 {
		return servePeer(*addr, renderers)
	}
	var out bytebufferpool.ByteBuffer
	render := renderers[w.Addresses()[0]]
	return timeRenders(func() error { out.Reset(); return render(&out) })
}

// servePages gives the pages a loader, so that each is rendered anew unless an option says otherwise.
func servePages(w *workload.Workload, options ...app.Option) error {
	return serveWeir(w, func(site *app.Site) error {
		for _, path := range w.Paths {
			site.Page(path, w.View, func(context.Context, *app.Request) (any, error) { return w.Data, nil }, options...)
		}
		return nil
	})
}

// serveWeir leaves every setting at its default but the addresses.
func serveWeir(w *workload.Workload, declare func(*app.Site) error) error {
	site, err := app.New(app.Config{
		Files: w.Files, Addr: *addr, AdminAddr: "127.0.0.1:0", PublicURL: workload.Origin, DataDir: *dataDir, AdminToken: rand.Text(), Redis: *redis,
	})
	if err != nil {
		return err
	}
	if err := declare(site); err != nil {
		return err
	}
	if *profile != "" {
		file, err := os.Create(*profile)
		if err != nil {
			return err
		}
		defer file.Close()
		if err := pprof.StartCPUProfile(file); err != nil {
			return err
		}
		defer pprof.StopCPUProfile()
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	return site.Run(ctx)
}

type assets func(string) string

func (assets) AppendURL(dst []byte, locale, path string) []byte {
	return append(append(append(dst, '/'), locale...), path...)
}

func (a assets) Asset(name string) (string, error) { return a(name), nil }

// timeWeir times what a request does in the CPU gate: find the table and render.
func timeWeir(w *workload.Workload) error {
	locales, _ := fs.Sub(w.Files, "locales")
	catalog, err := i18n.New(i18n.Config{Files: locales})
	if err != nil {
		return err
	}
	files, _ := fs.Sub(w.Files, "views")
	views, err := view.Load(view.Config{Files: files, Site: assets(port.Assets(w))})
	if err != nil {
		return err
	}
	messages, err := convertMessages(w)
	if err != nil {
		return err
	}
	page, links := views.View(w.View), newPage(messages, "en", w.Paths[0]).links
	return timeRenders(func() error {
		out := view.NewOutput()
		defer out.Release()
		return page.Render(out, &view.Scope{Table: catalog.Table("en"), Links: links}, w.Data)
	})
}

func timeRenders(render func() error) error {
	if err := render(); err != nil { // the first one compiles
		return err
	}
	pages, start := 0, time.Now()
	for ; pages%16 != 0 || time.Since(start) < *timing; pages++ {
		if err := render(); err != nil {
			return err
		}
	}
	fmt.Println(float64(time.Since(start)) / float64(pages))
	return nil
}
