package main

import (
	"context"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"runtime"
	"sync/atomic"
	"time"

	"github.com/failsafe-go/failsafe-go/adaptivelimiter"
	"github.com/go-chi/chi/v5/middleware"
	"github.com/gofiber/fiber/v2"
	"github.com/redis/go-redis/v9"

	"github.com/weir/weir/app"
	"github.com/weir/weir/app/throttle"
	"github.com/weir/weir/benchmarks/internal/rig"
	"github.com/weir/weir/render"
)

var stacks = []struct{ name, title string }{
	{"weir", "**Weir**"},
	{"middleware", "Weir as Fiber middleware"},
	{"none", "No limiter"},
	{"semaphore", "Semaphore"},
	{"gosched", "Semaphore with Gosched"},
	{"chi", "chi's throttle"},
	{"failsafe", "failsafe-go, started at the right limit"},
	{"failsafe-default", "failsafe-go with its defaults"},
	{"fixed", "Refusing with fixed bytes, the limit"},
}

// The peers get slots sized for each page, and a queue about as short as Weir's in a flood.
const (
	peerQueue = 10
	peerWait  = 100 * time.Millisecond
)

var quiet = slog.New(slog.DiscardHandler)

// listen serves the page through a stack until the process is killed.
func listen(stack string, p page) error {
	switch stack {
	case "weir":
		return listenSite(p, (*app.Site).Run)
	case "mounted":
		return listenSite(p, mount)
	case "parts":
		return listenParts()
	case "middleware":
		limiter := rig.Must(render.NewLimiter(render.LimiterConfig{Slots: p.slots, Logger: quiet}))
		return listenFiber(p, limiter.Middleware())
	case "none":
		return listenFiber(p)
	case "semaphore":
		return listenFiber(p, semaphore(p.peerSlots, func() {}))
	case "gosched":
		return listenFiber(p, semaphore(p.peerSlots, runtime.Gosched))
	case "chi":
		return listenChi(p)
	case "failsafe":
		return listenFiber(p, failsafe(adaptivelimiter.NewBuilder[any]().WithLimits(1, 200, uint(p.peerSlots))))
	case "failsafe-default":
		return listenFiber(p, failsafe(adaptivelimiter.NewBuilder[any]()))
	case "fixed":
		return listenFixed(p)
	case "fleet":
		return listenFiber(page{}, rig.Must(throttle.New(throttle.Config{
			RateLimits: []throttle.Rule{{Rate: throttle.Rate(fmt.Sprint(fleetRate, "/s")), Burst: fleetRate / 10, Shared: true}},
			Redis:      redis.NewClient(rig.Must(redis.ParseURL(*redisURL))),
		})).Middleware())
	}
	return fmt.Errorf("-serve: no stack is named %q", stack)
}

func newFiber() *fiber.App { return fiber.New(fiber.Config{DisableStartupMessage: true}) }

func listenFiber(p page, limits ...fiber.Handler) error {
	app, load := newFiber(), p.loader()
	app.Get(pagePath, append(limits, func(c *fiber.Ctx) error {
		load()
		return c.SendString(p.view())
	})...)
	return app.Listen(*addr)
}

func listenChi(p page) error {
	load := p.loader()
	limit := middleware.ThrottleBacklog(p.peerSlots, peerQueue, peerWait)
	return http.ListenAndServe(*addr, limit(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		load()
		_, _ = io.WriteString(w, p.view())
	})))
}

// listenFixed shows what is left for pages if a refusal costs only what Fiber needs to send a few
// fixed bytes. It serves a page whenever one is wanted and the last has ended, as Weir's gates allow.
func listenFixed(p page) error {
	limiter, app := rig.Must(render.NewLimiter(render.LimiterConfig{Logger: quiet})), newFiber()
	refuse := func(c *fiber.Ctx) error { return c.Status(fiber.StatusServiceUnavailable).SendString("busy") }
	app.Get(refusedPath, refuse)
	var admitted atomic.Int32
	app.Get(pagePath, func(c *fiber.Ctx) error {
		defer admitted.Add(-1)
		if admitted.Add(1) > peerQueue {
			return refuse(c)
		}
		return limiter.Do(context.Background(), func(context.Context) error { return c.SendString(p.view()) })
	})
	return app.Listen(*addr)
}

// semaphore calls admitted in the slot. Yielding there lets other requests reach the limiter.
func semaphore(size int, admitted func()) fiber.Handler {
	slots, places := make(chan struct{}, size), make(chan struct{}, size+peerQueue)
	return func(c *fiber.Ctx) error {
		select {
		case places <- struct{}{}:
			defer func() { <-places }()
		default:
			return c.SendStatus(fiber.StatusServiceUnavailable)
		}
		select {
		case slots <- struct{}{}:
			defer func() { <-slots }()
		case <-time.After(peerWait):
			return c.SendStatus(fiber.StatusServiceUnavailable)
		}
		admitted()
		return c.Next()
	}
}

func failsafe(builder adaptivelimiter.Builder[any]) fiber.Handler {
	limiter := builder.WithQueueing(2, 3).Build()
	return func(c *fiber.Ctx) error {
		permit, err := limiter.AcquirePermitWithMaxWait(context.Background(), peerWait)
		if err != nil {
			return c.SendStatus(fiber.StatusServiceUnavailable)
		}
		defer permit.Record()
		return c.Next()
	}
}
