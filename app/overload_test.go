package app_test

import (
	"context"
	"encoding/json"
	"net"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/gofiber/fiber/v2"
	"github.com/weir/weir/app"
	"github.com/weir/weir/internal/admin"
	"github.com/weir/weir/internal/testenv"
	"github.com/weir/weir/internal/testenv/sitetest"
	"github.com/weir/weir/render"
)

func stats(t *testing.T, site *sitetest.Site) (s admin.Stats) {
	t.Helper()
	if err := json.Unmarshal([]byte(site.Admin(http.MethodGet, "/api/stats", "").Body), &s); err != nil {
		t.Fatal(err)
	}
	return s
}

// hold is a loader that waits, whatever its context says, until it is released.
type hold struct {
	open     chan struct{}
	requests sync.WaitGroup
}

func newHold() *hold { return &hold{open: make(chan struct{})} }

func (h *hold) page(path string, options ...app.Option) func(*app.Site) {
	return echo(path, func(r *app.Request) (any, error) {
		<-h.open
		r.SetHeader("X-Late", "yes")
		return "released", nil
	}, options...)
}

// fill sends requests until so many run and so many wait. Each must get its page in the end.
func (h *hold) fill(t *testing.T, site *sitetest.Site, path string, active, waiting int) {
	t.Helper()
	for range active + waiting {
		h.requests.Go(func() { expect(t, site.Get(path), http.StatusOK, "released") })
	}
	testenv.Eventually(t, "the lane is full", func() bool {
		for _, lane := range stats(t, site).Lanes {
			if lane.Active == active && lane.Waiting == waiting {
				return true
			}
		}
		return false
	})
}

func (h *hold) release() {
	close(h.open)
	h.requests.Wait()
}

func TestFourRunEightWaitAndTheThirteenthIsRefused(t *testing.T) {
	t.Parallel()
	held := newHold()
	site := sitetest.Start(t, app.Config{
		Files:   shop("static/a.css", "a{}"),
		Limiter: render.LimiterConfig{Slots: 4, Queue: 8, MaxWait: time.Minute, Deadline: time.Minute},
		Lanes:   map[string]render.LimiterConfig{"fast": {Slots: 1}},
	}, held.page("/held"), echo("/fast", counting(nil), app.Lane("fast")))
	held.fill(t, site, "/en/held", 4, 8)

	busy := site.Get("/ar/held")
	expect(t, busy, http.StatusServiceUnavailable, `lang="ar"`, "<script")
	if busy.Header.Get("Retry-After") == "" || busy.Header.Get("Cache-Control") != "no-store" {
		t.Errorf("headers of the refusal: %v", busy.Header)
	}
	expect(t, site.Get("/en/held", "Accept", "application/json"), http.StatusServiceUnavailable, `"status":503`)
	for _, path := range []string{"/en/fast", "/healthz", "/readyz", "/robots.txt", "/static/a.css"} {
		expect(t, site.Get(path), http.StatusOK)
	}
	held.release()
	for _, route := range stats(t, site).Traffic.Routes {
		if route.Route == "/held" && (route.Pages != 12 || route.Refused != 2) {
			t.Errorf("counted %+v", route)
		}
	}
}

func TestTheClientIsAnsweredAtTheDeadline(t *testing.T) {
	t.Parallel()
	held := newHold()
	site := sitetest.Start(t, app.Config{Files: shop(), Limiter: render.LimiterConfig{Deadline: 20 * time.Millisecond}}, held.page("/held"))
	res := site.Get("/de/held")
	expect(t, res, http.StatusServiceUnavailable, `lang="de"`)
	if lane := stats(t, site).Lanes[0]; lane.Active != 1 || lane.Overdue != 1 {
		t.Errorf("while the loader runs on: %+v", lane)
	}
	held.release()
	testenv.Eventually(t, "the slot is free", func() bool { return stats(t, site).Lanes[0].Active == 0 })
	expectHeaders(t, site.Get("/healthz"), "X-Late", "")
}

func TestRateLimitsSpareRobotsAndStaticFiles(t *testing.T) {
	t.Parallel()
	site := sitetest.Start(t, app.Config{Files: shop("static/a.css", "a{}", "weir.yaml", "rate-limits: [{per: address, rate: 1/h, burst: 2}]")})
	checkRoutes(t, site, map[string]string{"/en/": "200", "/de/": "200"})
	checkRoutes(t, site, map[string]string{"/en/": "429", "/none": "429", "/robots.txt": "200", "/healthz": "200", "/static/a.css": "200"})
	if got := stats(t, site).Traffic.RateLimited; got != 2 {
		t.Errorf("%d requests counted as limited", got)
	}
}

func TestRateLimitsByUserRunAfterMiddleware(t *testing.T) {
	t.Parallel()
	site := sitetest.Start(t, app.Config{Files: shop("weir.yaml", `rate-limits: [{per: "local:user", rate: 1/h}]`)}, func(s *app.Site) {
		s.Fiber().Use(func(c *fiber.Ctx) error { c.Locals("user", c.Get("X-User")); return c.Next() })
	})
	checkRoutes(t, site, map[string]string{"/en/": "200"}, "X-User", "first")
	checkRoutes(t, site, map[string]string{"/en/": "200"}, "X-User", "second")
	checkRoutes(t, site, map[string]string{"/en/": "429"}, "X-User", "first")
}

func TestRedisCommandsAreCountedByRoute(t *testing.T) {
	t.Parallel()
	site := sitetest.Start(t, app.Config{Files: shop(), Redis: testenv.Redis(t).URL}, echo("/quiet", counting(nil)), func(s *app.Site) {
		s.Page("/chatty", "echo", func(ctx context.Context, _ *app.Request) (any, error) {
			_ = s.Redis().Client().Incr(ctx, "a").Err()
			return nil, nil
		})
	})
	totals := func() map[string]uint64 {
		site.Get("/en/quiet")
		site.Get("/en/chatty")
		commands := map[string]uint64{}
		for _, route := range stats(t, site).Traffic.Routes {
			commands[route.Route] = route.RedisCommands
		}
		return commands
	}
	if cold, warm := totals(), totals(); warm["/quiet"] != cold["/quiet"] || warm["/chatty"] <= cold["/chatty"] {
		t.Errorf("commands when cold %v, then %v", cold, warm)
	}
}

func TestShutdownTurnsReadinessAndFinishesPages(t *testing.T) {
	t.Parallel()
	held := newHold()
	site := sitetest.Start(t, app.Config{Files: shop(), DrainDelay: 3 * time.Second, AccessLog: true}, held.page("/held"))
	held.fill(t, site, "/en/held", 1, 0)
	stopped := make(chan error)
	go func() { stopped <- site.Stop() }()
	testenv.Eventually(t, "the site drains", func() bool { return strings.Contains(site.Log(), "draining") })
	expect(t, site.Get("/readyz"), http.StatusServiceUnavailable)
	expect(t, site.Get("/en/?token=secret"), http.StatusOK)
	testenv.Eventually(t, "the listener is closed", func() bool { return !listening(site.Addr()) })
	held.release()
	if err := <-stopped; err != nil || !strings.Contains(site.Log(), "path=/en/held status=200") || strings.Contains(site.Log(), "secret") {
		t.Errorf("error %v, log %s", err, site.Log())
	}
}

func listening(addr string) bool {
	conn, err := net.Dial("tcp", addr)
	if err == nil {
		conn.Close()
	}
	return err == nil
}
