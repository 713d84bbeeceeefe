package metrics

import (
	"sync/atomic"
)

// Traffic is what a server has served since it started.
type Traffic struct {
	Routes      []RouteStats `json:"routes"`
	RateLimited uint64       `json:"rate_limited"`
	NotFound    uint64       `json:"not_found"` // requests that got the 404 page
	CPUSeconds  float64      `json:"cpu_seconds"`
	Procs       int          `json:"procs"`
}

// RouteStats covers one declared path, in all locales. Routes that nobody has asked for are left out.
type RouteStats struct {
	Route           string   `json:"route"`
	Pages           uint64   `json:"pages"` // answered, from the page cache or not
	CacheHits       uint64   `json:"cache_hits"`
	Refused         uint64   `json:"refused"`
	Failed          uint64   `json:"failed"`
	RedisCommands   uint64   `json:"redis_commands"`
	RedisRoundTrips uint64   `json:"redis_round_trips"`
	Latency         Snapshot `json:"latency"` // of the answered pages
}

// RouteCounters is the live form of RouteStats.
type RouteCounters struct {
	CacheHits, Refused, Failed atomic.Uint64
	Latency                    Histogram
}

// Snapshot returns the counts so far.
func (c *RouteCounters) Snapshot(route string) RouteStats {
	latency := c.Latency.Snapshot()
	return RouteStats{
		Route: route, Pages: latency.Count, Latency: latency,
		CacheHits: c.CacheHits.Load(), Refused: c.Refused.Load(), Failed: c.Failed.Load(),
	}
}
