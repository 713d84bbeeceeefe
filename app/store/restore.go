package store

import (
	"compress/gzip"
	"context"
	"crypto/rand"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/riverqueue/river"
	"github.com/riverqueue/river/riverdriver"

	"github.com/weir/weir/internal/database"
)

// ErrNotEmpty means that a restore would have overwritten data without being told to.
var ErrNotEmpty = errors.New("the database is not empty")

// RestoreOptions adjust [Store.Restore].
type RestoreOptions struct {
	// Replace allows the edits, history, tokens and jobs that the database holds to be deleted.
	Replace bool
}

// Restore makes the database hold what a backup holds, wholly or not at all. It renews the epoch,
// so that nothing cached from before is trusted, and ends all sessions. It leaves the application's
// own tables alone.
func (s *Store) Restore(ctx context.Context, r io.Reader, opts RestoreOptions) (Summary, error) {
	in, head, err := openBackup(r)
	if err == nil {
		err = s.db.Write(ctx, func(tx *sql.Tx) error {
			if err := s.clear(ctx, tx, opts.Replace); err != nil {
				return err
			}
			// Job IDs order webhook deliveries, so new ones must exceed all that the backup has seen.
			if _, err := tx.ExecContext(ctx, s.db.Dialect.SkipJobIDs, head.LastJobID); err != nil {
				return err
			}
			if err := s.restoreRecords(ctx, tx, in); err != nil {
				return err
			}
			_, err := tx.ExecContext(ctx, `UPDATE weir_head SET epoch = $1, revision = (SELECT coalesce(max(revision), 0) FROM weir_events)`, rand.Text())
			return err
		})
	}
	if err != nil {
		return Summary{}, fmt.Errorf("store: nothing was restored: %w", err)
	}
	return head.Summary, nil
}

// IsBackup reports whether r starts as a backup of any version of Weir does.
func IsBackup(r io.Reader) bool {
	_, head, _ := openBackup(r)
	return head.Format > 0
}

func openBackup(r io.Reader) (*json.Decoder, header, error) {
	var head header
	unzipper, err := gzip.NewReader(r)
	if err != nil {
		return nil, head, fmt.Errorf("this is not a Weir backup, which is a gzip file: %w", err)
	}
	in := json.NewDecoder(unzipper)
	in.UseNumber()
	if err := in.Decode(&head); err != nil || head.Format == 0 {
		return nil, head, errors.New("this is not a Weir backup: its header is missing")
	}
	if head.Format > backupFormat {
		return nil, head, fmt.Errorf("the backup was %w", ErrNewer)
	}
	return in, head, nil
}

func (s *Store) clear(ctx context.Context, tx *sql.Tx, replace bool) error {
	if err := database.Exec(ctx, tx, s.db.Dialect.Exclusive); err != nil {
		return err
	}
	held, err := s.summarize(ctx, tx)
	if err != nil {
		return err
	}
	if held.Omitted = nil; !replace && held.History+held.Tokens+held.Jobs > 0 {
		return fmt.Errorf("%w (%s)", ErrNotEmpty, held)
	}
	statements := []string{`DELETE FROM weir_sessions`, `DELETE FROM river_job`}
	for _, t := range backedUp {
		statements = append(statements, "DELETE FROM "+t.name)
	}
	return database.Exec(ctx, tx, statements...)
}

func (s *Store) restoreRecords(ctx context.Context, tx *sql.Tx, in *json.Decoder) error {
	const batch = 1000
	var current table
	var rows [][]any
	for {
		var rec record
		err := in.Decode(&rec)
		ended := errors.Is(err, io.EOF)
		if err != nil && !ended {
			return fmt.Errorf("the backup is damaged or cut short: %w", err)
		}
		if ended || rec.Table != current.name || len(rows) == batch {
			if err := s.db.Bulk(ctx, tx, nil, current.insert(), rows); err != nil || ended {
				return err
			}
			rows = rows[:0]
		}
		if rec.Job != nil {
			err = s.restoreJob(ctx, tx, rec.Job)
		} else {
			current, err = rec.check()
			rows = append(rows, rec.Row)
		}
		if err != nil {
			return err
		}
	}
}

// check returns the table of the record's row, and turns the row's numbers into integers.
func (r record) check() (table, error) {
	at := slices.IndexFunc(backedUp, func(t table) bool { return t.name == r.Table && len(t.columns) == len(r.Row) })
	if at < 0 {
		return table{}, fmt.Errorf("the backup is damaged: unknown record for table %.40q", r.Table)
	}
	for i, value := range r.Row {
		if number, ok := value.(json.Number); ok {
			var err error
			if r.Row[i], err = number.Int64(); err != nil {
				return table{}, fmt.Errorf("the backup is damaged: %w", err)
			}
		}
	}
	return backedUp[at], nil
}

func (s *Store) restoreJob(ctx context.Context, tx *sql.Tx, j *jobRecord) error {
	params := riverdriver.JobInsertFullParams{
		Kind: j.Kind, Queue: j.Queue, EncodedArgs: j.Args, State: j.State, Attempt: j.Attempt, MaxAttempts: j.MaxAttempts,
		CreatedAt: &j.Created, ScheduledAt: &j.Scheduled, FinalizedAt: j.Finalized,
		Priority: river.PriorityDefault, Metadata: []byte("{}"), Tags: []string{},
	}
	for _, failure := range j.Errors {
		encoded, err := json.Marshal(failure)
		if err != nil {
			return err
		}
		params.Errors = append(params.Errors, encoded)
	}
	inserted, err := s.db.River.UnwrapExecutor(tx).JobInsertFull(ctx, &params)
	if err == nil { // River chose an ID above all of the backup's
		_, err = tx.ExecContext(ctx, `UPDATE river_job SET id = $1 WHERE id = $2`, j.ID, inserted.ID)
	}
	return err
}
