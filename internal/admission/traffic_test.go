package admission_test

import (
	"math"
	"testing"
	"time"

	"github.com/weir/weir/internal/admission"
	"github.com/weir/weir/internal/admission/sim"
)

const (
	ms = time.Millisecond
	// floodRate keeps the tests quick under the race detector. "make bench-overload" floods harder.
	floodRate = 1500
)

// A site makes the pages of one simulated run.
type site func(*sim.World) func() sim.Page

func always(page sim.Page) site {
	return func(*sim.World) func() sim.Page { return func() sim.Page { return page } }
}

// pooled pages hold one of so many connections for a log-normal time with that mean.
func pooled(connections int, mean time.Duration, spread float64) site {
	return func(w *sim.World) func() sim.Page {
		pool := &sim.Pool{Size: connections}
		return func() sim.Page {
			factor := math.Exp(spread*w.Random.NormFloat64() - spread*spread/2)
			return sim.Page{Wait: time.Duration(factor * float64(mean)), Pool: pool}
		}
	}
}

// mixed has a share of slow pages among quick ones.
func mixed(share float64, slow time.Duration) site {
	return func(w *sim.World) func() sim.Page {
		return func() sim.Page {
			if w.Random.Float64() < share {
				return sim.Page{Wait: slow}
			}
			return sim.Page{ViewCPU: 2 * ms}
		}
	}
}

type scenario struct {
	name            string
	site            site
	capacity, share float64       // pages a second, and how much of that a flood must get
	p99             time.Duration // in a flood
}

var scenarios = []scenario{
	{"8 × 16 ms", pooled(8, 16*ms, 0), 500, 0.98, 60 * ms},
	{"4 × 80 ms", pooled(4, 80*ms, 0), 50, 0.95, 300 * ms},
	{"1 × 20 ms", pooled(1, 20*ms, 0), 50, 0.95, 100 * ms},
	{"8 × 16 ms, long tail", pooled(8, 16*ms, 1), 500, 0.9, 250 * ms},
	{"50 × 100 ms, long tail", pooled(50, 100*ms, 1), 500, 0.9, 1200 * ms},
	{"250 ms, unbounded", always(sim.Page{Wait: 250 * ms}), 512, 0.98, 500 * ms},
	{"CPU", always(sim.Page{ViewCPU: 2 * ms}), 497, 0.92, 15 * ms},
	{"wait, then CPU in the view", always(sim.Page{Wait: 10 * ms, ViewCPU: 2 * ms}), 497, 0.92, 40 * ms},
	{"query, then CPU in the loader", always(sim.Page{Wait: 10 * ms, Socket: true, LoaderCPU: 2 * ms}), 497, 0.88, 55 * ms},
	{"sleep, then CPU in the loader", always(sim.Page{Wait: 10100 * time.Microsecond, LoaderCPU: 2 * ms}), 497, 0.85, 55 * ms},
	{"2 ms, and a tenth 250 ms", mixed(0.1, 250*ms), 552, 0.9, 350 * ms},
	{"2 ms, and a few 3 s", mixed(0.002, 3*time.Second), 498, 0.85, 30 * ms},
}

// measure runs the world for d, and returns the pages a second that it served meanwhile.
func measure(w *sim.World, result *sim.Result, d time.Duration) float64 {
	*result = sim.Result{}
	w.Run(d)
	return float64(len(result.Served)) / d.Seconds()
}

func TestLimitFindsTheBottleneck(t *testing.T) {
	for _, c := range scenarios {
		w := sim.New(admission.Config{}, 1)
		flood := w.Offer(min(10*c.capacity, floodRate), 10*time.Second, admission.Normal, c.site(w))
		w.Run(5 * time.Second)
		if share := measure(w, flood, 5*time.Second) / c.capacity; share < c.share || flood.Quantile(0.99) > c.p99 {
			t.Errorf("%s: %.2f of capacity with a p99 of %v and a limit of %d", c.name, share, flood.Quantile(0.99), w.Policy.Limit(w.Now()))
		}
		if w.Run(20 * time.Second); w.Policy.Limit(w.Now()) != 128 || w.Policy.Active() != 0 {
			t.Errorf("%s: after the flood, %d of %d slots are held", c.name, w.Policy.Active(), w.Policy.Limit(w.Now()))
		}
	}
}

func TestLimitFollowsABackEndThatChanges(t *testing.T) {
	w := sim.New(admission.Config{}, 1)
	pool, wait := &sim.Pool{Size: 4}, 20*ms
	flood := w.Offer(700, time.Hour, admission.Normal, func() sim.Page { return sim.Page{Wait: wait, Pool: pool} })
	for _, now := range []struct {
		connections int
		wait        time.Duration
	}{{4, 20 * ms}, {4, 100 * ms}, {40, 100 * ms}, {2, 20 * ms}, {10, 20 * ms}} {
		pool.Size, wait = now.connections, now.wait
		w.Run(30 * time.Second)
		share := measure(w, flood, 5*time.Second) * wait.Seconds() / float64(pool.Size)
		if share < 0.9 || flood.Quantile(0.99) > 5*wait {
			t.Errorf("%+v: %.2f of capacity with a p99 of %v", now, share, flood.Quantile(0.99))
		}
	}
}

func TestSlightOverloadIsNotForgotten(t *testing.T) {
	w := sim.New(admission.Config{}, 1)
	traffic := w.Offer(60, time.Hour, admission.Normal, pooled(4, 80*ms, 0)(w))
	w.Run(time.Minute)
	if rate := measure(w, traffic, 5*time.Minute); rate < 48 || traffic.Quantile(0.99) > time.Second {
		t.Errorf("%.1f pages a second with a p99 of %v", rate, traffic.Quantile(0.99))
	}
}

func TestNothingIsRefusedBelowCapacity(t *testing.T) {
	for _, c := range scenarios {
		w := sim.New(admission.Config{}, 1)
		traffic := w.Offer(0.8*c.capacity, time.Hour, admission.Normal, c.site(w))
		if w.Run(20 * time.Second); traffic.Refused > 0 {
			t.Errorf("%s: %d refused", c.name, traffic.Refused)
		}
	}

	w, wait := sim.New(admission.Config{}, 1), 50*ms
	page := func() sim.Page { return sim.Page{Wait: wait} }
	traffic := w.Offer(400, 20*time.Second, admission.Normal, page)
	w.After(10*time.Second, func() { wait *= 5 })
	if w.Run(time.Minute); traffic.Refused > 0 {
		t.Errorf("%d refused when the back end became five times slower", traffic.Refused)
	}

	w.Offer(500, 3*time.Second, admission.Normal, pooled(4, 80*ms, 0)(w))
	w.Run(time.Hour)
	burst := w.Offer(200_000, ms, admission.Normal, page)
	if w.Run(time.Minute); burst.Refused > 0 || len(burst.Served) < 150 {
		t.Errorf("an hour after a flood, %d of a burst were served and %d refused", len(burst.Served), burst.Refused)
	}
}

func TestPassesLetPeopleIn(t *testing.T) {
	for _, c := range []scenario{scenarios[1], scenarios[6]} {
		capacity := c.capacity
		w := sim.New(admission.Config{}, 1)
		page := c.site(w)
		w.Offer(2*capacity, 25*time.Second, admission.Normal, page)
		w.Offer(2*capacity, 25*time.Second, admission.High, page)
		bots := w.Offer(capacity/2, 25*time.Second, admission.Low, page)
		w.Run(5 * time.Second)
		first, later := w.Visitors(capacity/10, 10*time.Second, 3, page)
		w.Run(20 * time.Second)
		// The few who were let in without a pass meet the puzzle on their second page.
		if first.Within(3*time.Second) < 1 || later.Within(2*c.p99) < 0.9 || w.Policy.Effort(w.Now()) != admission.MinEffort {
			t.Errorf("%s: first pages took up to %v and later ones %v", c.name, first.Quantile(1), later.Quantile(1))
		}
		if share := float64(len(bots.Served)) / 25 / capacity; share < 0.04 {
			t.Errorf("%s: clients with no pass and the lowest class got %.3f of the pages", c.name, share)
		}
	}
}

func TestFloodThatSolvesPuzzles(t *testing.T) {
	w := sim.New(admission.Config{}, 1)
	page := always(sim.Page{ViewCPU: 2 * ms})(w)
	w.SolvingFlood(floodRate, 40*time.Second, 8, page)
	first, _ := w.Visitors(20, 30*time.Second, 1, page)
	w.Run(40 * time.Second)
	if share := first.Within(10 * time.Second); share < 0.95 || w.Policy.Effort(w.Now()) == admission.MinEffort {
		t.Errorf("%.2f of first visitors were served in time, at an effort of %d", share, w.Policy.Effort(w.Now()))
	}
	if w.Run(2 * time.Minute); w.Policy.Effort(w.Now()) != admission.MinEffort {
		t.Errorf("after the flood the effort stayed at %d", w.Policy.Effort(w.Now()))
	}
}
