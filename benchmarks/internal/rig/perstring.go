package rig

import (
	"cmp"
	"context"
	"html/template"
	"io/fs"
	"net"
	"strings"
	"sync"
	"time"

	"github.com/gofiber/fiber/v2"
	"github.com/redis/go-redis/v9"

	"github.com/weir/weir/cache"
	"github.com/weir/weir/examples/demo"
	"github.com/weir/weir/i18n/cldr"
	"github.com/weir/weir/i18n/format"
	"github.com/weir/weir/i18n/message"
	"github.com/weir/weir/render/view"
)

// perString is the design that failed: each string of a page is read from Redis and has its expiry renewed.
type perString struct {
	redis  *redis.Client
	tally  cache.Tally
	parsed sync.Map // by text, so that the baseline pays for its round trips and not for parsing
}

// startPerString serves the German reference page with html/template, on a fixed pool of workers.
func startPerString(s Setup) func() Status {
	p := &perString{redis: redis.NewClient(Must(redis.ParseURL(s.Redis)))}
	p.redis.AddHook(cache.CountingHook())
	p.seed()
	page := p.parseViews()
	workers := make(chan struct{}, cmp.Or(s.Workers, 1))
	server := fiber.New(fiber.Config{DisableStartupMessage: true})
	server.Get(ReferencePath, func(c *fiber.Ctx) error {
		workers <- struct{}{}
		defer func() { <-workers }()
		return page.ExecuteTemplate(c.Type("html"), "pages/catalogue", demo.Catalogue())
	})
	ln := Must(net.Listen("tcp", "127.0.0.1:0"))
	go func() { Check(server.Listener(ln)) }()
	return func() Status {
		return Status{Addr: ln.Addr().String(), Commands: p.tally.Commands(), RoundTrips: p.tally.RoundTrips()}
	}
}

func (p *perString) seed() {
	catalogs := Must(format.Load(Must(fs.Sub(demo.Files(), "locales")), format.Options{}))
	var pairs []any
	for _, entry := range catalogs.Locales["de"] {
		pairs = append(pairs, "de:"+entry.Key, entry.Message.ICU())
	}
	Check(p.redis.MSet(context.Background(), pairs...).Err())
}

func (p *perString) translate(key string, args ...any) (string, error) {
	ctx := cache.WithTally(context.Background(), &p.tally)
	text, err := p.redis.Get(ctx, "de:"+key).Result()
	if err == nil {
		err = p.redis.Expire(ctx, "de:"+key, time.Hour).Err()
	}
	if err != nil {
		return "", err
	}
	m, ok := p.parsed.Load(text)
	if !ok {
		m, _ = p.parsed.LoadOrStore(text, Must(message.Parse(message.ICU, text, "de")))
	}
	return m.(*message.Message).Format(args...)
}

// parseViews reads the demo's own views. Only the links to other languages are left out.
func (p *perString) parseViews() *template.Template {
	german := cldr.For("de")
	constant := func(s string) func() string { return func() string { return s } }
	views := template.New("").Funcs(template.FuncMap{
		"t": p.translate, "locale": constant("de"), "dir": constant("ltr"), "canonical": constant(""), "alternates": constant(""),
		"languages": func() []view.Language { return nil },
		"url":       func(path string) string { return "/de" + path },
		"asset":     func(path string) string { return "/static/" + path },
		"currency": func(amount float64, code string) string {
			return string(german.AppendCurrency(nil, cldr.Float(amount), code))
		},
	})
	folder := Must(fs.Sub(demo.Files(), "views"))
	for _, name := range append(Must(fs.Glob(folder, "partials/*")), "layouts/base.html", "pages/catalogue.html") {
		Must(views.New(strings.TrimSuffix(name, ".html")).Parse(string(Must(fs.ReadFile(folder, name)))))
	}
	return views
}
