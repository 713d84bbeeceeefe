package main

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/weir/weir/app"
	"github.com/weir/weir/app/jobs"
	"github.com/weir/weir/app/store"
)

type jobsCmd struct {
	List  jobsListCmd  `cmd:"" default:"withargs" help:"List the queues, and the jobs that failed for good."`
	Retry jobsRetryCmd `cmd:"" help:"Put dead letters back in their queues."`
	Drop  jobsDropCmd  `cmd:"" help:"Delete dead letters."`
	siteData
}

// withRunner opens the queues without working them: the site's servers do that.
func (c *jobsCmd) withRunner(ctx context.Context, con *console, use func(*jobs.Runner) error) error {
	return c.withStore(ctx, con, func(db *store.Store, config app.Config) error {
		runner, err := jobs.New(jobs.Config{Store: db, Logger: config.Logger})
		if err != nil {
			return err
		}
		return use(runner)
	})
}

// settle does act to each dead letter, and goes on past those that fail.
func (c *jobsCmd) settle(ctx context.Context, con *console, ids []int64, done string, act func(*jobs.Runner, context.Context, int64) error) error {
	return c.withRunner(ctx, con, func(runner *jobs.Runner) error {
		var failures []error
		for _, id := range ids {
			if err := act(runner, ctx, id); err != nil {
				failures = append(failures, fmt.Errorf("job %d: %w", id, err))
			} else {
				fmt.Fprintf(con.out, "%s job %d.\n", done, id)
			}
		}
		return errors.Join(failures...)
	})
}

type jobsListCmd struct {
	After int64 `placeholder:"ID" help:"List the dead letters after this one."`
	Limit int   `default:"100" help:"The most dead letters to list."`
	JSON  bool  `name:"json" help:"Print JSON, with each job's arguments."`
}

func (c *jobsListCmd) Run(ctx context.Context, con *console, site *jobsCmd) error {
	return site.withRunner(ctx, con, func(runner *jobs.Runner) error {
		stats, err := runner.Stats(ctx)
		if err != nil {
			return err
		}
		dead, err := runner.DeadLetters(ctx, c.After, c.Limit)
		if err != nil {
			return err
		}
		return c.print(con, stats.Queues, dead)
	})
}

// A queueState is what the database knows of a queue; its workers and rates belong to each server.
type queueState struct {
	Name      string        `json:"name"`
	Depth     int           `json:"depth"`
	Dead      int           `json:"dead"`
	OldestAge time.Duration `json:"oldest_age_ns"`
}

func (c *jobsListCmd) print(con *console, stats []jobs.QueueStats, dead []jobs.DeadLetter) error {
	queues, rows := []queueState{}, [][]any{{"QUEUE", "WAITING", "OLDEST", "DEAD"}}
	for _, q := range stats {
		queues = append(queues, queueState{q.Name, q.Depth, q.Dead, q.OldestAge})
		rows = append(rows, []any{q.Name, q.Depth, q.OldestAge.Round(time.Second), q.Dead})
	}
	if c.JSON {
		return con.printJSON(map[string]any{"queues": queues, "dead_letters": dead})
	}
	if len(dead) > 0 {
		rows = append(rows, nil, []any{"ID", "JOB", "QUEUE", "ATTEMPTS", "DIED", "ERROR"})
	}
	for _, job := range dead {
		rows = append(rows, []any{job.ID, job.Name, job.Queue, job.Attempts, job.Died.Local().Format(time.DateTime), job.Error})
	}
	return con.printTable(rows)
}

type jobsRetryCmd struct {
	IDs []int64 `arg:"" name:"id" help:"The dead letters' IDs."`
}

func (c *jobsRetryCmd) Run(ctx context.Context, con *console, site *jobsCmd) error {
	return site.settle(ctx, con, c.IDs, "Queued", (*jobs.Runner).Retry)
}

type jobsDropCmd jobsRetryCmd

func (c *jobsDropCmd) Run(ctx context.Context, con *console, site *jobsCmd) error {
	return site.settle(ctx, con, c.IDs, "Dropped", (*jobs.Runner).Drop)
}
