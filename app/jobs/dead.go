package jobs

import (
	"cmp"
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/riverqueue/river"
	"github.com/riverqueue/river/rivertype"

	"github.com/weir/weir/internal/database"
)

// ErrNotFound means that no dead letter has that ID.
var ErrNotFound = errors.New("jobs: no such dead letter")

// A DeadLetter is a job that has failed for good. It stays until it is retried or dropped.
type DeadLetter struct {
	ID       int64           `json:"id"`
	Name     string          `json:"name"`
	Queue    string          `json:"queue"`
	Args     json.RawMessage `json:"args"`
	Attempts int             `json:"attempts"`
	Error    string          `json:"error"` // of the last attempt
	Created  time.Time       `json:"created"`
	Died     time.Time       `json:"died"`
}

// DeadLetters returns those with an ID above after, in order. The slice is never nil.
// The limit is 100 if zero, and at most 1,000.
func (r *Runner) DeadLetters(ctx context.Context, after int64, limit int) ([]DeadLetter, error) {
	params := river.NewJobListParams().First(min(cmp.Or(max(limit, 0), 100), 1000)).
		States(rivertype.JobStateCancelled, rivertype.JobStateDiscarded).Where("id > @after", river.NamedArgs{"after": after})
	letters := []DeadLetter{}
	err := r.db.Read(ctx, func(tx *sql.Tx) error {
		page, err := r.client.JobListTx(ctx, tx, params)
		if err != nil {
			return err
		}
		for _, job := range page.Jobs {
			letters = append(letters, deadLetter(job))
		}
		return nil
	})
	if err != nil {
		return nil, fmt.Errorf("jobs: list dead letters: %w", err)
	}
	return letters, nil
}

func deadLetter(job *rivertype.JobRow) DeadLetter {
	letter := DeadLetter{ID: job.ID, Name: job.Kind, Queue: job.Queue, Args: job.EncodedArgs, Attempts: job.Attempt, Created: job.CreatedAt, Died: *job.FinalizedAt}
	var e envelope
	if json.Unmarshal(job.EncodedArgs, &e) == nil && e.Args != "" {
		letter.Args = json.RawMessage(e.Args)
	}
	if n := len(job.Errors); n > 0 {
		letter.Error = strings.TrimPrefix(job.Errors[n-1].Error, "JobCancelError: ")
	}
	return letter
}

// Retry puts a dead letter back in its queue, with all its attempts anew.
func (r *Runner) Retry(ctx context.Context, id int64) error {
	return r.db.Write(ctx, func(tx *sql.Tx) error {
		err := database.ExecOne(ctx, tx, ErrNotFound, `UPDATE `+r.db.Jobs()+` SET attempt = 0 WHERE id = $1 AND state IN `+deadStates, id)
		if err == nil {
			_, err = r.client.JobRetryTx(ctx, tx, id)
		}
		return err
	})
}

// Drop deletes a dead letter.
func (r *Runner) Drop(ctx context.Context, id int64) error {
	return r.db.Write(ctx, func(tx *sql.Tx) error {
		return database.ExecOne(ctx, tx, ErrNotFound, `DELETE FROM `+r.db.Jobs()+` WHERE id = $1 AND state IN `+deadStates, id)
	})
}
