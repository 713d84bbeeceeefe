package jobs

import (
	"cmp"
	"context"
	"database/sql"
	"fmt"
	"log/slog"
	"regexp"
	"sync"
	"time"

	"github.com/riverqueue/river"
	"golang.org/x/time/rate"

	"github.com/weir/weir/internal/metrics"
)

// QueueConfig sizes a queue. Zero means the default.
type QueueConfig struct {
	Workers int `yaml:"workers"` // jobs that run at once on each server; default 10
	Backlog int `yaml:"backlog"` // jobs that may wait, on all servers together; default 10,000
}

const (
	waitingStates = `('available', 'retryable', 'scheduled')`
	deadStates    = `('cancelled', 'discarded')`

	// recountAfter is how long a server goes without seeing what the others have enqueued.
	recountAfter = 250 * time.Millisecond
	// lastChanceRoom is how many jobs may wait beyond the backlog because refusing them would lose them.
	lastChanceRoom = 100_000
)

var queueName = regexp.MustCompile(`^[a-z0-9]+([_-][a-z0-9]+)*$`)

// A queue is this server's view of one queue.
type queue struct {
	QueueConfig
	name    string
	log     *slog.Logger
	warning rate.Sometimes
	runTime metrics.Histogram

	mu sync.Mutex
	// Counting takes time in proportion to the backlog, so the depth is an estimate from above:
	// the last count, plus what this server has admitted since.
	counted, admitted int
	countedAt         time.Time
	totals            QueueStats
	recent            lastMinute
}

// Validate returns the error that [New] would give for a queue with this name and configuration.
func (c QueueConfig) Validate(name string) error {
	_, err := newQueue(name, c, nil)
	return err
}

func newQueue(name string, config QueueConfig, log *slog.Logger) (*queue, error) {
	switch {
	case len(name) > 64 || !queueName.MatchString(name):
		return nil, fmt.Errorf("the name %q must be at most 64 lower-case letters and digits, with _ or - between them", name)
	case config.Workers < 0 || config.Workers > river.QueueNumWorkersMax:
		return nil, fmt.Errorf("%s: Workers must be between 0 and %d", name, river.QueueNumWorkersMax)
	case config.Backlog < 0:
		return nil, fmt.Errorf("%s: Backlog is negative", name)
	}
	return &queue{
		QueueConfig: QueueConfig{Workers: cmp.Or(config.Workers, 10), Backlog: cmp.Or(config.Backlog, 10_000)},
		name:        name,
		log:         log,
		warning:     rate.Sometimes{Interval: time.Minute},
		recent:      lastMinute{since: time.Now()},
	}, nil
}

// measureBacklogs counts again in each queue whose estimate is old, or would refuse the requests.
func measureBacklogs(ctx context.Context, tx *sql.Tx, table string, requests []*request) error {
	wanted := map[*queue]int{}
	for _, req := range requests {
		for _, w := range req.workers {
			wanted[w.queue]++
		}
	}
	for q, jobs := range wanted {
		if err := q.measure(ctx, tx, table, jobs); err != nil {
			return err
		}
	}
	return nil
}

func (q *queue) measure(ctx context.Context, tx *sql.Tx, table string, wanted int) error {
	q.mu.Lock()
	before := q.admitted
	due := time.Since(q.countedAt) > recountAfter || before > 0 && q.counted+before+wanted > q.Backlog
	q.mu.Unlock()
	if !due {
		return nil
	}
	var depth int
	if err := tx.QueryRowContext(ctx, `SELECT count(*) FROM `+table+` WHERE state IN `+waitingStates+` AND queue = $1`, q.name).Scan(&depth); err != nil {
		return err
	}
	q.mu.Lock()
	defer q.mu.Unlock()
	q.counted, q.admitted, q.countedAt = depth, max(q.admitted-before, 0), time.Now()
	return nil
}

// admit takes a place in each worker's queue, or in none.
func admit(workers []*worker, lastChance bool) error {
	for i, w := range workers {
		if !w.queue.reserve(1, lastChance) {
			for _, earlier := range workers[:i] {
				earlier.queue.reserve(-1, lastChance)
			}
			w.queue.warn("depth", w.queue.Backlog, "refusing", true)
			return fmt.Errorf("%w: %d wait in %s", ErrFull, w.queue.Backlog, w.Queue)
		}
	}
	return nil
}

// reserve takes places, or gives them back. A refused job counts as an arrival: it is part of the load.
func (q *queue) reserve(places int, lastChance bool) bool {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.recent.at(time.Now()).arrivals += places
	room := q.Backlog
	if lastChance {
		room += lastChanceRoom
	}
	if places > 0 && q.counted+q.admitted+places > room {
		q.totals.Refused++
		return false
	}
	q.admitted += places
	q.totals.Enqueued += uint64(places)
	return true
}

func (q *queue) began() {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.totals.Running++
}

func (q *queue) ran(took time.Duration, err error) {
	q.runTime.Observe(took)
	q.mu.Lock()
	defer q.mu.Unlock()
	q.totals.Running--
	now := q.recent.at(time.Now())
	now.runs++
	now.busy += took
	if err == nil {
		q.totals.Succeeded++
	} else {
		q.totals.Failed++
	}
}

func (q *queue) warn(attrs ...any) {
	q.warning.Do(func() {
		own := q.stats()
		q.log.With("queue", q.name, "workers", own.Workers, "needed_workers", own.NeededWorkers).Warn("job backlog", attrs...)
	})
}
