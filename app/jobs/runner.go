package jobs

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/riverqueue/river"

	"github.com/weir/weir/app/store"
	"github.com/weir/weir/internal/database"
)

const (
	// fetchCooldown is the least time between two fetches. River's default caps ten workers near 100 jobs a second.
	fetchCooldown = time.Millisecond
	// grace is how long a cancelled job has to return before it counts as lost.
	grace = 3 * time.Second
	// forever is River's word for a retention that never ends.
	forever = -1
)

// Config configures a [Runner]. Only Store is required.
type Config struct {
	Store  *store.Store
	Queues map[string]QueueConfig // by name; a queue that is not listed has the defaults
	Logger *slog.Logger           // default slog.Default()
}

// A Runner stores jobs and, between Start and Stop, runs them. It is safe for concurrent use.
type Runner struct {
	db      *database.DB
	log     *slog.Logger
	client  *river.Client[*sql.Tx] // never started: inserts and lists
	batcher database.Batcher[*request]
	maxArgs int

	mu        sync.Mutex
	queues    map[string]*queue
	workers   map[string]*worker
	schedules []*schedule
	started   bool                        // from then on the fields above no longer change
	stop      func(context.Context) error // nil unless jobs are being run
}

// New returns a runner. It starts nothing and does not touch the database.
func New(config Config) (*Runner, error) {
	if config.Store == nil {
		return nil, errors.New("jobs: Config.Store is required")
	}
	if config.Logger == nil {
		config.Logger = slog.Default()
	}
	r := &Runner{db: database.Of(config.Store), log: config.Logger, maxArgs: maxArgs, queues: map[string]*queue{}, workers: map[string]*worker{}}
	r.batcher = database.Batcher[*request]{DB: r.db, Timeout: insertTimeout, Write: r.insert}
	var err error
	for name, settings := range config.Queues {
		if r.queues[name], err = newQueue(name, settings, r.log); err != nil {
			return nil, fmt.Errorf("jobs: Config.Queues: %w", err)
		}
	}
	if r.client, err = river.NewClient(r.db.River, r.riverConfig()); err != nil {
		return nil, fmt.Errorf("jobs: %w", err)
	}
	return r, nil
}

func (r *Runner) riverConfig() *river.Config {
	return &river.Config{
		Logger:        slog.New(warningsOnly{r.log.Handler()}),
		Schema:        r.db.JobSchema,
		FetchCooldown: fetchCooldown,
		// During a rolling deploy, an old server leaves new kinds of job to the new servers.
		FetchOnlyKnownKinds:         true,
		RescueStuckJobsAfter:        abandonedAfter,
		CompletedJobRetentionPeriod: time.Minute,
		CancelledJobRetentionPeriod: forever,
		DiscardedJobRetentionPeriod: forever,
	}
}

// Start begins to run jobs, and returns at once. If none is defined it starts nothing.
// Only Stop ends the work; the end of ctx does not. After an error it may be called again.
func (r *Runner) Start(ctx context.Context) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.started {
		return errors.New("jobs: Start was called twice")
	}
	if len(r.workers) == 0 {
		r.started = true
		return nil
	}
	client, err := r.workingClient()
	if err == nil {
		err = client.Start(context.WithoutCancel(ctx))
	}
	if err != nil {
		return fmt.Errorf("jobs: %w", err)
	}
	r.started = true
	watching, stopWatching := context.WithCancel(context.WithoutCancel(ctx))
	var watcher sync.WaitGroup
	watcher.Go(func() { r.watch(watching) })
	for _, s := range r.schedules {
		watcher.Go(func() { r.follow(watching, s) })
	}
	r.stop = func(ctx context.Context) error {
		stopWatching()
		defer watcher.Wait()
		return stopClient(ctx, client)
	}
	return nil
}

func (r *Runner) workingClient() (*river.Client[*sql.Tx], error) {
	config := r.riverConfig()
	config.Workers, config.Queues = river.NewWorkers(), map[string]river.QueueConfig{}
	for name, w := range r.workers {
		river.AddWorkerArgs(config.Workers, envelope{kind: name}, w)
		config.Queues[w.queue.name] = river.QueueConfig{MaxWorkers: w.queue.Workers}
	}
	for name := range r.queues {
		if _, used := config.Queues[name]; !used {
			r.log.Warn("a queue is configured, but no job is defined in it", "queue", name)
		}
	}
	return river.NewClient(r.db.River, config)
}

// Stop takes no more jobs and waits for the running ones. When ctx ends first it cancels them,
// and they go back to their queue without losing an attempt.
func (r *Runner) Stop(ctx context.Context) error {
	r.mu.Lock()
	stop := r.stop
	r.stop = nil
	r.mu.Unlock()
	if stop == nil {
		return nil
	}
	return stop(ctx)
}

func stopClient(ctx context.Context, client *river.Client[*sql.Tx]) error {
	if client.Stop(ctx) == nil {
		return nil
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), grace)
	defer cancel()
	if err := client.StopAndCancel(ctx); err != nil {
		return fmt.Errorf("jobs: some jobs were left unfinished, and will run again after their time limit: %w", err)
	}
	return nil
}

func (r *Runner) allQueues() []*queue {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Collect(maps.Values(r.queues))
}

// warningsOnly drops River's routine messages.
type warningsOnly struct{ slog.Handler }

func (h warningsOnly) Enabled(ctx context.Context, level slog.Level) bool {
	return level >= slog.LevelWarn && h.Handler.Enabled(ctx, level)
}
