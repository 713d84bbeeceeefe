package jobs

import (
	"bytes"
	"context"
	"log/slog"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/weir/weir/app/store"
	"github.com/weir/weir/internal/testenv/storetest"
)

func TestNeededWorkersAndWarnings(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var log bytes.Buffer
		q, _ := newQueue("q", QueueConfig{}, slog.New(slog.NewTextHandler(&log, nil)))
		for range 150 {
			time.Sleep(time.Second)
			q.reserve(6, false)
			q.ran(1500*time.Millisecond, nil)
			q.warn()
		}
		if s := q.stats(); s.ArrivalRate != 6 || s.NeededWorkers != 12 { // 6 a second × 1.5 s ÷ 0.75
			t.Errorf("%v a second need %d workers", s.ArrivalRate, s.NeededWorkers)
		}
		if n := strings.Count(log.String(), "\n"); n != 3 {
			t.Errorf("%d warnings in two and a half minutes", n)
		}
		time.Sleep(time.Minute)
		if s := q.stats(); s.ArrivalRate != 0 || s.NeededWorkers != 0 {
			t.Errorf("after a quiet minute: %+v", s)
		}
	})
}

func TestInspectionWarnsAndSweeps(t *testing.T) {
	storetest.Engines(t, func(t *testing.T, config store.Config) {
		var log bytes.Buffer
		ctx, s := t.Context(), storetest.Open(t, config)
		r, _ := New(Config{Store: s, Logger: slog.New(slog.NewTextHandler(&log, nil))})
		kind, _ := Define(r, "work", func(context.Context, Job[int]) error { return nil }, Options{})
		for i, opts := range [][]EnqueueOption{{Key("kept")}, {KeyFor("swept", time.Nanosecond), After(-2 * time.Minute)}} {
			if err := kind.Enqueue(ctx, 0, opts...); err != nil {
				t.Fatal(err)
			}
			if err := r.inspect(ctx); err != nil || strings.Count(log.String(), "job backlog") != i {
				t.Errorf("step %d: %v; log: %s", i, err, &log)
			}
		}
		var keys int
		if err := s.DB().QueryRow(`SELECT count(*) FROM weir_job_keys`).Scan(&keys); err != nil || keys != 1 {
			t.Errorf("%d keys, %v", keys, err)
		}
	})
}
