package rig

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"log/slog"
	"os"
	"runtime"
	"time"

	"github.com/weir/weir/app"
	"github.com/weir/weir/benchmarks/internal/bigsite"
	"github.com/weir/weir/examples/demo"
	"github.com/weir/weir/internal/metrics"
	"github.com/weir/weir/render"
)

const (
	adminToken = "the-token-of-the-round-trip-benchmark"
	askMemory  = "memory"

	// BigMessages and bigViews size the generated site.
	BigMessages, bigViews = 10_000, 200
)

// A Setup is what the benchmark asks of one server process.
type Setup struct {
	PerString bool // the baseline rather than Weir
	Big       bool // the generated site rather than the demo
	Redis     string
	DataDir   string
	Lifetime  time.Duration
	Workers   int
	CacheMB   int
}

// A Status is a server's answer to each line on its standard input.
type Status struct {
	Addr, AdminAddr             string
	Commands, RoundTrips, Loads uint64
	CPU                         time.Duration
	// Only from [Server.Memory]. Heap is what is live after a collection; Held is all that the runtime keeps from the system.
	Heap, Held uint64
	Goroutines int
}

// runServer serves until its standard input closes, so that it cannot outlive the benchmark.
func runServer(encoded string) {
	var s Setup
	Check(json.Unmarshal([]byte(encoded), &s))
	start := startWeir
	if s.PerString {
		start = startPerString
	}
	report := start(s)
	for lines := bufio.NewScanner(os.Stdin); lines.Scan(); {
		now := report()
		now.CPU = metrics.CPUTime()
		if lines.Text() == askMemory {
			var memory runtime.MemStats
			runtime.GC()
			runtime.ReadMemStats(&memory)
			now.Heap, now.Held, now.Goroutines = memory.HeapAlloc, memory.Sys-memory.HeapReleased, runtime.NumGoroutine()
		}
		Check(json.NewEncoder(os.Stdout).Encode(now))
	}
}

func startWeir(s Setup) func() Status {
	config := app.Config{
		Files: demo.Files(), Addr: "127.0.0.1:0", AdminAddr: "127.0.0.1:0", AdminToken: adminToken,
		Redis: s.Redis, DataDir: s.DataDir, CacheLifetime: s.Lifetime, PageCacheMB: s.CacheMB, Limiter: render.LimiterConfig{Slots: s.Workers},
		Logger: slog.New(slog.NewTextHandler(os.Stderr, &slog.HandlerOptions{Level: slog.LevelWarn})),
	}
	register := demo.Register
	if s.Big {
		config.Files, register = bigsite.Folder(BigMessages, bigViews), registerBig
	}
	site := Must(app.New(config))
	register(site)
	go func() { Check(site.Run(context.Background())) }()
	<-site.Ready()
	return func() Status {
		redis := site.Redis().Stats()
		return Status{
			Addr: site.Addr(), AdminAddr: site.AdminAddr(),
			Commands: redis.Commands, RoundTrips: redis.RoundTrips, Loads: site.Catalog().Stats().Cache.Loads,
		}
	}
}

// registerBig gives each view a loader, so that its page is rendered for every request. /item/:id is cached.
func registerBig(site *app.Site) {
	visitor := &bigsite.Visitor{Name: "Ada", Count: 3}
	for i := range bigViews {
		view := fmt.Sprint("p", i)
		site.Page("/"+view, view, func(context.Context, *app.Request) (any, error) { return visitor, nil })
	}
	site.Page("/item/:id", "p0", func(_ context.Context, r *app.Request) (any, error) {
		return &bigsite.Visitor{Name: r.Param("id"), Count: 3}, nil
	}, app.Cache(time.Hour))
}
