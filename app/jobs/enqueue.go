package jobs

import (
	"cmp"
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/riverqueue/river"

	"github.com/weir/weir/internal/database"
)

// ErrFull means that a queue's backlog is at its bound, and that nothing was stored.
var ErrFull = errors.New("jobs: the queue is full")

const (
	maxArgs       = 8 << 20
	defaultWindow = 7 * 24 * time.Hour
	insertTimeout = 10 * time.Second
)

// An EnqueueOption adjusts one call of Enqueue or EnqueueTx.
type EnqueueOption func(*request)

// Key makes enqueueing idempotent. For a week, a further job of this kind with this key is
// reported as stored, and is not, whatever became of the first. An empty key does nothing.
func Key(key string) EnqueueOption { return KeyFor(key, defaultWindow) }

// KeyFor is [Key] with another time than a week.
func KeyFor(key string, window time.Duration) EnqueueOption {
	return func(r *request) { r.key, r.window = key, cmp.Or(window, defaultWindow) }
}

// After keeps the job from starting until the delay has passed.
func After(delay time.Duration) EnqueueOption {
	return func(r *request) { r.due = time.Now().Add(delay) }
}

// A request is the jobs of one call, which are stored all or none.
type request struct {
	workers []*worker
	args    string
	key     string
	window  time.Duration
	due     time.Time
	// lastChance marks a job that nobody will offer again. A full backlog does not stop it.
	lastChance bool
	anySize    bool // its caller has a limit of its own
	refusal    error
}

// Enqueue stores a job. When it returns nil, the job is on disk. Inside a transaction use
// [Kind.EnqueueTx]: on SQLite, this method would wait for that transaction.
func (k *Kind[T]) Enqueue(ctx context.Context, args T, opts ...EnqueueOption) error {
	req, err := k.request(args, opts)
	if err != nil {
		return err
	}
	return req.outcome(k.workers[0].runner.batcher.Submit(ctx, req, len(req.args)))
}

// EnqueueTx stores a job in tx, a transaction on the runner's database, so that the job exists
// exactly if tx commits. After [ErrFull] the transaction is still usable.
func (k *Kind[T]) EnqueueTx(ctx context.Context, tx *sql.Tx, args T, opts ...EnqueueOption) error {
	req, err := k.request(args, opts)
	if err != nil {
		return err
	}
	return req.outcome(k.workers[0].runner.insert(ctx, tx, []*request{req}))
}

func (k *Kind[T]) request(args T, opts []EnqueueOption) (*request, error) {
	encoded, err := json.Marshal(args)
	if err != nil {
		return nil, fmt.Errorf("jobs: encode the arguments: %w", err)
	}
	req := &request{workers: k.workers, args: string(encoded)}
	for _, opt := range opts {
		opt(req)
	}
	if limit := k.workers[0].runner.maxArgs; len(encoded) > limit && !req.anySize {
		return nil, fmt.Errorf("jobs: the arguments take %d bytes, and the limit is %d", len(encoded), limit)
	}
	return req, nil
}

// outcome is what the caller is told, given how the write went.
func (r *request) outcome(err error) error {
	if err != nil {
		return fmt.Errorf("jobs: enqueue: %w", err)
	}
	return r.refusal
}

func (r *request) digest(w *worker) string { return database.Digest(w.name, r.key) }

// insert stores the jobs that are new and have room, and sets the refusal of the other requests.
// Keys come before room, so that a repeat is acknowledged even when the queue is full.
func (r *Runner) insert(ctx context.Context, tx *sql.Tx, requests []*request) error {
	keys, err := claimKeys(ctx, r.db, tx, requests)
	if err != nil {
		return err
	}
	if err := measureBacklogs(ctx, tx, r.db.Jobs(), requests); err != nil {
		return err
	}
	var jobs []river.InsertManyParams
	for _, req := range requests {
		fresh := keys.fresh(req)
		if req.refusal = admit(fresh, req.lastChance); req.refusal != nil {
			continue
		}
		keys.use(req)
		for _, w := range fresh {
			jobs = append(jobs, river.InsertManyParams{
				Args:       envelope{kind: w.name, Args: req.args},
				InsertOpts: &river.InsertOpts{Queue: w.Queue, MaxAttempts: w.Attempts, ScheduledAt: req.due},
			})
		}
	}
	if err := keys.release(ctx, r.db, tx); err != nil || len(jobs) == 0 {
		return err
	}
	_, err = r.client.InsertManyFastTx(ctx, tx, jobs)
	return err
}
