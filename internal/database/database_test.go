package database

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"log/slog"
	"testing"
	"time"

	"github.com/riverqueue/river"

	"github.com/weir/weir/internal/testenv"
)

func open(t *testing.T) *DB {
	db, err := Open(t.Context(), "", t.TempDir(), slog.Default())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = db.Close() })
	return db
}

func TestBatcherJoinsWaitersAndSkipsThoseWhoLeft(t *testing.T) {
	batches, proceed, results := make(chan []int), make(chan error), make(chan error)
	b := Batcher[int]{DB: open(t), Timeout: time.Minute, Write: func(_ context.Context, _ *sql.Tx, items []int) error {
		batches <- items
		return <-proceed
	}}
	go func() { results <- b.Submit(t.Context(), 0, 0) }()
	<-batches
	impatient, leave := context.WithCancel(t.Context())
	for i, ctx := range []context.Context{t.Context(), impatient, t.Context()} {
		go func() { results <- b.Submit(ctx, i+1, 0) }()
		testenv.Eventually(t, "it waits", func() bool { b.mu.Lock(); defer b.mu.Unlock(); return len(b.waiting) > i })
	}
	leave()
	left := <-results
	proceed <- nil
	first, batch, broken := <-results, <-batches, errors.New("broken")
	proceed <- broken
	if !errors.Is(left, context.Canceled) || first != nil || fmt.Sprint(batch) != "[1 3]" || !errors.Is(<-results, broken) || !errors.Is(<-results, broken) {
		t.Errorf("left: %v; first: %v; second batch: %v", left, first, batch)
	}
}

type ping struct{}

func (ping) Kind() string { return "ping" }

func TestNoticeWakesAWorkerAfterTheCommit(t *testing.T) {
	ctx, db, ran := t.Context(), open(t), make(chan bool, 3)
	workers := river.NewWorkers()
	river.AddWorker(workers, river.WorkFunc(func(context.Context, *river.Job[ping]) error { ran <- true; return nil }))
	client, err := river.NewClient(db.River, &river.Config{
		Workers: workers, Queues: map[string]river.QueueConfig{river.QueueDefault: {MaxWorkers: 5}},
		FetchCooldown: time.Millisecond, FetchPollInterval: time.Hour,
	})
	if err == nil {
		err = client.Start(ctx)
	}
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = client.Stop(ctx) }()
	for n := range cap(ran) {
		time.Sleep(5 * time.Millisecond) // River sends one notice in each cooldown
		err := transact(ctx, db.App, nil, func(tx *sql.Tx) error {
			_, err := client.InsertTx(ctx, tx, ping{}, nil)
			time.Sleep(20 * time.Millisecond) // the notice is well ahead of the commit
			return err
		})
		if err != nil {
			t.Fatal(err)
		}
		testenv.Eventually(t, "the job runs", func() bool { return len(ran) > n })
	}
}

func TestReusedStatementsSurviveErrorsAndEviction(t *testing.T) {
	db := open(t)
	for range 3 {
		err := db.Write(t.Context(), func(tx *sql.Tx) error {
			if _, err := tx.Exec(`INSERT INTO weir_head (id, epoch, revision) VALUES (1, 'a second row', 0)`); err == nil {
				return errors.New("a reused statement lost its error")
			}
			for i := range 3 * maxStatements {
				var sum int
				if err := tx.QueryRow(fmt.Sprint("SELECT $1 + ", i/2), i).Scan(&sum); err != nil || sum != i+i/2 {
					return errors.Join(err, fmt.Errorf("query %d gave %d", i, sum))
				}
			}
			return nil
		})
		if err != nil {
			t.Fatal(err)
		}
	}
}
