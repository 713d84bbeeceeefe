package render

import (
	"context"
	"math/rand/v2"
	"runtime"
	"slices"
	"sync"
	"testing"
	"testing/synctest"
	"time"
)

// outcome is what one stream of requests got.
type outcome struct {
	mu              sync.Mutex
	served, refused int
	slowest         time.Duration
}

func (o *outcome) refusedShare() float64 { return float64(o.refused) / float64(o.served+o.refused) }

// offer sends n seeded Poisson arrivals on the bubble's clock, and waits for their answers.
func offer(l *Limiter, p Priority, work Work, rate float64, n int) *outcome {
	random := rand.New(rand.NewPCG(1, uint64(p-Low)))
	o := &outcome{}
	var requests sync.WaitGroup
	for range n {
		time.Sleep(time.Duration(random.ExpFloat64() / rate * float64(time.Second)))
		requests.Go(func() {
			sent := time.Now()
			err := l.Serve(ranked(p), work)
			o.mu.Lock()
			defer o.mu.Unlock()
			if err != nil {
				o.refused++
				return
			}
			o.served++
			o.slowest = max(o.slowest, time.Since(sent))
		})
	}
	requests.Wait()
	return o
}

func TestQueueSuitsFastAndSlowPages(t *testing.T) {
	for _, pageTime := range []time.Duration{20 * time.Millisecond, 250 * time.Millisecond} {
		synctest.Test(t, func(t *testing.T) {
			l, work := newLimiter(t, LimiterConfig{Slots: 10}), taking(pageTime)
			capacity := 10 / pageTime.Seconds()
			if o := offer(l, Normal, work, 0.8*capacity, 2000); o.refused > 0 {
				t.Errorf("%v pages: %d refused below capacity", pageTime, o.refused)
			}

			before := time.Now()
			flood := offer(l, Normal, work, 10*capacity, 5000)
			if share := float64(flood.served) / time.Since(before).Seconds() / capacity; share < 0.95 || flood.slowest > 7*pageTime {
				t.Errorf("%v pages: a flood got %.2f of capacity, the slowest in %v", pageTime, share, flood.slowest)
			}
			if o := offer(l, Normal, work, 10*capacity, 500); o.slowest > 3*pageTime {
				t.Errorf("%v pages: a standing queue made one take %v", pageTime, o.slowest)
			}

			time.Sleep(time.Second)
			if o := offer(l, Normal, work, 1e6, 40); o.refused > 0 {
				t.Errorf("%v pages: %d of a burst refused after the flood", pageTime, o.refused)
			}
		})
	}
}

func TestBurstOfFastPagesIsServed(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		l := newLimiter(t, LimiterConfig{Slots: 1})
		wantServed(t, start(l, Ticket{}, taking(50*time.Millisecond))) // a cold first page
		if o := offer(l, Normal, taking(20*time.Microsecond), 1e7, 200); o.refused > 0 {
			t.Fatalf("%d refused", o.refused)
		}
	})
}

func TestHigherClassesGoFirstAndDisplaceTheLowest(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		l := newLimiter(t, LimiterConfig{Slots: 1, Queue: 3})
		release := make(chan struct{})
		start(l, Ticket{}, heldBy(release))
		var order []string
		arrive := func(p Priority, name string) <-chan error {
			return start(l, ranked(p), &page{load: func(context.Context) error { order = append(order, name); return nil }})
		}
		early, late, first := arrive(Low, "early bot"), arrive(Low, "late bot"), arrive(Normal, "first visit")
		click := arrive(High, "click")
		wantCause(t, <-late, Displaced)
		wantCause(t, <-arrive(Low, "third bot"), QueueFull)
		close(release)
		wantServed(t, early, first, click)
		if !slices.Equal(order, []string{"click", "first visit", "early bot"}) {
			t.Fatal(order)
		}
	})
}

func TestVisitorsGetThroughAFlood(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		l, work := newLimiter(t, LimiterConfig{Slots: 10}), taking(20*time.Millisecond)
		flood := make(chan *outcome)
		go func() { flood <- offer(l, Normal, work, 5000, 10000) }()
		visitors := offer(l, High, work, 250, 500)
		if share := (<-flood).refusedShare(); visitors.refused > 0 || share < 0.9 {
			t.Fatalf("%d visitors and %.2f of the flood refused", visitors.refused, share)
		}
	})
}

func TestNoClassStarves(t *testing.T) {
	for _, places := range []int{1, 0} {
		synctest.Test(t, func(t *testing.T) {
			l, work := newLimiter(t, LimiterConfig{Slots: 2, Queue: places}), taking(4*time.Millisecond)
			flood := make(chan *outcome)
			go func() { flood <- offer(l, High, work, 5000, 10000) }()
			time.Sleep(200 * time.Millisecond)
			bots := offer(l, Low, work, 1000, 1500)
			if forged := <-flood; bots.served < 15 || bots.served > forged.served/10 {
				t.Errorf("Queue %d: %d low and %d high served", places, bots.served, forged.served)
			}
		})
	}
}

func TestCrowdedCoresLowerTheLimitForAWhile(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		l, cores := newLimiter(t, LimiterConfig{}), runtime.GOMAXPROCS(0)
		work := taking(10 * time.Millisecond)
		work.render = func() error { time.Sleep(2 * time.Millisecond); return nil }
		capacity := 500 * float64(cores)
		if o := offer(l, Normal, work, 0.8*capacity, 4000); o.refused > 0 {
			t.Errorf("%d refused below capacity", o.refused)
		}
		offer(l, Normal, work, 3*capacity, int(3*capacity))
		if s := l.Stats(); s.Limit > 12*cores {
			t.Fatalf("the limit is %d on %d cores", s.Limit, cores)
		}
		time.Sleep(2 * time.Second)
		if s := l.Stats(); s.Limit != s.Slots {
			t.Fatalf("the limit stayed at %d of %d", s.Limit, s.Slots)
		}
	})
}
