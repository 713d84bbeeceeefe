package render

import (
	"bytes"
	"context"
	"errors"
	"log/slog"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/weir/weir/internal/testenv"
)

func TestMain(m *testing.M) { testenv.RunWithoutLeaks(m) }

// page is Work made of two optional functions.
type page struct {
	load   func(context.Context) error
	render func() error
}

func (p *page) Load(ctx context.Context) error {
	if p.load == nil {
		return nil
	}
	return p.load(ctx)
}

func (p *page) Render() error {
	if p.render == nil {
		return nil
	}
	return p.render()
}

func heldBy(release <-chan struct{}) *page {
	return &page{load: func(context.Context) error { <-release; return nil }}
}

func taking(d time.Duration) *page {
	return &page{load: func(context.Context) error { time.Sleep(d); return nil }}
}

func newLimiter(t testing.TB, cfg LimiterConfig) *Limiter {
	t.Helper()
	if cfg.Logger == nil {
		cfg.Logger = slog.New(slog.DiscardHandler)
	}
	l, err := NewLimiter(cfg)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(l.Close)
	return l
}

func ranked(p Priority) Ticket { return Ticket{Context: WithPriority(context.Background(), p)} }

// start serves work in the background of a synctest bubble, and returns once it has settled.
func start(l *Limiter, t Ticket, work Work) <-chan error {
	result := make(chan error, 1)
	go func() { result <- l.Serve(t, work) }()
	time.Sleep(time.Millisecond)
	synctest.Wait()
	return result
}

func wantCause(t *testing.T, err error, want Cause) {
	t.Helper()
	if refusal, ok := errors.AsType[*Refusal](err); !ok || refusal.Cause != want {
		t.Fatalf("got %v, want a refusal for %s", err, want)
	}
}

func wantServed(t *testing.T, results ...<-chan error) {
	t.Helper()
	for i, result := range results {
		if err := <-result; err != nil {
			t.Fatalf("request %d: %v", i, err)
		}
	}
}

func wantState(t *testing.T, l *Limiter, active, waiting, overdue int) {
	t.Helper()
	if s := l.Stats(); s.Active != active || s.Waiting != waiting || s.Overdue != overdue {
		t.Fatalf("active, waiting, overdue = %d, %d, %d; want %d, %d, %d", s.Active, s.Waiting, s.Overdue, active, waiting, overdue)
	}
}

func TestFourRunEightWaitAndTheThirteenthIsRefused(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		l := newLimiter(t, LimiterConfig{Slots: 4, Queue: 8})
		for range 3 { // what one round teaches the limiter must not change the next
			release := make(chan struct{})
			var results []<-chan error
			for range 12 {
				results = append(results, start(l, Ticket{}, heldBy(release)))
			}
			time.Sleep(900 * time.Millisecond)
			wantState(t, l, 4, 8, 0)
			before := time.Now()
			wantCause(t, l.Serve(Ticket{}, &page{}), QueueFull)
			if waited := time.Since(before); waited != 0 {
				t.Fatalf("the refusal took %v", waited)
			}
			close(release)
			wantServed(t, results...)
		}
		if s := l.Stats(); s.Started != 36 || s.Refused[QueueFull] != 3 || s.RenderTime.Count != 36 {
			t.Fatalf("stats: %+v", s)
		}
	})
}

func TestInvalidConfigNamesTheField(t *testing.T) {
	for field, cfg := range map[string]LimiterConfig{
		"Slots": {Slots: -1}, "Queue": {Queue: -1}, "Deadline": {Deadline: -1}, "MaxWait": {MaxWait: -1},
	} {
		if _, err := NewLimiter(cfg); err == nil || !strings.Contains(err.Error(), field) {
			t.Errorf("%s: got %v", field, err)
		}
	}
}

func TestWaitEndsAtMaxWaitOrWithTheContext(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		l := newLimiter(t, LimiterConfig{Slots: 1})
		release := make(chan struct{})
		defer close(release)
		start(l, Ticket{}, heldBy(release))

		ctx, cancel := context.WithCancel(t.Context())
		left := start(l, Ticket{Context: ctx}, &page{})
		cancel()
		wantCause(t, <-left, ClientLeft)

		before := time.Now()
		wantCause(t, l.Serve(Ticket{}, &page{}), TimedOut)
		if waited := time.Since(before); waited != 3*time.Second {
			t.Fatalf("waited %v", waited)
		}
		wantState(t, l, 1, 0, 0)
	})
}

func TestDeadlineAnswersOnTimeAndKeepsTheSlot(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		l := newLimiter(t, LimiterConfig{Slots: 1, Deadline: 2500 * time.Millisecond})
		release := make(chan struct{})
		stubborn := heldBy(release)
		stubborn.render = func() error { t.Error("an abandoned page was rendered"); return nil }
		before := time.Now()
		if err := l.Serve(Ticket{}, stubborn); !errors.Is(err, ErrDeadline) || time.Since(before) != 2500*time.Millisecond {
			t.Fatalf("got %v after %v", err, time.Since(before))
		}
		next := start(l, Ticket{}, &page{})
		wantState(t, l, 1, 1, 1)
		close(release)
		wantServed(t, next)
		wantState(t, l, 0, 0, 0)

		obedient := &page{load: func(ctx context.Context) error { <-ctx.Done(); return ctx.Err() }}
		if err := l.Serve(Ticket{}, obedient); !errors.Is(err, ErrDeadline) {
			t.Fatal(err)
		}
		synctest.Wait()
		if n := l.Stats().Deadlines; n != 2 {
			t.Fatalf("%d deadlines counted", n)
		}
	})
}

func TestDeadlineOfDoOnlyCancels(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		l := newLimiter(t, LimiterConfig{Deadline: time.Second})
		err := l.Do(t.Context(), func(ctx context.Context) error {
			time.Sleep(2 * time.Second)
			wantState(t, l, 1, 0, 1)
			return ctx.Err()
		})
		if !errors.Is(err, context.DeadlineExceeded) {
			t.Fatal(err)
		}
		wantState(t, l, 0, 0, 0)
	})
}

func TestContextIsSafeToKeep(t *testing.T) {
	type key struct{}
	l := newLimiter(t, LimiterConfig{})
	var kept []context.Context
	for i := range 100 {
		err := l.Serve(Ticket{Context: context.WithValue(t.Context(), key{}, i)}, &page{load: func(ctx context.Context) error {
			kept = append(kept, ctx)
			if i%2 == 0 {
				return ctx.Err()
			}
			return nil
		}})
		if err != nil {
			t.Fatal(err)
		}
	}
	for i, ctx := range kept {
		<-ctx.Done()
		if _, ok := ctx.Deadline(); !ok || ctx.Value(key{}) != i || ctx.Err() == nil {
			t.Fatalf("context %d has value %v and error %v", i, ctx.Value(key{}), ctx.Err())
		}
	}
}

func TestFailuresFreeTheSlot(t *testing.T) {
	l := newLimiter(t, LimiterConfig{Slots: 1})
	for name, work := range map[string]*page{
		"load":   {load: func(context.Context) error { panic("boom") }},
		"render": {render: func() error { panic("boom") }},
		"goexit": {load: func(context.Context) error { runtime.Goexit(); return nil }},
	} {
		if p, ok := errors.AsType[*PanicError](l.Serve(Ticket{}, work)); !ok || !bytes.Contains(p.Stack, []byte("limiter_test.go")) {
			t.Errorf("%s: got %v", name, p)
		}
	}
	func() {
		defer func() {
			if recover() != "boom" {
				t.Error("Do swallowed the panic")
			}
		}()
		_ = l.Do(t.Context(), func(context.Context) error { panic("boom") })
	}()
	failure := errors.New("no such product")
	failing := &page{load: func(context.Context) error { return failure }, render: func() error { panic("rendered") }}
	if err := l.Serve(Ticket{}, failing); !errors.Is(err, failure) || l.Stats().Panics != 4 {
		t.Fatalf("got %v and %d panics", err, l.Stats().Panics)
	}
	wantState(t, l, 0, 0, 0)
}

func TestOneViewPerCoreAndAHungViewGivesWay(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		l := newLimiter(t, LimiterConfig{Deadline: time.Second})
		release := make(chan struct{})
		defer close(release)
		for range runtime.GOMAXPROCS(0) {
			start(l, Ticket{}, &page{render: func() error { <-release; return nil }})
		}
		time.Sleep(500 * time.Millisecond)
		next := start(l, Ticket{}, &page{})
		if len(next) != 0 {
			t.Fatal("more views ran than there are cores")
		}
		wantServed(t, next)
	})
}

type leaserFunc func(context.Context) (func(), bool)

func (f leaserFunc) Lease(ctx context.Context) (func(), bool) { return f(ctx) }

type notified struct {
	page
	admitted func()
}

func (n *notified) Admitted() { n.admitted() }

func TestOnlyAdmittedWorkIsNotified(t *testing.T) {
	var refuse bool
	var steps []string
	l := newLimiter(t, LimiterConfig{Slots: 1, Pressure: PressureFunc(func() bool { return refuse })})
	work := &notified{page{load: func(context.Context) error { steps = append(steps, "load"); return nil }}, func() { panic("boom") }}
	func() {
		defer func() { _ = recover() }()
		t.Errorf("the panic became %v", l.Serve(Ticket{}, work))
	}()
	work.admitted = func() { steps = append(steps, "admitted") }
	for _, refuse = range []bool{true, false} {
		_ = l.Serve(Ticket{}, work)
	}
	if strings.Join(steps, " ") != "admitted load" {
		t.Fatal(steps)
	}
}

func TestPressureAndLeases(t *testing.T) {
	var overloaded bool
	var leases atomic.Int32
	l := newLimiter(t, LimiterConfig{
		Pressure: PressureFunc(func() bool { return overloaded }),
		Leases: leaserFunc(func(context.Context) (func(), bool) {
			return func() { leases.Store(0) }, leases.CompareAndSwap(0, 1)
		}),
	})
	err := l.Do(t.Context(), func(context.Context) error { return l.Serve(ranked(High), &page{}) })
	wantCause(t, err, FleetFull)
	if err := l.Serve(Ticket{}, &page{}); err != nil || leases.Load() != 0 {
		t.Fatalf("got %v with %d leases out", err, leases.Load())
	}
	overloaded = true
	wantCause(t, l.Serve(ranked(High), &page{}), Overloaded)
	wantState(t, l, 0, 0, 0)
}

func TestCloseRefusesWaitersAndLetsWorkEnd(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		l := newLimiter(t, LimiterConfig{Slots: 1})
		release := make(chan struct{})
		running, waiting := start(l, Ticket{}, heldBy(release)), start(l, Ticket{}, &page{})
		l.Close()
		wantCause(t, <-waiting, Closed)
		wantCause(t, l.Serve(Ticket{}, &page{}), Closed)
		close(release)
		wantServed(t, running)
	})
}

func TestBacklogWarningComesOnceAMinute(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var log bytes.Buffer
		l := newLimiter(t, LimiterConfig{
			Name: "search", Pressure: PressureFunc(func() bool { return true }), Logger: slog.New(slog.NewTextHandler(&log, nil)),
		})
		for range 150 {
			wantCause(t, l.Serve(Ticket{}, &page{}), Overloaded)
			time.Sleep(time.Second)
		}
		if n := strings.Count(log.String(), "lane=search"); n != 3 {
			t.Fatalf("%d warnings in 150 s:\n%s", n, &log)
		}
	})
}

func TestStalledLaneLeavesOthersAlone(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		lanes, err := NewLanes(LimiterConfig{Logger: slog.New(slog.DiscardHandler)}, map[string]LimiterConfig{"slow": {Slots: 1, Queue: 1}})
		if err != nil {
			t.Fatal(err)
		}
		defer lanes.Close()
		release := make(chan struct{})
		defer close(release)
		slow := lanes.Lane("slow")
		start(slow, Ticket{}, heldBy(release))
		start(slow, Ticket{}, heldBy(release))
		wantCause(t, slow.Serve(Ticket{}, &page{}), QueueFull)
		wantServed(t, start(lanes.Lane(""), Ticket{}, &page{}))
		if s := lanes.Stats(); s[0].Lane != DefaultLane || s[0].Started != 1 || s[1].Waiting != 1 || lanes.Lane("none") != nil {
			t.Fatalf("stats: %+v", s)
		}
	})
	for _, name := range []string{DefaultLane, "negative"} {
		if _, err := NewLanes(LimiterConfig{}, map[string]LimiterConfig{name: {Slots: -1}}); err == nil || !strings.Contains(err.Error(), name) {
			t.Errorf("lane %s: got %v", name, err)
		}
	}
}

// Deadlines, cancellations and displacements race here on the real clock.
func TestSlotsHoldUnderChurn(t *testing.T) {
	l := newLimiter(t, LimiterConfig{Slots: 3, Queue: 4, Deadline: 2 * time.Millisecond})
	var running atomic.Int32
	var clients sync.WaitGroup
	for client := range 16 {
		clients.Go(func() {
			for i := range 300 {
				ctx, cancel := context.WithTimeout(WithPriority(t.Context(), Priority(client%3-1)), time.Duration(i%7)*time.Millisecond)
				load := func(context.Context) error {
					defer running.Add(-1)
					if n := running.Add(1); n > 3 {
						t.Errorf("%d pages ran in 3 slots", n)
					}
					time.Sleep(time.Duration(i%4) * time.Millisecond)
					return nil
				}
				if client%4 == 0 {
					_ = l.Do(ctx, load)
				} else {
					_ = l.Serve(Ticket{Context: ctx}, &page{load: load})
				}
				cancel()
				time.Sleep(100 * time.Microsecond)
			}
		})
	}
	clients.Wait()
	for l.Stats().Active > 0 {
		time.Sleep(time.Millisecond)
	}
	wantState(t, l, 0, 0, 0)
	// A place in a gate that was never given back would stop all later pages.
	testenv.Eventually(t, "a page is served", func() bool { return l.Serve(Ticket{}, &page{}) == nil })
	l.mu.Lock()
	defer l.mu.Unlock()
	if len(l.idle) > 3 {
		t.Fatalf("%d workers are left over", len(l.idle))
	}
}

func BenchmarkServe(b *testing.B) {
	l, work := newLimiter(b, LimiterConfig{}), &page{}
	b.ReportAllocs()
	for b.Loop() {
		if err := l.Serve(Ticket{}, work); err != nil {
			b.Fatal(err)
		}
	}
}
