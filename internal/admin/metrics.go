package admin

import (
	"github.com/weir/weir/app/jobs"
	"github.com/weir/weir/i18n"
	"github.com/weir/weir/internal/metrics"
	"github.com/weir/weir/render"
)

// writeMetrics takes labels only from what the site declares (routes, lanes, rules, queues),
// never from a request, so that no visitor can add a series.
func writeMetrics(s series, stats Stats) {
	for _, route := range stats.Traffic.Routes {
		routeMetrics(s.with("route", route.Route), route)
	}
	s.counter("not_found", "Requests that got the 404 page.", stats.Traffic.NotFound)
	for _, lane := range stats.Lanes {
		laneMetrics(s.with("lane", lane.Lane), lane)
	}
	for _, rule := range stats.Throttle.Rules {
		s := s.with("rule", rule.Name)
		s.counter("rate_allowed", "Requests that a rate limit let pass.", rule.Allowed)
		s.counter("rate_limited", "Requests that a rate limit refused.", rule.Limited)
	}
	s.flag("overloaded", "Whether a CPU or memory threshold is exceeded.", stats.Throttle.Overloaded)

	s.counter("page_cache_hits", "Pages served from the page cache.", stats.PageCache.Hits)
	s.counter("page_cache_misses", "Cacheable pages that had to be rendered.", stats.PageCache.Misses)
	s.counter("page_cache_stale", "Expired pages served instead of a failure.", stats.PageCache.Stale)
	s.gauge("page_cache_bytes", "Size of the cached pages.", float64(stats.PageCache.Bytes))
	catalogMetrics(s, stats.Catalog)

	if redis := stats.Redis; redis != nil {
		s.flag("redis_up", "Whether Redis answers.", redis.Up)
		s.counter("redis_commands", "Commands sent to Redis.", redis.Commands)
		s.counter("redis_round_trips", "Round trips to Redis.", redis.RoundTrips)
		s.counter("redis_failures", "Round trips to Redis that failed.", redis.Failures)
	}
	s.flag("database_up", "Whether the database answers.", !stats.DatabaseDown)
	if stats.Jobs != nil {
		for _, queue := range stats.Jobs.Queues {
			queueMetrics(s.with("queue", queue.Name), queue)
		}
	}
}

func routeMetrics(s series, route metrics.RouteStats) {
	s.counter("pages", "Pages answered.", route.Pages)
	s.counter("pages_cached", "Pages answered from the page cache.", route.CacheHits)
	s.counter("pages_refused", "Pages refused for load.", route.Refused)
	s.counter("pages_failed", "Pages whose loader or view failed.", route.Failed)
	s.counter("page_redis_commands", "Redis commands that pages caused.", route.RedisCommands)
	s.counter("page_redis_round_trips", "Redis round trips that pages caused.", route.RedisRoundTrips)
	s.histogram("page_latency", "Time to answer a page.", route.Latency)
}

func laneMetrics(s series, lane render.Stats) {
	s.gauge("lane_slots", "Configured page slots.", float64(lane.Slots))
	s.gauge("lane_limit", "Page slots on offer now.", float64(lane.Limit))
	s.gauge("lane_active", "Page slots in use.", float64(lane.Active))
	s.gauge("lane_waiting", "Requests waiting for a slot.", float64(lane.Waiting))
	s.gauge("lane_overdue", "Slots held past their deadline.", float64(lane.Overdue))
	s.counter("lane_started", "Requests that got a slot.", lane.Started)
	s.counter("lane_deadlines", "Requests that ran past their deadline.", lane.Deadlines)
	s.counter("lane_panics", "Requests that panicked.", lane.Panics)
	for cause, n := range lane.Refused {
		s.with("cause", string(cause)).counter("lane_refused", "Requests refused.", n)
	}
	for name, class := range lane.Classes {
		s := s.with("class", name)
		s.counter("lane_class_started", "Requests that got a slot, by priority.", class.Started)
		s.counter("lane_class_refused", "Requests refused, by priority.", class.Refused)
	}
	s.gauge("lane_effort", "Hashes that a refused visitor is asked for.", float64(lane.Effort))
	s.histogram("lane_queue_wait", "Time waited for a slot.", lane.QueueWait)
	s.histogram("lane_page", "Time for which a slot was held.", lane.PageTime)
	s.histogram("lane_render", "Time spent in the view.", lane.RenderTime)
}

func catalogMetrics(s series, catalog i18n.Stats) {
	s.gauge("catalog_revision", "The latest change that this server shows.", float64(catalog.Revision))
	s.counter("catalog_missing", "Lookups of a message that the locale lacks.", catalog.Missing)
	s.flag("catalog_source_up", "Whether edits can be read.", !catalog.SourceDown)
	s.gauge("catalog_other_databases", "Peers that share Redis but not the database.", float64(catalog.OtherDatabases))
	s.counter("catalog_cache_hits", "Reads of edits answered from memory.", catalog.Cache.Hits)
	s.counter("catalog_cache_redis_hits", "Reads of edits answered by Redis.", catalog.Cache.RedisHits)
	s.counter("catalog_cache_loads", "Reads of edits from their source.", catalog.Cache.Loads)
	s.counter("catalog_cache_load_errors", "Reads of edits that failed.", catalog.Cache.LoadErrors)
}

func queueMetrics(s series, queue jobs.QueueStats) {
	s.gauge("jobs_waiting", "Jobs waiting, on all servers.", float64(queue.Depth))
	s.gauge("jobs_running", "Jobs running on this server.", float64(queue.Running))
	s.gauge("jobs_dead", "Dead letters, on all servers.", float64(queue.Dead))
	s.gauge("jobs_oldest_age_seconds", "How long the oldest job has waited.", queue.OldestAge.Seconds())
	s.gauge("jobs_arrival_rate", "Jobs arriving per second.", queue.ArrivalRate)
	s.gauge("jobs_workers", "Configured workers.", float64(queue.Workers))
	s.gauge("jobs_workers_needed", "Workers that this load needs at 75% busy.", float64(queue.NeededWorkers))
	s.counter("jobs_enqueued", "Jobs accepted.", queue.Enqueued)
	s.counter("jobs_refused", "Jobs refused for a full backlog.", queue.Refused)
	s.counter("jobs_succeeded", "Attempts that succeeded.", queue.Succeeded)
	s.counter("jobs_failed", "Attempts that failed.", queue.Failed)
	s.histogram("jobs_run", "Time that an attempt took.", queue.RunTime)
}
