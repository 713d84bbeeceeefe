package jobs

import (
	"cmp"
	"context"
	"database/sql"
	"fmt"
	"maps"
	"math"
	"slices"
	"time"

	"github.com/riverqueue/river/rivertype"

	"github.com/weir/weir/internal/database"
	"github.com/weir/weir/internal/metrics"
)

// Stats describes every queue that this server knows or that holds jobs, in order of name.
type Stats struct {
	Queues []QueueStats `json:"queues"`
}

// QueueStats describes one queue.
type QueueStats struct {
	Name    string `json:"name"`
	Workers int    `json:"workers"`
	Backlog int    `json:"backlog"` // the bound on Depth

	// These come from the database, and cover all servers.
	Depth     int           `json:"depth"`   // jobs that wait, delayed ones and retries included
	Claimed   int           `json:"claimed"` // taken by a server, and not yet recorded as ended
	Dead      int           `json:"dead"`
	OldestAge time.Duration `json:"oldest_age_ns"` // how long the first job that is due has waited

	// These cover this server. Counts run from its start.
	Running       int              `json:"running"`
	Enqueued      uint64           `json:"enqueued"`
	Refused       uint64           `json:"refused"`
	Succeeded     uint64           `json:"succeeded"`
	Failed        uint64           `json:"failed"` // attempts
	RunTime       metrics.Snapshot `json:"run_time"`
	ArrivalRate   float64          `json:"arrival_rate"`   // jobs a second, over the last minute
	NeededWorkers int              `json:"needed_workers"` // to be 75% busy at that rate
}

const targetUtilization = 0.75

// Stats returns the queues' numbers, at the cost of one query.
func (r *Runner) Stats(ctx context.Context) (Stats, error) {
	byName := map[string]QueueStats{}
	for _, q := range r.allQueues() {
		byName[q.name] = q.stats()
	}
	err := database.Each(ctx, r.db.Reader, func(rows *sql.Rows) error {
		var name string
		var state rivertype.JobState
		var count int
		var earliest int64
		if err := rows.Scan(&name, &state, &count, &earliest); err != nil {
			return err
		}
		q := byName[name]
		q.Name = name
		q.add(state, count, time.UnixMicro(earliest))
		byName[name] = q
		return nil
	}, `SELECT queue, state, count(*), `+fmt.Sprintf(r.db.Dialect.Micros, "min(scheduled_at)")+` FROM `+r.db.Jobs()+`
		WHERE state IN ('available', 'retryable', 'scheduled', 'running', 'cancelled', 'discarded') GROUP BY state, queue`)
	if err != nil {
		return Stats{}, fmt.Errorf("jobs: stats: %w", err)
	}
	stats := Stats{Queues: []QueueStats{}}
	for _, name := range slices.Sorted(maps.Keys(byName)) {
		stats.Queues = append(stats.Queues, byName[name])
	}
	return stats, nil
}

func (s *QueueStats) add(state rivertype.JobState, count int, earliest time.Time) {
	switch state {
	case rivertype.JobStateRunning:
		s.Claimed += count
	case rivertype.JobStateCancelled, rivertype.JobStateDiscarded:
		s.Dead += count
	default:
		s.Depth += count
		s.OldestAge = max(s.OldestAge, time.Since(earliest))
	}
}

// stats returns what this server knows without asking the database.
func (q *queue) stats() QueueStats {
	q.mu.Lock()
	defer q.mu.Unlock()
	s := q.totals
	s.Name, s.Workers, s.Backlog, s.RunTime = q.name, q.Workers, q.Backlog, q.runTime.Snapshot()
	var mean time.Duration
	s.ArrivalRate, mean = q.recent.load(time.Now())
	s.NeededWorkers = int(math.Ceil(s.ArrivalRate * cmp.Or(mean, s.RunTime.Mean()).Seconds() / targetUtilization))
	return s
}

// lastMinute keeps a queue's load second by second.
type lastMinute struct {
	since   time.Time
	seconds [60]second
}

type second struct {
	number         int // counted from lastMinute.since
	arrivals, runs int
	busy           time.Duration
}

func (m *lastMinute) at(now time.Time) *second {
	number := int(now.Sub(m.since) / time.Second)
	s := &m.seconds[number%len(m.seconds)]
	if s.number != number {
		*s = second{number: number}
	}
	return s
}

// load returns the arrivals a second and the mean run time, which is zero if nothing ran.
func (m *lastMinute) load(now time.Time) (rate float64, mean time.Duration) {
	current := m.at(now).number
	var sum second
	for _, s := range m.seconds {
		if current-s.number < len(m.seconds) {
			sum.arrivals, sum.runs, sum.busy = sum.arrivals+s.arrivals, sum.runs+s.runs, sum.busy+s.busy
		}
	}
	return float64(sum.arrivals) / float64(min(current+1, len(m.seconds))), sum.busy / time.Duration(max(sum.runs, 1))
}
