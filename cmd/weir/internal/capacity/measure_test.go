package capacity

import (
	"encoding/json"
	"net/http"
	"reflect"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"golang.org/x/time/rate"

	"github.com/weir/weir/internal/metrics"
	"github.com/weir/weir/internal/testenv"
	"github.com/weir/weir/render"
)

func TestMain(m *testing.M) { testenv.RunWithoutLeaks(m) }

const home = "http://localhost/"

// The odd nanosecond keeps answers from arriving just as requests leave, which would happen in either order.
const pageTime = 20*time.Millisecond + time.Nanosecond

func TestFindsAKnownCapacity(t *testing.T) {
	for _, c := range []struct {
		name string
		site func() http.HandlerFunc
		p95  time.Duration
		want float64
	}{
		{"two workers", pool(2, pageTime), 0, 100},
		{"below the first rate", pool(1, 330*time.Millisecond), 400 * time.Millisecond, 3},
	} {
		t.Run(c.name, func(t *testing.T) {
			o := simulate(t, Config{Source: home, P95: c.p95}, c.site)
			r := o.must(t)
			if got := float64(r.MaxSafeRate); got < 0.95*c.want || got > 1.03*c.want || r.LowerBound || r.Limit != limitUnknown || o.took > time.Minute {
				t.Errorf("after %v: %v", o.took, r)
			}
		})
	}
}

func TestSimulationRepeatsExactly(t *testing.T) {
	cfg := Config{Source: home, Admin: "localhost:9", AdminToken: "secret", StartRate: 75}
	first, second := simulate(t, cfg, withStats(0)).must(t), simulate(t, cfg, withStats(0)).must(t)
	if !reflect.DeepEqual(first.Trials, second.Trials) {
		t.Errorf("one run gave\n%+v\nand another\n%+v", first.Trials, second.Trials)
	}
}

func TestOneStallDoesNotLowerTheResult(t *testing.T) {
	r := simulate(t, Config{Source: home, MaxRate: 40}, func() http.HandlerFunc {
		stall := time.Now().Add(1500 * time.Millisecond)
		return func(http.ResponseWriter, *http.Request) {
			if wait := time.Until(stall); wait < 400*time.Millisecond {
				time.Sleep(wait)
			}
		}
	}).must(t)
	if r.Trials[1].Miss != missLatency || r.MaxSafeRate != 40 || r.Limit != limitMaxRate || !r.LowerBound {
		t.Errorf("%v\n%v", r.Trials, r)
	}
}

func TestLimitsThatAreNotCapacity(t *testing.T) {
	for status, want := range map[int]Limit{http.StatusTooManyRequests: limitRateLimit, http.StatusInternalServerError: limitErrors} {
		r := simulate(t, Config{Source: home}, func() http.HandlerFunc {
			bucket := rate.NewLimiter(30, 3)
			return func(w http.ResponseWriter, _ *http.Request) {
				if !bucket.Allow() {
					w.WriteHeader(status)
				}
			}
		}).must(t)
		if r.Limit != want || r.MaxSafeRate < 29 || r.MaxSafeRate > 31 || r.Suggestion != nil {
			t.Errorf("%d: %v", status, r)
		}
	}
}

func TestStopsOnTimeWhenTheSiteHangs(t *testing.T) {
	const limit = 10 * time.Second
	o := simulate(t, Config{Source: home, MaxTime: limit}, func() http.HandlerFunc {
		began := time.Now()
		return func(_ http.ResponseWriter, r *http.Request) {
			if time.Since(began) > 1500*time.Millisecond {
				<-r.Context().Done()
			}
		}
	})
	if r := o.must(t); o.took > limit+time.Second || r.MaxSafeRate != 0 || !strings.Contains(r.String(), "--max-time") {
		t.Errorf("after %v: %v", o.took, r)
	}
}

// withStats is a site of two slots and 20 ms pages whose statistics charge each page so much CPU, on one core.
func withStats(cpuPerPage time.Duration) func() http.HandlerFunc {
	return func() http.HandlerFunc {
		var pages atomic.Uint64
		var held metrics.Histogram
		began, site := time.Now(), pool(2, pageTime)()
		return func(w http.ResponseWriter, r *http.Request) {
			switch n := pages.Load(); {
			case r.URL.Path != "/api/stats":
				site(w, r)
				pages.Add(1)
				held.Observe(pageTime)
			case r.Header.Get("Authorization") != "Bearer secret":
				w.WriteHeader(http.StatusUnauthorized)
			default:
				_ = json.NewEncoder(w).Encode(serverStats{
					Uptime:  time.Since(began),
					Traffic: metrics.Traffic{Procs: 1, CPUSeconds: float64(n) * cpuPerPage.Seconds(), Routes: []metrics.RouteStats{{Pages: n, RedisRoundTrips: 3 * n}}},
					Lanes:   []render.Stats{{Lane: "default"}, {Lane: "search", Slots: 2, PageTime: held.Snapshot()}},
				})
			}
		}
	}
}

func TestWorkingOrWaiting(t *testing.T) {
	cfg := Config{Source: home, Admin: "localhost:9", AdminToken: "secret", StartRate: 75}
	for cpu, want := range map[time.Duration][]string{
		time.Millisecond:      {"was waiting", "2.0 of 2 slots", "more slots should", "3.0 Redis round trips", "\"search\":\n    slots: 3\n    queue: 17\n    max-wait: 180ms"},
		10 * time.Millisecond: {"was working", "10 ms of CPU", "slots: 4"},
	} {
		summary := simulate(t, cfg, withStats(cpu)).must(t).String()
		for _, text := range want {
			if !strings.Contains(summary, text) {
				t.Errorf("%q is not in\n%s", text, summary)
			}
		}
	}
	cfg.AdminToken = "wrong"
	if o := simulate(t, cfg, withStats(0)); o.err == nil || !strings.Contains(o.err.Error(), "401") || o.took > time.Second {
		t.Errorf("after %v: %v", o.took, o.err)
	}
}

func TestGeneratorAsTheLimit(t *testing.T) {
	for want, load := range map[string]GeneratorLoad{
		"open files": {Exhausted: true}, "3.9 of its 4": {Cores: 3.9}, "150 ms late": {Lag: 150}, "shares with": {Cores: 2.2},
	} {
		r := Result{Target: Target{P95: 200}, MaxSafeRate: 900, Trials: []Trial{{Rate: 1000, P95: 250, Miss: missLatency, Generator: load}}}
		r.explain(1000, nil, cores{procs: 4, shared: true})
		if r.Limit != limitGenerator || !r.LowerBound || r.Suggestion != nil || !strings.Contains(r.String(), want) {
			t.Errorf("%s: %v", want, &r)
		}
	}
}

func TestReportIsSelfContained(t *testing.T) {
	cfg := Config{Source: home + "?<script>", Admin: "localhost:9", AdminToken: "secret", MaxRate: 20}
	var html strings.Builder
	if err := simulate(t, cfg, withStats(0)).must(t).WriteHTML(&html); err != nil {
		t.Fatal(err)
	}
	for text, want := range map[string]int{"<svg": 4, "Safe at 20 pages": 1, "<script": 0, "src=": 0, "href=": 0, "secret": 0} {
		if got := strings.Count(html.String(), text); got != want {
			t.Errorf("%q appears %d times, want %d", text, got, want)
		}
	}
}

func TestBadSettingsAreNamed(t *testing.T) {
	for want, cfg := range map[string]Config{
		"p95": {P95: -1}, "max-failed": {MaxFailed: 101}, "max-rate": {MaxRate: -1}, "start-rate": {StartRate: -1}, "step": {Step: -1}, "max-time": {MaxTime: 1},
	} {
		if _, err := cfg.resolve(); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%s: %v", want, err)
		}
	}
}

func TestMillisRoundToOneSpelling(t *testing.T) {
	for m, want := range map[Millis]string{0.5: "0.50 ms", 9.99: "9.99 ms", 9.999999999: "10 ms", 10: "10 ms", 10.000000001: "10 ms"} {
		if got := m.String(); got != want {
			t.Errorf("%v ms prints as %q, want %q", float64(m), got, want)
		}
	}
}
