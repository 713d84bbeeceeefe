package jobs_test

import (
	"bytes"
	"context"
	"errors"
	"log/slog"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/weir/weir/app/jobs"
	"github.com/weir/weir/app/store"
	"github.com/weir/weir/internal/testenv"
	"github.com/weir/weir/internal/testenv/storetest"
)

func TestRowAndJobCommitTogether(t *testing.T) {
	storetest.Engines(t, func(t *testing.T, config store.Config) {
		type order struct {
			Note  string
			Cents uint64
		}
		ctx, s := t.Context(), storetest.Open(t, config)
		r := newRunner(s, jobs.QueueConfig{})
		ship, ran := recording[order](r, "ship")
		start(t, r)
		must(s.DB().Exec(`CREATE TABLE orders (id BIGINT)`))
		kept := order{"nul \x00, quote ', <żaba>", 1<<64 - 1}
		for _, o := range []order{{Note: "rolled back"}, kept} {
			tx := must(s.DB().BeginTx(ctx, nil))
			must(tx.Exec(`INSERT INTO orders VALUES ($1)`, 1))
			check(ship.EnqueueTx(ctx, tx, o, jobs.Key("order 1")))
			if o == kept {
				check(tx.Commit())
			} else {
				check(tx.Rollback())
			}
		}
		drained(t, r)
		var rows int
		check(s.DB().QueryRow(`SELECT count(*) FROM orders`).Scan(&rows))
		if rows != 1 || len(ran) != 1 {
			t.Fatalf("%d rows, %d jobs", rows, len(ran))
		}
		if job := <-ran; job.Args != kept || job.Attempt != 1 {
			t.Errorf("got %+v", job)
		}
	})
}

func TestKeysHoldAcrossServers(t *testing.T) {
	storetest.Engines(t, func(t *testing.T, config store.Config) {
		ctx := t.Context()
		var r *jobs.Runner
		var kind *jobs.Kind[int]
		var wg sync.WaitGroup
		for range 2 {
			r = newRunner(storetest.Open(t, config), jobs.QueueConfig{})
			own, _ := recording[int](r, "mail")
			for i := range 100 {
				wg.Go(func() { check(own.Enqueue(ctx, i, jobs.Key(strconv.Itoa(i%25)))) })
			}
			kind = own
		}
		wg.Wait()
		if depth := defaultQueue(t, r).Depth; depth != 25 {
			t.Fatalf("25 keys gave %d jobs", depth)
		}
		other, _ := recording[int](r, "other")
		check(other.Enqueue(ctx, 0, jobs.Key("0")))
		check(kind.Enqueue(ctx, 0, jobs.KeyFor("brief", time.Nanosecond)))
		check(kind.Enqueue(ctx, 0, jobs.Key("brief")))
		check(kind.Enqueue(ctx, 0, jobs.Key("brief")))
		if depth := defaultQueue(t, r).Depth; depth != 28 {
			t.Errorf("another kind and an expired key gave %d jobs, want 3", depth-25)
		}
	})
}

func TestBacklogIsBounded(t *testing.T) {
	storetest.Engines(t, func(t *testing.T, config store.Config) {
		ctx, s := t.Context(), storetest.Open(t, config)
		var log bytes.Buffer
		r := must(jobs.New(jobs.Config{Store: s, Queues: map[string]jobs.QueueConfig{"default": {Backlog: 10}}, Logger: slog.New(slog.NewTextHandler(&log, nil))}))
		kind, ran := recording[int](r, "mail")
		check(kind.Enqueue(ctx, 0, jobs.Key("first")))
		var refused atomic.Int64
		var wg sync.WaitGroup
		for i := range 39 {
			wg.Go(func() {
				if errors.Is(kind.Enqueue(ctx, i), jobs.ErrFull) {
					refused.Add(1)
				}
			})
		}
		wg.Wait()
		if q := defaultQueue(t, r); q.Depth != 10 || q.Enqueued != 10 || q.Refused != 30 || refused.Load() != 30 || q.OldestAge <= 0 || q.OldestAge > time.Hour {
			t.Fatalf("%d refused; %+v", refused.Load(), q)
		}
		if n := strings.Count(log.String(), "job backlog"); n != 1 {
			t.Errorf("%d warnings: %s", n, &log)
		}
		if err := kind.Enqueue(ctx, 0, jobs.Key("first")); err != nil {
			t.Errorf("a repeat needs no room: %v", err)
		}
		tx := must(s.DB().BeginTx(ctx, nil))
		if err := kind.EnqueueTx(ctx, tx, 0, jobs.Key("late")); !errors.Is(err, jobs.ErrFull) {
			t.Errorf("got %v", err)
		}
		check(tx.Commit())

		start(t, r)
		drained(t, r)
		testenv.Eventually(t, "the queue is counted again", func() bool { return kind.Enqueue(ctx, 0, jobs.Key("late")) == nil })
		drained(t, r)
		if len(ran) != 11 {
			t.Errorf("%d ran; a refusal must not use up its key", len(ran))
		}
	})
}

func TestFanOut(t *testing.T) {
	storetest.Engines(t, func(t *testing.T, config store.Config) {
		ctx := t.Context()
		r := must(jobs.New(jobs.Config{Store: storetest.Open(t, config), Queues: map[string]jobs.QueueConfig{"small": {Backlog: 1}}, Logger: slog.New(slog.DiscardHandler)}))
		mail, mailed := recording[string](r, "mail")
		bill := must(jobs.Define(r, "bill", func(context.Context, jobs.Job[string]) error { return errors.New("no") }, jobs.Options{Queue: "small", Attempts: 1}))
		ordered := jobs.FanOut(mail, bill)
		check(ordered.Enqueue(ctx, "first"))
		if err := ordered.Enqueue(ctx, "second"); !errors.Is(err, jobs.ErrFull) {
			t.Errorf("got %v", err)
		}
		start(t, r)
		drained(t, r)
		if dead := must(r.DeadLetters(ctx, 0, 0)); len(mailed) != 1 || len(dead) != 1 || dead[0].Name != "bill" || defaultQueue(t, r).Enqueued != 1 {
			t.Errorf("%d mailed; dead %+v", len(mailed), dead)
		}
	})
}

func TestMistakesAreNamed(t *testing.T) {
	s := storetest.Open(t, store.Config{Dir: t.TempDir()})
	r := newRunner(s, jobs.QueueConfig{})
	define := func(name string, opts jobs.Options) error {
		_, err := jobs.Define(r, name, func(context.Context, jobs.Job[int]) error { return nil }, opts)
		return err
	}
	sized := func(size jobs.QueueConfig) error {
		_, err := jobs.New(jobs.Config{Store: s, Queues: map[string]jobs.QueueConfig{"q": size}})
		return err
	}
	kind, _ := recording[any](r, "taken")
	mistakes := map[string]error{
		"defined twice":    define("taken", jobs.Options{}),
		"the name":         define("two words", jobs.Options{}),
		"Options.Queue":    define("ok", jobs.Options{Queue: "Mail"}),
		"Options.Timeout":  define("ok", jobs.Options{Timeout: -1}),
		"Options.Attempts": define("ok", jobs.Options{Attempts: -1}),
		"Workers":          sized(jobs.QueueConfig{Workers: -1}),
		"Backlog":          sized(jobs.QueueConfig{Backlog: -1}),
		"encode":           kind.Enqueue(t.Context(), make(chan int)),
		"the limit is":     kind.Enqueue(t.Context(), strings.Repeat("x", 8<<20)),
	}
	start(t, r)
	mistakes["before Site.Run or Runner.Start"] = define("late", jobs.Options{})
	for want, err := range mistakes {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
