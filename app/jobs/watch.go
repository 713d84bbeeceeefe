package jobs

import (
	"context"
	"time"
)

const (
	watchInterval = 10 * time.Second
	// A queue is behind when a job that is due has waited this long, or its backlog is this full.
	behindAge   = time.Minute
	behindShare = 0.8
)

// watch rescues lost jobs, warns of backlogs and sweeps expired keys until ctx ends.
func (r *Runner) watch(ctx context.Context) {
	for ctx.Err() == nil {
		if err := r.inspect(ctx); err != nil && ctx.Err() == nil {
			r.log.Warn("the job queues cannot be inspected", "error", err)
		}
		select {
		case <-ctx.Done():
		case <-time.After(watchInterval):
		}
	}
}

func (r *Runner) inspect(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, watchInterval)
	defer cancel()
	if err := r.rescue(ctx); err != nil {
		return err
	}
	stats, err := r.Stats(ctx)
	if err != nil {
		return err
	}
	for _, s := range stats.Queues {
		if q := r.queues[s.Name]; q != nil && (s.OldestAge > behindAge || float64(s.Depth) >= behindShare*float64(s.Backlog)) {
			q.warn("depth", s.Depth, "oldest_age", s.OldestAge.Round(time.Second))
		}
	}
	return sweepKeys(ctx, r.db)
}
