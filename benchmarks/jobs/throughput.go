//go:build unix

package main

import (
	"context"
	"database/sql"
	"fmt"
	"log/slog"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/riverqueue/river"
	"github.com/riverqueue/river/riverdriver"
	"github.com/riverqueue/river/riverdriver/riverpgxv5"
	"github.com/riverqueue/river/riverdriver/riversqlite"
	"github.com/riverqueue/river/rivermigrate"

	"github.com/weir/weir/app/jobs"
	"github.com/weir/weir/app/store"
	"github.com/weir/weir/benchmarks/internal/rig"
	"github.com/weir/weir/benchmarks/internal/sample"
	"github.com/weir/weir/internal/testenv"
)

const (
	workers   = 10 // Weir's default
	producers = 20
)

var quiet = slog.New(slog.DiscardHandler)

type payload struct {
	N  int
	To string
}

func (payload) Kind() string { return "payload" }

// A queue is a contender on an empty database. Its handler only calls done.
type queue struct {
	enqueue func(payload) error
	start   func() error
}

type contender func(t testing.TB, url string, done func()) queue

func throughput(engines []engine) {
	rig.Heading(fmt.Sprintf("Empty jobs a second, with %d workers and every commit synced; medians of %d interleaved runs. "+
		"Bare River has its native driver and the better of a 1 ms and a 5 ms fetch cooldown.", workers, *rounds),
		"Database", "Work", "Bare River", "Weir", "Ratio")
	contenders := []contender{bareRiver(time.Millisecond), bareRiver(5 * time.Millisecond), weirJobs}
	for _, e := range engines {
		for _, work := range []struct {
			name   string
			stored bool
		}{{"run stored jobs", true}, {fmt.Sprintf("enqueue from %d goroutines and run", producers), false}} {
			rates := make([][]float64, len(contenders))
			for range *rounds {
				for i, c := range contenders {
					testenv.Scoped(func(t testing.TB) { rates[i] = append(rates[i], run(t, c, e.create(t), work.stored)) })
				}
			}
			bare, ours := max(sample.Median(rates[0]), sample.Median(rates[1])), sample.Median(rates[2])
			fmt.Printf("| %s | %s | %.0f | %.0f | %.2f |\n", e.name, work.name, bare, ours, ours/bare)
		}
	}
}

// run returns jobs a second. If stored is set, they are all enqueued before the clock starts.
func run(t testing.TB, c contender, url string, stored bool) float64 {
	var left sync.WaitGroup
	left.Add(*count)
	q := c(t, url, left.Done)
	fill := func() {
		var wg sync.WaitGroup
		for p := range producers {
			wg.Go(func() {
				for n := p; n < *count; n += producers {
					rig.Check(q.enqueue(payload{n, "someone@example.com"}))
				}
			})
		}
		wg.Wait()
	}
	if stored {
		fill()
	}
	rig.Check(q.start())
	start := time.Now()
	if !stored {
		fill()
	}
	left.Wait()
	return float64(*count) / time.Since(start).Seconds()
}

func weirJobs(t testing.TB, url string, done func()) queue {
	ctx := context.Background()
	s := rig.Must(store.Open(ctx, store.Config{URL: url, Dir: t.TempDir()}))
	r := rig.Must(jobs.New(jobs.Config{Store: s, Logger: quiet, Queues: map[string]jobs.QueueConfig{"default": {Backlog: max(*count, 10_000)}}}))
	t.Cleanup(func() { rig.Check(r.Stop(ctx)); rig.Check(s.Close()) })
	kind := rig.Must(jobs.Define(r, "payload", func(context.Context, jobs.Job[payload]) error { done(); return nil }, jobs.Options{}))
	return queue{func(p payload) error { return kind.Enqueue(ctx, p) }, func() error { return r.Start(ctx) }}
}

func bareRiver(cooldown time.Duration) contender {
	return func(t testing.TB, url string, done func()) queue {
		if url != "" {
			pool := rig.Must(pgxpool.New(context.Background(), url+"&pool_max_conns=20"))
			t.Cleanup(pool.Close)
			return riverQueue(t, riverpgxv5.New(pool), cooldown, done)
		}
		db := rig.Must(sql.Open("sqlite", filepath.Join(t.TempDir(), "river.db")+"?_journal_mode=WAL&_synchronous=FULL&_txlock=immediate&_busy_timeout=10000"))
		db.SetMaxOpenConns(1)
		t.Cleanup(func() { rig.Check(db.Close()) })
		return riverQueue(t, riversqlite.New(db), cooldown, done)
	}
}

func riverQueue[Tx any](t testing.TB, driver riverdriver.Driver[Tx], cooldown time.Duration, done func()) queue {
	ctx := context.Background()
	rig.Must(rig.Must(rivermigrate.New(driver, &rivermigrate.Config{Logger: quiet})).Migrate(ctx, rivermigrate.DirectionUp, nil))
	handlers := river.NewWorkers()
	river.AddWorker(handlers, river.WorkFunc(func(context.Context, *river.Job[payload]) error { done(); return nil }))
	client := rig.Must(river.NewClient(driver, &river.Config{
		Logger: quiet, Workers: handlers, FetchCooldown: cooldown, Queues: map[string]river.QueueConfig{river.QueueDefault: {MaxWorkers: workers}},
	}))
	t.Cleanup(func() { rig.Check(client.Stop(ctx)) })
	enqueue := func(p payload) error {
		_, err := client.Insert(ctx, p, nil)
		return err
	}
	return queue{enqueue, func() error { return client.Start(ctx) }}
}
