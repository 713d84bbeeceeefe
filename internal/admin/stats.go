package admin

import (
	"context"
	"runtime"
	runtimemetrics "runtime/metrics"
	"time"

	"github.com/gofiber/fiber/v2"

	"github.com/weir/weir/app/jobs"
	"github.com/weir/weir/app/throttle"
	"github.com/weir/weir/cache"
	"github.com/weir/weir/i18n"
	"github.com/weir/weir/internal/metrics"
	"github.com/weir/weir/internal/web/pagecache"
	"github.com/weir/weir/render"
)

// SiteStats is the part of [Stats] that the public listener supplies.
type SiteStats struct {
	Traffic   metrics.Traffic   `json:"traffic"`
	Lanes     []render.Stats    `json:"lanes"`
	Throttle  throttle.Stats    `json:"throttle"`
	PageCache pagecache.Stats   `json:"page_cache"`
	Redis     *cache.RedisStats `json:"redis,omitempty"` // nil without Redis
}

// Stats is the answer to GET /api/stats. It covers one server; counters run from its start.
type Stats struct {
	Time        time.Time     `json:"time"`
	Uptime      time.Duration `json:"uptime_ns"`
	Goroutines  int           `json:"goroutines"`
	MemoryBytes uint64        `json:"memory_bytes"`
	SiteStats
	Catalog i18n.Stats  `json:"catalog"`
	Jobs    *jobs.Stats `json:"jobs,omitempty"`
	// DatabaseDown says why Jobs is absent.
	DatabaseDown bool `json:"database_down"`
}

func (s *server) sendStats(c *fiber.Ctx) error { return c.JSON(s.stats(c.UserContext())) }

// stats asks the database first, so that the counters and their Time belong together.
func (s *server) stats(ctx context.Context) (stats Stats) {
	ctx, cancel := context.WithTimeout(ctx, s.queuesTimeout)
	defer cancel()
	if queues, err := s.Jobs.Stats(ctx); err == nil {
		stats.Jobs = &queues
	}
	stats.DatabaseDown = stats.Jobs == nil
	if s.Stats != nil {
		stats.SiteStats = s.Stats()
	}
	stats.Time = time.Now()
	stats.Uptime = stats.Time.Sub(s.started) // the dashboard knows a server by Time minus Uptime
	stats.Goroutines, stats.MemoryBytes = runtime.NumGoroutine(), memoryInUse()
	stats.Catalog = s.Catalog.Stats()
	return stats
}

// memoryInUse is what the Go runtime holds of the system's memory.
func memoryInUse() uint64 {
	read := []runtimemetrics.Sample{{Name: "/memory/classes/total:bytes"}, {Name: "/memory/classes/heap/released:bytes"}}
	runtimemetrics.Read(read)
	return read[0].Value.Uint64() - read[1].Value.Uint64()
}
