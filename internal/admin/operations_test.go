package admin

import (
	"context"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/weir/weir/app/jobs"
	"github.com/weir/weir/internal/metrics"
	"github.com/weir/weir/internal/testenv"
	"github.com/weir/weir/render"
)

func TestStatsAndMetrics(t *testing.T) {
	limiter := must(render.NewLimiter(render.LimiterConfig{Name: "search", Slots: 3}))
	defer limiter.Close()
	var counters metrics.RouteCounters
	f := start(t, func(c *Config) {
		c.Stats = func() SiteStats {
			return SiteStats{Lanes: []render.Stats{limiter.Stats()}, Traffic: metrics.Traffic{Routes: []metrics.RouteStats{counters.Snapshot("/products/:id")}}}
		}
	})
	if err := limiter.Do(t.Context(), func(context.Context) error { return nil }); err != nil {
		t.Fatal(err)
	}
	counters.Latency.Observe(time.Millisecond)
	counters.Latency.Observe(time.Hour)
	f.call("PUT /api/messages", `{"locale":"de","key":"bye","message":"Ade"}`).is(200)
	f.Catalog.Table("pl").T("a key from a request")

	stats := decode[Stats](f.call("GET /api/stats", "").is(200))
	if stats.Lanes[0].Started != 1 || stats.Traffic.Routes[0].Pages != 2 || stats.Catalog.Revision != 1 || stats.Catalog.Missing != 1 || stats.MemoryBytes == 0 {
		t.Errorf("the stats are %+v", stats)
	}
	metrics := f.call("GET /metrics", "").is(200,
		`weir_pages_total{route="/products/:id"} 2`,
		`weir_page_latency_seconds_bucket{route="/products/:id",le="0.000512"} 0`,
		`weir_page_latency_seconds_bucket{route="/products/:id",le="0.002048"} 1`,
		`weir_page_latency_seconds_bucket{route="/products/:id",le="+Inf"} 2`,
		`weir_lane_slots{lane="search"} 3`,
		`weir_lane_refused_total{cause="queue_full",lane="search"} 0`,
		`weir_jobs_dead{queue="default"} 0`,
		"weir_catalog_revision 1", "weir_catalog_missing_total 1", "go_goroutines")
	if strings.Contains(metrics.body, "from a request") {
		t.Error("a missed key became a label")
	}
	f.call("GET /api/servers", "").is(200, `{"revision":1,`, `"self":true`)
}

func TestDeadLetters(t *testing.T) {
	f := start(t)
	if err := f.Jobs.Start(context.Background()); err != nil {
		t.Fatal(err)
	}
	defer f.Jobs.Stop(context.Background()) //nolint:errcheck // nothing is running by then
	for _, to := range []string{"ada", "bob"} {
		if err := f.mail.Enqueue(t.Context(), to); err != nil {
			t.Fatal(err)
		}
	}
	var dead []jobs.DeadLetter
	testenv.Eventually(t, "both jobs are dead", func() bool {
		dead = decode[struct{ Jobs []jobs.DeadLetter }](f.call("GET /api/jobs/dead", "").is(200)).Jobs
		return len(dead) == 2
	})
	f.call(fmt.Sprint("GET /api/jobs/dead?after=", dead[0].ID), "").is(200, `"args":"bob"`, "mailbox full")

	f.mailWorks.Store(true)
	f.call(fmt.Sprintf("POST /api/jobs/dead/%d/retry", dead[0].ID), "").is(204)
	f.call(fmt.Sprint("DELETE /api/jobs/dead/", dead[1].ID), "").is(204)
	f.call(fmt.Sprint("DELETE /api/jobs/dead/", dead[1].ID), "").is(404)
	testenv.Eventually(t, "the retried job has run", func() bool {
		return strings.Contains(f.call("GET /metrics", "").body, `weir_jobs_succeeded_total{queue="default"} 1`)
	})
	f.call("GET /api/jobs/dead", "").is(200, `{"jobs":[]}`)
}
