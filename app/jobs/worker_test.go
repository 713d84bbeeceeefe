package jobs_test

import (
	"bytes"
	"context"
	"errors"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/weir/weir/app/jobs"
	"github.com/weir/weir/app/store"
	"github.com/weir/weir/internal/database"
	"github.com/weir/weir/internal/testenv"
	"github.com/weir/weir/internal/testenv/storetest"
)

func TestFailuresEndAsDeadLetters(t *testing.T) {
	storetest.Engines(t, func(t *testing.T, config store.Config) {
		ctx, r := t.Context(), newRunner(storetest.Open(t, config), jobs.QueueConfig{})
		var cured atomic.Bool
		kind := must(jobs.Define(r, "flaky", func(ctx context.Context, job jobs.Job[string]) error {
			switch {
			case cured.Load() && job.Attempt == 1, job.Args == "once" && job.Attempt == 2:
				return nil
			case job.Args == "panic":
				panic("oh\x00no")
			case job.Args == "slow":
				<-ctx.Done()
				return ctx.Err()
			case job.Args == "permanent":
				return jobs.Permanent(errors.New("hopeless"))
			}
			return errors.New("not yet")
		}, jobs.Options{Attempts: 2, Timeout: 20 * time.Millisecond, Backoff: func(int) time.Duration { return 0 }}))
		for _, args := range []string{"once", "panic", "slow", "permanent"} {
			check(kind.Enqueue(ctx, args))
		}
		if !errors.Is(r.Drop(ctx, 1), jobs.ErrNotFound) || !errors.Is(r.Retry(ctx, 1), jobs.ErrNotFound) {
			t.Error("a waiting job passed for a dead letter")
		}
		start(t, r)
		drained(t, r)

		dead := must(r.DeadLetters(ctx, 0, 0))
		if q := defaultQueue(t, r); len(dead) != 3 || q.Dead != 3 || q.Failed != 6 || q.Succeeded != 1 || q.RunTime.Count != 7 {
			t.Fatalf("%+v\n%+v", q, dead)
		}
		for i, want := range []jobs.DeadLetter{
			{Args: []byte(`"panic"`), Attempts: 2, Error: `panic: oh\0no`},
			{Args: []byte(`"slow"`), Attempts: 2, Error: "context deadline exceeded"},
			{Args: []byte(`"permanent"`), Attempts: 1, Error: "hopeless"},
		} {
			if got := dead[i]; !bytes.Equal(got.Args, want.Args) || got.Attempts != want.Attempts || !strings.HasPrefix(got.Error, want.Error) {
				t.Errorf("got %+v, want %+v", got, want)
			}
		}
		if page := must(r.DeadLetters(ctx, dead[0].ID, 1)); len(page) != 1 || page[0].ID != dead[1].ID {
			t.Errorf("second page %+v", page)
		}

		cured.Store(true)
		check(errors.Join(r.Retry(ctx, dead[0].ID), r.Drop(ctx, dead[1].ID), r.Retry(ctx, dead[2].ID)))
		drained(t, r)
		if q := defaultQueue(t, r); q.Dead != 0 || q.Succeeded != 3 {
			t.Errorf("after two retries and a drop: %+v", q)
		}
	})
}

func TestWorkersAreLimitedAndStopLosesNothing(t *testing.T) {
	storetest.Engines(t, func(t *testing.T, config store.Config) {
		ctx, s := t.Context(), storetest.Open(t, config)
		first := newRunner(s, jobs.QueueConfig{Workers: 2})
		var begun atomic.Int64
		held := must(jobs.Define(first, "held", func(ctx context.Context, _ jobs.Job[int]) error {
			begun.Add(1)
			<-ctx.Done()
			return errors.New("interrupted")
		}, jobs.Options{Attempts: 1}))
		for i := range 5 {
			check(held.Enqueue(ctx, i))
		}
		apart := make(chan bool, 1)
		check(must(jobs.Define(first, "apart", func(context.Context, jobs.Job[int]) error { apart <- true; return nil }, jobs.Options{Queue: "other"})).Enqueue(ctx, 0))
		start(t, first)
		<-apart
		testenv.Eventually(t, "two jobs run", func() bool { return begun.Load() >= 2 })
		if q := defaultQueue(t, first); q.Running != 2 || q.Claimed != 2 || q.Depth != 3 {
			t.Errorf("%+v", q)
		}
		expired, cancel := context.WithCancel(ctx)
		cancel()
		if err := first.Stop(expired); err != nil {
			t.Log(err) // only a starved machine takes so long
		}

		second := newRunner(s, jobs.QueueConfig{})
		_, ran := recording[int](second, "held")
		start(t, second)
		drained(t, second)
		if len(ran) != 5 || begun.Load() != 2 {
			t.Errorf("%d ran after %d were interrupted", len(ran), begun.Load())
		}
	})
}

func TestLostJobsRunAgainWithoutBackoff(t *testing.T) {
	storetest.Engines(t, func(t *testing.T, config store.Config) {
		ctx, s := t.Context(), storetest.Open(t, config)
		r, newer := newRunner(s, jobs.QueueConfig{}), newRunner(s, jobs.QueueConfig{})
		enqueue := func(r *jobs.Runner, name string, opts jobs.Options) {
			check(must(jobs.Define(r, name, func(context.Context, jobs.Job[int]) error { return nil }, opts)).Enqueue(ctx, 0))
		}
		enqueue(r, "lost", jobs.Options{Backoff: func(int) time.Duration { return time.Hour }})
		enqueue(r, "once", jobs.Options{Attempts: 1})
		enqueue(r, "in-time", jobs.Options{Timeout: 2 * time.Hour})
		enqueue(newer, "unknown-here", jobs.Options{})
		must(s.DB().Exec(`UPDATE `+database.Of(s).Jobs()+` SET state = 'running', attempt = 1, attempted_at = $1`, time.Now().UTC().Add(-time.Hour)))
		start(t, r)
		testenv.Eventually(t, "the lost job has run", func() bool { q := defaultQueue(t, r); return q.Succeeded == 1 && q.Claimed <= 2 })
		if dead := must(r.DeadLetters(ctx, 0, 0)); defaultQueue(t, r).Claimed != 2 || len(dead) != 1 || dead[0].Name != "once" || !strings.Contains(dead[0].Error, "died") {
			t.Errorf("%+v\n%+v", defaultQueue(t, r), dead)
		}
	})
}

func TestUnknownAndDelayedJobsWait(t *testing.T) {
	storetest.Engines(t, func(t *testing.T, config store.Config) {
		ctx, s := t.Context(), storetest.Open(t, config)
		newer, older := newRunner(s, jobs.QueueConfig{}), newRunner(s, jobs.QueueConfig{})
		unknown, _ := recording[int](newer, "new")
		known, ran := recording[int](older, "old")
		check(errors.Join(unknown.Enqueue(ctx, 1), known.Enqueue(ctx, 2, jobs.After(time.Hour)), known.Enqueue(ctx, 3)))
		start(t, older)
		job := <-ran
		var untouched int
		check(s.DB().QueryRow(`SELECT count(*) FROM ` + database.Of(s).Jobs() + ` WHERE attempt = 0`).Scan(&untouched))
		if job.Args != 3 || untouched != 2 {
			t.Errorf("ran %+v and left %d alone", job, untouched)
		}
	})
}

func TestStartCanBeTriedAgain(t *testing.T) {
	s := storetest.Open(t, store.Config{Dir: t.TempDir()})
	r := newRunner(s, jobs.QueueConfig{})
	kind, ran := recording[int](r, "work")
	check(kind.Enqueue(t.Context(), 7))
	must(s.DB().Exec(`ALTER TABLE river_queue RENAME TO away`))
	if r.Start(t.Context()) == nil {
		t.Fatal("it started without a table that it needs")
	}
	must(s.DB().Exec(`ALTER TABLE away RENAME TO river_queue`))
	start(t, r)
	if job := <-ran; job.Args != 7 {
		t.Errorf("ran %+v", job)
	}
}
