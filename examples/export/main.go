// Command export is a site whose page starts a slow export, answers at once, and later offers the file.
//
//	go run ./examples/export
package main

import (
	"context"
	"embed"
	"errors"
	"io/fs"
	"log"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/weir/weir/app"
	"github.com/weir/weir/app/jobs"
)

//go:embed site
var embedded embed.FS

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	site, err := newSite(app.Config{}, func() { time.Sleep(3 * time.Second) })
	if err == nil {
		err = site.Run(ctx)
	}
	if err != nil {
		log.Fatal(err)
	}
}

// newSite builds the site. Its exports call slowPart where a real one would run its queries.
func newSite(config app.Config, slowPart func()) (*app.Site, error) {
	config.Files, _ = fs.Sub(embedded, "site")
	site, err := app.New(config)
	if err != nil {
		return nil, err
	}
	e := &exports{db: site.DB(), slowPart: slowPart}
	if _, err = e.db.Exec(schema); err == nil {
		e.job, err = jobs.Define(site.Jobs(), "export", e.write, jobs.Options{Queue: "exports"})
	}
	if err != nil {
		return nil, errors.Join(err, site.Close())
	}
	site.Form("/", "pages/index", e.start)
	site.Page("/exports/:id", "status", e.status)
	site.Fiber().Get("/downloads/:id", e.download)
	return site, nil
}
