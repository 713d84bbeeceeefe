package main

import (
	"bytes"
	"context"
	"encoding/json"
	"sync/atomic"
	"testing/fstest"
	"time"

	"github.com/weir/weir/app"
	"github.com/weir/weir/benchmarks/pages/workload"
	"github.com/weir/weir/examples/demo"
)

// serveSignedIn serves the reference page with the visitor's name in its header, and its cards from a query that is cached.
func serveSignedIn(w *workload.Workload) error {
	replace := func(file, old, new string) {
		w.Files[file] = &fstest.MapFile{Data: bytes.Replace(w.Files[file].Data, []byte(old), []byte(new), 1)}
	}
	replace("views/partials/header.html", "</nav>", `</nav>{{with shared "user"}}<p>{{t "nav.user" "name" .}}</p>{{end}}`)
	replace("locales/en.json", "{", `{"nav.user": "Signed in as {name}",`)
	w.Files["views/count.txt"] = &fstest.MapFile{Data: []byte("{{.}}")}

	return serveWeir(w, func(site *app.Site) error {
		cards, _ := json.Marshal(w.Data)
		if _, err := site.DB().Exec(`CREATE TABLE catalogue (cards TEXT); INSERT INTO catalogue VALUES ($1)`, string(cards)); err != nil {
			return err
		}
		var queries atomic.Int64
		site.Page(w.Paths[0], w.View, func(ctx context.Context, _ *app.Request) (any, error) {
			queries.Add(1)
			var stored []byte
			if err := site.DB().QueryRowContext(ctx, `SELECT cards FROM catalogue`).Scan(&stored); err != nil {
				return nil, err
			}
			data := new(demo.CataloguePage)
			return data, json.Unmarshal(stored, data)
		}, app.Cache(time.Hour))
		site.Page("/queries", "count.txt", func(context.Context, *app.Request) (any, error) { return queries.Load(), nil })
		site.Shared("user", func(_ context.Context, r *app.Request) (any, error) { return r.Session().Get("name"), nil })
		site.Form("/sign-up", "count.txt", func(_ context.Context, r *app.Request) (any, error) {
			r.Session().Set("name", r.Field("name"))
			r.Session().Set("email", r.Field("email"))
			return nil, app.Redirect(r.URL(w.Paths[0]))
		})
		return nil
	})
}
