package jobs_test

import (
	"bytes"
	"context"
	"errors"
	"testing"

	"github.com/weir/weir/app/jobs"
	"github.com/weir/weir/app/store"
	"github.com/weir/weir/internal/testenv/storetest"
)

func TestJobsSurviveBackupAndRestore(t *testing.T) {
	storetest.Engines(t, func(t *testing.T, config store.Config) {
		ctx, s := t.Context(), storetest.Open(t, store.Config{Dir: t.TempDir()})
		r := newRunner(s, jobs.QueueConfig{})
		kind := must(jobs.Define(r, "work", func(_ context.Context, job jobs.Job[string]) error {
			if job.Args == "dead" {
				return jobs.Permanent(errors.New(`it's "broken"`))
			}
			return nil
		}, jobs.Options{}))
		check(errors.Join(kind.Enqueue(ctx, "done", jobs.Key("k")), kind.Enqueue(ctx, "dead")))
		start(t, r)
		drained(t, r)
		check(r.Stop(ctx))
		check(errors.Join(kind.Enqueue(ctx, "waiting"), kind.Enqueue(ctx, "running"), kind.Enqueue(ctx, "long gone")))
		must(s.DB().Exec(`UPDATE river_job SET state = 'running', attempt = 1, attempted_at = created_at WHERE id = 4; DELETE FROM river_job WHERE id = 5`))

		for _, next := range []store.Config{config, {Dir: t.TempDir()}} {
			var file bytes.Buffer
			must(s.Backup(ctx, &file))
			s = storetest.Open(t, next)
			if summary := must(s.Restore(ctx, &file, store.RestoreOptions{})); summary.Jobs != 3 {
				t.Fatal(summary)
			}
			r = newRunner(s, jobs.QueueConfig{})
			if dead := must(r.DeadLetters(ctx, 0, 0)); len(dead) != 1 || dead[0].ID != 2 || dead[0].Error != `it's "broken"` {
				t.Errorf("dead letters %+v", dead)
			}
		}
		kind, ran := recording[string](r, "work")
		check(errors.Join(kind.Enqueue(ctx, "repeat", jobs.Key("k")), kind.Enqueue(ctx, "new")))
		start(t, r)
		drained(t, r)
		ids := map[string]int64{}
		for len(ran) > 0 {
			job := <-ran
			ids[job.Args] = job.ID
		}
		if len(ids) != 3 || ids["waiting"] != 3 || ids["running"] != 4 || ids["new"] <= 5 {
			t.Errorf("ran %v", ids)
		}
	})
}
