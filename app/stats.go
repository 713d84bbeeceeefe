package app

import (
	"context"
	"maps"
	"runtime"
	"slices"

	"github.com/weir/weir/cache"
	"github.com/weir/weir/internal/admin"
	"github.com/weir/weir/internal/metrics"
)

// meter counts what happens on one route.
type meter struct {
	metrics.RouteCounters
	tally cache.Tally
	ctx   context.Context // the base of the route's loaders, which counts their Redis commands in tally
}

func newMeter() *meter {
	m := &meter{}
	m.ctx = cache.WithTally(context.Background(), &m.tally)
	return m
}

// meterFor needs s.mu to be held.
func (s *Site) meterFor(path string) *meter {
	if s.meters[path] == nil {
		s.meters[path] = newMeter()
	}
	return s.meters[path]
}

func (s *Site) stats() admin.SiteStats {
	s.mu.Lock()
	meters := maps.Clone(s.meters)
	s.mu.Unlock()
	served := metrics.Traffic{
		Routes: []metrics.RouteStats{}, NotFound: s.notFound.Load(), CPUSeconds: metrics.CPUTime().Seconds(), Procs: runtime.GOMAXPROCS(0),
	}
	for _, path := range slices.Sorted(maps.Keys(meters)) {
		route := meters[path].Snapshot(path)
		route.RedisCommands, route.RedisRoundTrips = meters[path].tally.Commands(), meters[path].tally.RoundTrips()
		if route.Pages+route.Refused+route.Failed > 0 {
			served.Routes = append(served.Routes, route)
		}
	}
	stats := admin.SiteStats{Traffic: served, Lanes: s.lanes.Stats(), Throttle: s.throttle.Stats(), PageCache: s.pages.Stats()}
	for _, rule := range stats.Throttle.Rules {
		stats.Traffic.RateLimited += rule.Limited
	}
	if s.redis != nil {
		stats.Redis = new(s.redis.Stats())
	}
	return stats
}
