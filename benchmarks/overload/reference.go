package main

import (
	"context"
	"fmt"
	"io/fs"
	"sync"
	"testing"

	"github.com/gofiber/fiber/v2"

	"github.com/weir/weir/benchmarks/internal/load"
	"github.com/weir/weir/benchmarks/internal/rig"
	"github.com/weir/weir/benchmarks/internal/sample"
	"github.com/weir/weir/examples/demo"
	"github.com/weir/weir/i18n"
	"github.com/weir/weir/render"
	"github.com/weir/weir/render/view"
)

func burst(t testing.TB) {
	rig.Heading("A burst of 200 reference pages", "Server", "Served", "Slowest", "Target")
	s := start(t, "weir", pages[0])
	defer s.Stop()
	for _, state := range []string{"Just started", "Warm"} {
		got := s.run(load.Config{Requests: get(referencePath), Conns: 200})
		row(state, got.OK, ms(got.Pages.Quantile(1)), verdict("all", got.OK == 200))
	}
}

// cost compares the reference page with and without the limiter, in interleaved runs. A Site
// always has its limiter, so the page is served from Fiber and the view engine alone, which leaves
// the limiter a larger share than it has in a Site.
func cost(t testing.TB) {
	rig.Heading("What the limiter adds to the reference page's CPU time over HTTP", "Connections", "Without", "With", "Added (median of pairs)", "Target")
	s := start(t, "parts", pages[0])
	defer s.Stop()
	for _, conns := range []int{1, 64} {
		var without, with, added []float64
		for range 15 {
			a, b := s.microsPerPage("/bare", conns), s.microsPerPage("/limited", conns)
			without, with, added = append(without, a), append(with, b), append(added, b/a-1)
		}
		row(conns, fmt.Sprintf("%.1f µs", sample.Median(without)), fmt.Sprintf("%.1f µs", sample.Median(with)),
			percent(sample.Median(added), 1), verdict("at most 15%", sample.Median(added) <= 0.15))
	}
}

func (s server) microsPerPage(path string, conns int) float64 {
	before := rig.Must(s.CPUTime())
	got := s.run(load.Config{Requests: get(path, firstVisit...), Conns: conns, Duration: *duration / 10})
	if got.OK != got.Sent {
		rig.Check(fmt.Errorf("%s: only %d of %d were served", path, got.OK, got.Sent))
	}
	return (rig.Must(s.CPUTime()) - before).Seconds() * 1e6 / float64(got.Total)
}

// referencePage is a render.Work.
type referencePage struct {
	view  *view.View
	scope view.Scope
	data  *demo.CataloguePage
	out   *view.Output
}

func (p *referencePage) Load(context.Context) error {
	p.data = demo.Catalogue()
	return nil
}

func (p *referencePage) Render() error { return p.view.Render(p.out, &p.scope, p.data) }

func listenParts() error {
	catalog := rig.Must(i18n.New(i18n.Config{Files: rig.Must(fs.Sub(demo.Files(), "locales"))}))
	views := rig.Must(view.Load(view.Config{Files: rig.Must(fs.Sub(demo.Files(), "views"))}))
	scope := view.Scope{Table: catalog.Table("en"), Links: &view.Links{Fixed: true}}
	pool := sync.Pool{New: func() any {
		return &referencePage{view: views.View("pages/catalogue"), scope: scope, out: view.NewOutput()}
	}}
	handler := func(run func(*fiber.Ctx, *referencePage) error) fiber.Handler {
		return func(c *fiber.Ctx) error {
			p := pool.Get().(*referencePage)
			if err := run(c, p); err != nil {
				return err
			}
			c.Response().SwapBody(p.out.AppendTo(c.Response().SwapBody(nil)[:0]))
			pool.Put(p)
			return nil
		}
	}

	app, limiter := newFiber(), rig.Must(render.NewLimiter(render.LimiterConfig{}))
	app.Get("/bare", handler(func(_ *fiber.Ctx, p *referencePage) error {
		if err := p.Load(context.Background()); err != nil {
			return err
		}
		return p.Render()
	}))
	app.Get("/limited", handler(func(c *fiber.Ctx, p *referencePage) error {
		return limiter.Serve(render.Ticket{Request: c}, p)
	}))
	return app.Listen(*addr)
}
