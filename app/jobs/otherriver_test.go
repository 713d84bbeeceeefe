package jobs_test

import (
	"bytes"
	"context"
	"errors"
	"log/slog"
	"testing"
	"time"

	"github.com/riverqueue/river"
	"github.com/riverqueue/river/riverdriver/riverdatabasesql"
	"github.com/riverqueue/river/rivermigrate"

	"github.com/weir/weir/app/jobs"
	"github.com/weir/weir/app/store"
	"github.com/weir/weir/internal/testenv"
	"github.com/weir/weir/internal/testenv/storetest"
)

// report is a job of the application's own River.
type report struct{}

func (report) Kind() string { return "report" }

func TestAnApplicationsOwnRiverRunsBesideWeirs(t *testing.T) {
	t.Parallel()
	ctx, s := t.Context(), storetest.Open(t, store.Config{URL: testenv.Postgres(t)})
	r := newRunner(s, jobs.QueueConfig{})
	failing := must(jobs.Define(r, "mail", func(context.Context, jobs.Job[string]) error { return jobs.Permanent(errors.New("refused")) }, jobs.Options{}))
	check(failing.Enqueue(ctx, "ada"))
	start(t, r) // first, so that it would be the leader of both
	drained(t, r)

	driver, quiet := riverdatabasesql.New(s.DB()), slog.New(slog.DiscardHandler)
	must(must(rivermigrate.New(driver, &rivermigrate.Config{Logger: quiet})).Migrate(ctx, rivermigrate.DirectionUp, nil))
	must(s.DB().Exec(`INSERT INTO river_job (kind, args, max_attempts, state, finalized_at) VALUES ('expired', '{}', 1, 'discarded', now())`))
	ran, workers := make(chan bool, 1), river.NewWorkers()
	river.AddWorker(workers, river.WorkFunc(func(context.Context, *river.Job[report]) error { ran <- true; return nil }))
	own := must(river.NewClient(driver, &river.Config{
		Logger: quiet, Workers: workers, Queues: map[string]river.QueueConfig{"reports": {MaxWorkers: 1}},
		DiscardedJobRetentionPeriod: time.Nanosecond, CancelledJobRetentionPeriod: time.Nanosecond,
		PeriodicJobs: []*river.PeriodicJob{river.NewPeriodicJob(river.PeriodicInterval(time.Hour), func() (river.JobArgs, *river.InsertOpts) {
			return report{}, &river.InsertOpts{Queue: "reports"}
		}, &river.PeriodicJobOpts{RunOnStart: true})},
	}))
	check(own.Start(ctx))
	defer func() { check(own.Stop(ctx)) }()
	select {
	case <-ran:
	case <-time.After(time.Minute):
		t.Error("the application's periodic job did not run")
	}

	check(r.Stop(ctx))
	has := func(kind string) bool {
		return len(must(own.JobList(ctx, river.NewJobListParams().Kinds(kind))).Jobs) > 0
	}
	testenv.Eventually(t, "the application's cleaner has run", func() bool { return !has("expired") })
	if dead := must(r.DeadLetters(ctx, 0, 0)); len(dead) != 1 {
		t.Errorf("Weir has %d dead letters, want 1", len(dead))
	}

	var file bytes.Buffer
	must(s.Backup(ctx, &file))
	must(s.DB().Exec(`INSERT INTO river_job (kind, args, max_attempts, queue) VALUES ('invoice', '{}', 1, 'invoices')`))
	must(s.Restore(ctx, &file, store.RestoreOptions{Replace: true}))
	if !has("invoice") {
		t.Error("a restore deleted the application's job")
	}
}
