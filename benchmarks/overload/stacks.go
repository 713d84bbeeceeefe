package main

import (
	"context"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"runtime"
	"time"

	"github.com/failsafe-go/failsafe-go/adaptivelimiter"
	"github.com/go-chi/chi/v5/middleware"
	"github.com/gofiber/fiber/v2"
	"github.com/redis/go-redis/v9"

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
	{"failsafe", "failsafe-go"},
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
		return listenSite(p)
	case "parts":
		return listenParts()
	case "middleware":
		limiter := rig.Must(render.NewLimiter(render.LimiterConfig{Slots: p.connections, Logger: quiet}))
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
		return listenFiber(p, failsafe(uint(p.peerSlots)))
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

// failsafe starts at the right limit, since a run is too short for it to find that.
func failsafe(slots uint) fiber.Handler {
	limiter := adaptivelimiter.NewBuilder[any]().WithLimits(1, 200, slots).WithQueueing(2, 3).Build()
	return func(c *fiber.Ctx) error {
		permit, err := limiter.AcquirePermitWithMaxWait(context.Background(), peerWait)
		if err != nil {
			return c.SendStatus(fiber.StatusServiceUnavailable)
		}
		defer permit.Record()
		return c.Next()
	}
}
