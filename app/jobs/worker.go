package jobs

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"strings"
	"time"

	"github.com/riverqueue/river"
)

// An envelope is the arguments of every job, as River sees them.
type envelope struct {
	// Args is JSON kept as a string, because PostgreSQL's jsonb refuses \u0000 and rewrites numbers.
	Args string `json:"args"`

	kind string
}

func (e envelope) Kind() string { return e.kind }

// A worker runs one kind of job for River.
type worker struct {
	river.WorkerDefaults[envelope]
	Options
	runner *Runner
	queue  *queue
	name   string
	handle func(ctx context.Context, id int64, attempt int, args string) error
}

func (w *worker) Timeout(*river.Job[envelope]) time.Duration { return w.Options.Timeout }

func (w *worker) NextRetry(job *river.Job[envelope]) time.Time {
	// River replaces a time that has passed by its own, much longer, backoff.
	return time.Now().Add(max(w.Backoff(job.Attempt), 10*time.Millisecond))
}

func (w *worker) Work(ctx context.Context, job *river.Job[envelope]) error {
	w.queue.began()
	start := time.Now()
	err := w.attempt(ctx, job)
	w.queue.ran(time.Since(start), err)
	if err == nil {
		return nil
	}
	if errors.Is(ctx.Err(), context.Canceled) { // by Stop, which River does not count as a failure
		return ctx.Err()
	}
	_, permanent := errors.AsType[permanentError](err)
	log := w.runner.log.With("job", w.name, "id", job.ID, "attempt", job.Attempt, "error", err)
	if permanent || job.Attempt >= job.MaxAttempts {
		log.Error("job failed and is now a dead letter")
	} else {
		log.Warn("job failed and will be retried")
	}
	// One NUL would make PostgreSQL refuse the results of all the jobs that ended with this one.
	stored := fmt.Errorf("%.4000s", strings.ReplaceAll(err.Error(), "\x00", `\0`))
	if permanent {
		return river.JobCancel(stored)
	}
	return stored
}

func (w *worker) attempt(ctx context.Context, job *river.Job[envelope]) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v\n%s", cause, debug.Stack())
		}
	}()
	return w.handle(ctx, job.ID, job.Attempt, job.Args.Args)
}

// Permanent marks an error that no retry can cure: the job becomes a dead letter at once.
// Permanent(nil) is nil.
func Permanent(err error) error {
	if err == nil {
		return nil
	}
	return permanentError{err}
}

type permanentError struct{ error }

func (e permanentError) Unwrap() error { return e.error }
