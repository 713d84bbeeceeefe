package app

import (
	"errors"
	"fmt"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/gofiber/fiber/v2"
	"github.com/valyala/fasthttp"
)

// middleware is what the user has added to the Fiber app. A site without any skips Fiber's router.
type middleware struct {
	// guards holds the middleware that is mounted on a path, for a request's other addresses.
	guards *fiber.App
	// prefixes has, by method, the fixed start of each route's path.
	prefixes map[string][]string
	workers  workers // see handleAside
}

// passage is one request's way through the user's middleware.
type passage struct {
	// shown and decoded are the path that middleware was given, as fasthttp and as Fiber hold it.
	shown, decoded []byte
	passed         []*fiber.Route // the user's routes that have run
	unchecked      []string       // the addresses whose guards have yet to run
	skipping       bool           // the guard that Fiber has matched does not apply
	dispatched     bool           // a page or a file has taken the request
	returned       bool           // the middleware has, so its Locals and its context may belong to another request
	route          fiber.Route    // what Fiber's Route gives once the request is dispatched
	early          earlyAnswer
}

var passages = sync.Pool{New: func() any {
	return &passage{early: earlyAnswer{ready: make(chan *fasthttp.Response, 1)}}
}}

func (p *passage) recycle() {
	if !p.early.sent {
		p.passed, p.unchecked, p.dispatched, p.returned = p.passed[:0], p.unchecked[:0], false, false
		passages.Put(p)
	}
}

// startMiddleware checks what the user has added to the Fiber app, and puts the pages and files behind it.
func (s *Site) startMiddleware() error {
	s.fiber.Handler() // takes in the routes of mounted apps
	routes := slices.Concat(s.fiber.Stack()...)
	mounted := s.mountedMiddleware(routes)
	if err := errors.Join(s.checkRoutes(routes), s.checkMounts(mounted)); err != nil {
		return err
	}
	if len(routes) > 0 {
		s.middleware = &middleware{guards: s.newGuards(mounted), prefixes: routePrefixes(routes), workers: workers{jobs: make(chan func())}}
	}
	for _, route := range routes {
		notePassing := func(c *fiber.Ctx) error {
			if v := visitOf(c); v != nil {
				v.passage.passed = append(v.passage.passed, route)
			}
			return c.Next()
		}
		route.Handlers = append([]fiber.Handler{notePassing}, route.Handlers...)
	}
	s.fiber.Use(s.afterMiddleware)
	s.fiber.Handler()
	s.fiber.Hooks().OnRoute(func(fiber.Route) error {
		return errors.New("app: middleware and routes must come before Start or Run")
	})
	return nil
}

// checkRoutes refuses what would silently go wrong, because middleware sees no locale in a path.
func (s *Site) checkRoutes(routes []*fiber.Route) error {
	for _, route := range routes {
		if l, rest := s.release.Load().CutLocale(route.Path, false); l != nil {
			return fmt.Errorf("the Fiber route %s would never match, since routes see a path without its locale: "+
				"declare it as /%s, and ask Site.Translations for the language", route.Path, strings.TrimPrefix(rest, "/"))
		}
		if slices.ContainsFunc(route.Handlers, isFiberCache) {
			return errors.New("the cache middleware of Fiber would give every visitor the first one's language and data: " +
				"use app.Cache for pages, and package cache for the data of your own routes")
		}
	}
	return nil
}

// checkMounts refuses middleware on a translated slug, which would guard nothing.
func (s *Site) checkMounts(mounted []*fiber.Route) error {
	live := s.release.Load()
	for _, route := range mounted {
		for _, l := range live.Locales {
			if d := live.locate(l.Origin, l.Prefix+route.Path, false); d.page != nil && !d.page.Pattern.Matches(route.Path, false) {
				return fmt.Errorf("the middleware on %s would never run for that page, since it sees a path as it was declared: mount it on %s", route.Path, d.page.Path)
			}
		}
	}
	return nil
}

func isFiberCache(h fiber.Handler) bool {
	return strings.HasPrefix(runtime.FuncForPC(reflect.ValueOf(h).Pointer()).Name(), "github.com/gofiber/fiber/v2/middleware/cache.")
}

// runMiddleware runs the user's middleware and routes, and all that follows them.
func (s *Site) runMiddleware(c *fiber.Ctx, v *visit) error {
	p := v.passage
	s.showClient(c)
	p.shown, p.decoded = append(p.shown[:0], c.Context().URI().PathOriginal()...), append(p.decoded[:0], c.Path()...)
	v.hasContext = true
	defer func() { p.returned, v.hasContext = true, false }()
	return c.RestartRouting()
}

// afterMiddleware is the last handler of the Fiber app.
func (s *Site) afterMiddleware(c *fiber.Ctx) error {
	v := visitOf(c)
	if v == nil {
		return errors.New("app: serve a site with its Run or Handler, not with the Handler of its Fiber app")
	}
	p := v.passage
	if s.followRewrite(c, v) && v.path != "" {
		p.unchecked = append(p.unchecked, v.path)
	}
	if v.file != nil {
		p.unchecked = append(p.unchecked, strings.TrimPrefix(v.file.Path, "/static"))
	}
	if p.dispatched = v.page != nil || v.file != nil; p.dispatched {
		defer v.showRoute(c)
	}
	return s.passGuards(c)
}
