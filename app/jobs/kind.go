package jobs

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"time"
)

// A Job is one attempt at one piece of work.
type Job[T any] struct {
	ID      int64 // the same in every attempt; a job stored later has a higher one
	Attempt int   // from 1
	Args    T
}

// Options say where and how patiently a kind of job runs. Zero means the default.
type Options struct {
	Queue    string        // default "default"
	Timeout  time.Duration // of one attempt, after which its context ends; default one minute
	Attempts int           // before the job becomes a dead letter; default 20
	// Backoff returns the wait after a failed attempt. The default starts at about a second and
	// doubles up to an hour, so that twenty attempts span about eight hours.
	Backoff func(attempt int) time.Duration
}

// A Kind enqueues jobs whose arguments are a T, which must survive a round trip through JSON.
type Kind[T any] struct {
	workers []*worker
}

var kindName = regexp.MustCompile(`^\w[\w./:-]{1,99}$`)

// Define registers a handler. Call it before the runner starts. Stored jobs carry the name, so it
// must stay the same from one release to the next.
func Define[T any](r *Runner, name string, handle func(context.Context, Job[T]) error, opts Options) (*Kind[T], error) {
	switch {
	case !kindName.MatchString(name):
		return nil, fmt.Errorf("jobs: the name %q must be 2 to 100 letters, digits and _ . / : -", name)
	case handle == nil:
		return nil, fmt.Errorf("jobs: %s: the handler is nil", name)
	case opts.Timeout < 0:
		return nil, fmt.Errorf("jobs: %s: Options.Timeout is negative", name)
	case opts.Attempts < 0 || opts.Attempts > 10_000:
		return nil, fmt.Errorf("jobs: %s: Options.Attempts must be between 0 and 10000", name)
	}
	w := &worker{runner: r, name: name, Options: opts.withDefaults()}
	w.handle = func(ctx context.Context, id int64, attempt int, args string) error {
		job := Job[T]{ID: id, Attempt: attempt}
		if err := json.Unmarshal([]byte(args), &job.Args); err != nil {
			return fmt.Errorf("decode the arguments: %w", err) // a server of another release may manage
		}
		return handle(ctx, job)
	}
	if err := r.register(w); err != nil {
		return nil, fmt.Errorf("jobs: %s: %w", name, err)
	}
	return &Kind[T]{[]*worker{w}}, nil
}

func (o Options) withDefaults() Options {
	o.Queue, o.Timeout, o.Attempts = cmp.Or(o.Queue, "default"), cmp.Or(o.Timeout, time.Minute), cmp.Or(o.Attempts, 20)
	if o.Backoff == nil {
		o.Backoff = func(attempt int) time.Duration {
			wait := min(time.Second<<min(attempt-1, 12), time.Hour)
			return wait + rand.N(wait/5)
		}
	}
	return o
}

func (r *Runner) register(w *worker) (err error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.started {
		return errors.New("define jobs before Site.Run or Runner.Start")
	}
	if r.workers[w.name] != nil {
		return errors.New("defined twice")
	}
	if w.queue = r.queues[w.Queue]; w.queue == nil {
		if w.queue, err = newQueue(w.Queue, QueueConfig{}, r.log); err != nil {
			return fmt.Errorf("Options.Queue: %w", err)
		}
	}
	r.queues[w.Queue], r.workers[w.name] = w.queue, w
	return nil
}

// FanOut returns a kind that stores one job for each of the given kinds, all or none.
// Those jobs then run, fail and are retried independently. The kinds must share a runner.
func FanOut[T any](first *Kind[T], others ...*Kind[T]) *Kind[T] {
	all := slices.Clone(first.workers)
	for _, kind := range others {
		all = append(all, kind.workers...)
	}
	return &Kind[T]{all}
}
