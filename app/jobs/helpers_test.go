package jobs_test

import (
	"context"
	"log/slog"
	"testing"

	"github.com/weir/weir/app/jobs"
	"github.com/weir/weir/app/store"
	"github.com/weir/weir/internal/testenv"
)

func TestMain(m *testing.M) { testenv.RunWithoutLeaks(m) }

func must[T any](v T, err error) T {
	check(err)
	return v
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

// newRunner returns a runner whose default queue has the given size.
func newRunner(s *store.Store, size jobs.QueueConfig) *jobs.Runner {
	return must(jobs.New(jobs.Config{Store: s, Queues: map[string]jobs.QueueConfig{"default": size}, Logger: slog.New(slog.DiscardHandler)}))
}

func start(t *testing.T, r *jobs.Runner) {
	check(r.Start(t.Context()))
	t.Cleanup(func() { check(r.Stop(context.Background())) })
}

// recording defines a job that sends itself to the channel.
func recording[T any](r *jobs.Runner, name string) (*jobs.Kind[T], <-chan jobs.Job[T]) {
	ran := make(chan jobs.Job[T], 1000)
	return must(jobs.Define(r, name, func(_ context.Context, job jobs.Job[T]) error {
		ran <- job
		return nil
	}, jobs.Options{})), ran
}

// defaultQueue returns the first queue's stats, which in these tests is the default one.
func defaultQueue(t *testing.T, r *jobs.Runner) jobs.QueueStats {
	return must(r.Stats(t.Context())).Queues[0]
}

func drained(t *testing.T, r *jobs.Runner) {
	t.Helper()
	testenv.Eventually(t, "no job waits or runs", func() bool {
		left := 0
		for _, q := range must(r.Stats(t.Context())).Queues {
			left += q.Depth + q.Claimed
		}
		return left == 0
	})
}
