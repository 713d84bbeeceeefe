package app_test

import (
	"context"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/gofiber/fiber/v2"
	"github.com/weir/weir/app"
	"github.com/weir/weir/app/apptest"
	"github.com/weir/weir/internal/testenv"
	"github.com/weir/weir/internal/testenv/sitetest"
	"github.com/weir/weir/render"
)

// Requests that miss a cache together wait for one of them. These tests see that none inherits that one's bad luck.

func TestTheLastOfManyClicksGetsACachedPage(t *testing.T) {
	t.Parallel()
	const earlierClicks = 12
	begun, release := make(chan struct{}), make(chan struct{})
	var clicks atomic.Int64
	cfg := app.Config{Files: shop(), PublicURL: "https://example.com"}
	cfg.Limiter = render.LimiterConfig{Slots: 1, Deadline: time.Minute, MaxWait: time.Minute}
	site := sitetest.Start(t, cfg, waitingPage(begun, release), echo("/cached", counting(nil), app.Cache(time.Hour)), func(s *app.Site) {
		s.Fiber().Use("/cached", func(c *fiber.Ctx) error { clicks.Add(1); return c.Next() })
	})
	awaitQueue := func(length string) {
		testenv.Eventually(t, "the queue has "+length, func() bool {
			return strings.Contains(site.Admin(http.MethodGet, "/api/stats", "").Body, `"waiting":`+length)
		})
	}
	var all sync.WaitGroup
	hold := func() { site.Get("/en/wait").Expect(http.StatusOK) }
	earlier, leave := context.WithCancel(t.Context())
	click := func() {
		site.Handler().ServeHTTP(httptest.NewRecorder(), httptest.NewRequestWithContext(earlier, http.MethodGet, "/en/cached", nil))
	}
	all.Go(hold)
	<-begun
	all.Go(click)
	awaitQueue("1")
	all.Go(hold)
	awaitQueue("2")
	for range earlierClicks - 1 {
		all.Go(click)
	}
	testenv.Eventually(t, "the clicks arrive", func() bool { return clicks.Load() == earlierClicks })
	all.Go(func() { site.Get("/en/cached").Expect(http.StatusOK) })
	testenv.Eventually(t, "the last arrives", func() bool { return clicks.Load() > earlierClicks })
	leave()
	release <- struct{}{}
	<-begun
	awaitQueue("1")
	close(release)
	all.Wait()
}

func TestSharedDataOutlastsTheDeadlineOfTheRequestThatLoadsIt(t *testing.T) {
	t.Parallel()
	loading, asking := make(chan struct{}), make(chan struct{})
	var loads atomic.Int64
	cfg := app.Config{Files: market(), Lanes: map[string]render.LimiterConfig{"short": {Deadline: 200 * time.Millisecond}}}
	site := apptest.Start(t, cfg, withUser, func(s *app.Site) {
		s.Shared("menu", func(ctx context.Context, _ *app.Request) (any, error) {
			if loads.Add(1) == 1 {
				close(loading)
				<-asking
				<-ctx.Done()
			}
			return "the menu", ctx.Err()
		}, app.Cache(time.Hour))
		echoIn("/hasty", "public", counting(nil), app.Lane("short"))(s)
		echoIn("/patient", "public", counting(func(*app.Request) { close(asking) }))(s)
	})
	var hasty sync.WaitGroup
	hasty.Go(func() { site.Get("/en/hasty").Expect(http.StatusServiceUnavailable) })
	<-loading
	site.Get("/en/patient").Expect(http.StatusOK, "the menu")
	hasty.Wait()
}
