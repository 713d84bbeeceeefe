package render

import (
	"context"
	"os"
	"runtime"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/weir/weir/internal/testenv"
)

func oneCore(t *testing.T) {
	before := runtime.GOMAXPROCS(1)
	t.Cleanup(func() { runtime.GOMAXPROCS(before) })
}

func compute(d time.Duration) {
	for begun := time.Now(); time.Since(begun) < d; {
	}
}

// Each page sends a byte that only a poll of the network can deliver. Without the poll gate, the
// pages would follow each other with no poll between them.
func TestNetworkIsPolledBetweenPages(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("elsewhere the gate only makes room for a poll")
	}
	oneCore(t)
	r, w, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	var sent, received, unpolled atomic.Int32
	var all sync.WaitGroup
	defer r.Close()
	defer w.Close()
	go func() {
		buf := make([]byte, 64)
		for n, err := r.Read(buf); err == nil; n, err = r.Read(buf) {
			received.Add(int32(n))
		}
	}()

	const pages = 30
	l := newLimiter(t, LimiterConfig{})
	for range pages {
		all.Go(func() {
			_ = l.Do(t.Context(), func(context.Context) error {
				if received.Load() < sent.Load() {
					unpolled.Add(1)
				}
				sent.Add(1)
				_, err := w.Write([]byte{1})
				compute(2 * pollBudget)
				return err
			})
		})
	}
	all.Wait()
	if sent.Load() != pages || unpolled.Load() > pages/3 {
		t.Fatalf("%d of %d pages started before the poll", unpolled.Load(), sent.Load())
	}
}

func TestUncontendedPageAllocatesNothingOfItsOwn(t *testing.T) {
	l, work := newLimiter(t, LimiterConfig{}), &page{}
	perHundred := testing.AllocsPerRun(20, func() {
		for range 100 {
			if err := l.Serve(Ticket{}, work); err != nil {
				t.Fatal(err)
			}
		}
	})
	// Contexts come in blocks of 16, and the race detector makes sync.Pool drop a quarter of its items.
	if allowed := 7 + raceAllocations; perHundred > allowed {
		t.Fatalf("%v allocations in 100 pages", perHundred)
	}
}

func TestGatesLiftWhileARivalHoldsTheCore(t *testing.T) {
	oneCore(t)
	l := newLimiter(t, LimiterConfig{})
	ctx, stop := context.WithCancel(t.Context())
	var all sync.WaitGroup
	defer all.Wait()
	defer stop()
	all.Go(func() {
		for ctx.Err() == nil {
		}
	})
	for range 20 {
		all.Go(func() {
			for ctx.Err() == nil {
				_ = l.Serve(Ticket{}, taking(100*time.Millisecond))
				time.Sleep(time.Millisecond)
			}
		})
	}
	testenv.Eventually(t, "the gates are lifted", func() bool {
		l.mu.Lock()
		defer l.mu.Unlock()
		return l.lifted(l.now())
	})
}

func TestHeavyPagesDoNotLiftTheGates(t *testing.T) {
	l := &Limiter{cores: 1}
	for now := time.Duration(0); now < 5*time.Second; {
		l.rivals.noteStart(now, l.cores)
		l.gate.nudgedAt, now = now, now+40*time.Millisecond
		if l.watchRivals(now); l.lifted(now) {
			t.Fatalf("lifted at %v", now)
		}
	}
}

func TestSpacingFollowsPagesThatEndBackToBack(t *testing.T) {
	const ms = time.Millisecond
	learn := func(took time.Duration, intervals ...time.Duration) (s spacing, now time.Duration) {
		for n := range 100 {
			now += intervals[n%len(intervals)]
			s.observe(now, took, n+1)
		}
		return s, now
	}
	for name, c := range map[string]struct{ took, interval, other time.Duration }{
		"pages that only compute":             {2 * ms, 2 * ms, 2 * ms},
		"pages that only wait":                {20 * ms, ms / 50, ms / 50},
		"another goroutine's work in between": {250 * ms, ms / 50, 20 * ms},
	} {
		if s, now := learn(c.took, c.interval, c.other); s.step(now) != 0 {
			t.Errorf("%s: spaced by %v", name, s.step(now))
		}
	}
	s, now := learn(12*ms, 2*ms)
	for s.wait(now) <= 0 {
		s.started(now)
	}
	if wait := s.wait(now); wait < 2*ms || wait > 5*ms/2 || s.wait(now+2*spacingMemory) > 0 {
		t.Errorf("pages that wait and then compute for 2 ms are spaced by %v", wait)
	}
}

func TestSpacingBacksOffAndFades(t *testing.T) {
	const cost = 2 * time.Millisecond
	s, now := spacing{cost: average{mean: cost}}, time.Duration(0)
	s.started(now)
	alone := s.wait(now)
	if s.observe(now, 6*cost, 1); s.wait(now) != alone {
		t.Errorf("one page before the poll moved the next start from %v to %v", alone, s.wait(now))
	}
	if s.observe(now, 6*cost, 2); s.wait(now) <= alone {
		t.Errorf("a second page before the poll left the next start at %v", s.wait(now))
	}
	for last := s.step(now); last > 0; {
		now += cost
		step := s.step(now)
		if step > last || last-step > cost/50 || now > spacingMemory {
			t.Fatalf("at %v the step went from %v to %v", now, last, step)
		}
		last = step
	}
}
