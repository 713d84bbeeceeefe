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
				compute(2 * time.Millisecond)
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

func TestGatesLiftWhileOtherWorkHoldsTheCore(t *testing.T) {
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
		return l.policy.GatesLifted(l.now())
	})
}
