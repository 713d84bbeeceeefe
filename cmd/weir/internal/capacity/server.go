package capacity

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/weir/weir/internal/metrics"
	"github.com/weir/weir/render"
)

// ServerLoad is what the server's own statistics say of a trial.
type ServerLoad struct {
	Procs      int     `json:"procs"`
	CPU        float64 `json:"cpu_percent"` // of all its Procs
	Pages      uint64  `json:"pages"`
	CPUPerPage Millis  `json:"cpu_ms_per_page"`
	RoundTrips float64 `json:"redis_round_trips_per_page"`
	CacheHits  float64 `json:"cache_hit_percent"`
	// Lane is the limiter that started most pages, if any did.
	Lane *LaneLoad `json:"lane,omitempty"`
}

// LaneLoad is how busy a limiter was. Its durations are means.
type LaneLoad struct {
	Name      string  `json:"name"`
	Slots     int     `json:"slots"`
	SlotsUsed float64 `json:"slots_used"`
	Queued    float64 `json:"queued"`
	PageTime  Millis  `json:"page_ms"`
	QueueWait Millis  `json:"queue_wait_ms"`
}

// serverStats is the part of GET /api/stats that explains a limit.
type serverStats struct {
	Uptime  time.Duration   `json:"uptime_ns"`
	Traffic metrics.Traffic `json:"traffic"`
	Lanes   []render.Stats  `json:"lanes"`
}

type adminClient struct {
	guard  *guard
	url    string
	header http.Header
	// err is the latest failure to read the statistics.
	err error
}

// newAdminClient reads the statistics once, so that a wrong address or token shows before any load is sent.
func newAdminClient(g *guard, address, token string) (*adminClient, error) {
	if address == "" {
		return nil, nil
	}
	if !strings.Contains(address, "://") {
		address = "http://" + address
	}
	a := &adminClient{guard: g, url: strings.TrimSuffix(address, "/") + "/api/stats", header: http.Header{"Authorization": {"Bearer " + token}}}
	if a.read() == nil {
		return nil, fmt.Errorf("admin listener (its token is taken from WEIR_ADMIN_TOKEN): %w", a.err)
	}
	return a, nil
}

func (a *adminClient) read() *serverStats {
	body, _, err := a.guard.fetch(a.url, a.header)
	var stats serverStats
	if err == nil && (json.Unmarshal(body, &stats) != nil || stats.Traffic.Procs == 0) {
		err = fmt.Errorf("%s does not give a Weir site's statistics", redact(a.url))
	}
	if err != nil {
		a.err = err
		return nil
	}
	return &stats
}

// watch returns a function that gives the load since now, or nil if that is not known.
func (a *adminClient) watch() func() *ServerLoad {
	if a == nil {
		return func() *ServerLoad { return nil }
	}
	before := a.read()
	return func() *ServerLoad {
		after := a.read()
		if before == nil || after == nil || after.Uptime <= before.Uptime {
			return nil
		}
		return after.since(before)
	}
}

func (s *serverStats) totals() (sum metrics.RouteStats) {
	for _, r := range s.Traffic.Routes {
		sum.Pages += r.Pages
		sum.CacheHits += r.CacheHits
		sum.RedisRoundTrips += r.RedisRoundTrips
	}
	return sum
}

func (s *serverStats) since(earlier *serverStats) *ServerLoad {
	now, then := s.totals(), earlier.totals()
	seconds := (s.Uptime - earlier.Uptime).Seconds()
	cpu := s.Traffic.CPUSeconds - earlier.Traffic.CPUSeconds
	load := &ServerLoad{Procs: s.Traffic.Procs, CPU: 100 * cpu / seconds / float64(s.Traffic.Procs), Pages: now.Pages - then.Pages}
	if pages := float64(load.Pages); pages > 0 {
		load.CPUPerPage = Millis(1000 * cpu / pages)
		load.RoundTrips = float64(now.RedisRoundTrips-then.RedisRoundTrips) / pages
		load.CacheHits = 100 * float64(now.CacheHits-then.CacheHits) / pages
	}
	var busiest uint64
	for i, lane := range s.Lanes[:min(len(s.Lanes), len(earlier.Lanes))] {
		held, waited := lane.PageTime.Since(earlier.Lanes[i].PageTime), lane.QueueWait.Since(earlier.Lanes[i].QueueWait)
		if held.Count > busiest {
			busiest = held.Count
			load.Lane = &LaneLoad{
				Name: lane.Lane, Slots: lane.Slots,
				SlotsUsed: held.Sum.Seconds() / seconds, Queued: waited.Sum.Seconds() / seconds,
				PageTime: millis(held.Mean()), QueueWait: millis(waited.Sum / time.Duration(held.Count)),
			}
		}
	}
	return load
}
