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
	"strings"
	"time"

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
// so that nothing cached from before is trusted, and ends the admin listener's sessions. It leaves the application's
// own tables alone, and undoes no revocation of a token, no visitor's sign-out and no rotation of the sessions' key.
func (s *Store) Restore(ctx context.Context, r io.Reader, opts RestoreOptions) (Summary, error) {
	in, head, err := openBackup(r)
	if err == nil {
		err = s.db.Write(ctx, func(tx *sql.Tx) error {
			tables, _, err := s.tables(ctx, tx)
			if err != nil {
				return err
			}
			if err := head.checkColumns(tables); err != nil {
				return err
			}
			revoked, err := s.clear(ctx, tx, tables, opts.Replace, head.Time)
			if err != nil {
				return err
			}
			// Job IDs order webhook deliveries, so new ones must exceed all that the backup has seen.
			if _, err := tx.ExecContext(ctx, s.db.Dialect.SkipJobIDs, head.LastJobID); err != nil {
				return err
			}
			if err := s.restoreRecords(ctx, tx, in, head); err != nil {
				return err
			}
			if err := s.revokeAgain(ctx, tx, revoked); err != nil {
				return err
			}
			_, err = tx.ExecContext(ctx, `UPDATE weir_head SET epoch = $1,
				revision = coalesce((SELECT max(revision) FROM weir_events WHERE revision > $2), $2)`, rand.Text(), head.Revision)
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
		return nil, head, fmt.Errorf("the backup was %w", database.ErrNewer)
	}
	if head.Format == 1 {
		head.Columns = format1Columns
	}
	return in, head, nil
}

// checkColumns keeps names that the schema lacks out of statements.
func (h header) checkColumns(tables []table) error {
	for name, columns := range h.Columns {
		at := slices.IndexFunc(tables, func(t table) bool { return t.name == name })
		if at < 0 || slices.ContainsFunc(columns, func(c string) bool { return !slices.Contains(tables[at].columns, c) }) {
			return fmt.Errorf("the backup is damaged: unknown table or column in %.40q", name)
		}
	}
	return nil
}

// clear empties the tables, and returns what they held that a backup of the given time must not undo.
func (s *Store) clear(ctx context.Context, tx *sql.Tx, tables []table, replace bool, backedUp time.Time) (revoked revocations, err error) {
	names := []string{s.db.Jobs(), "weir_sessions"}
	for _, t := range tables {
		names = append(names, t.name)
	}
	if lock := s.db.Dialect.Exclusive; lock != "" { // the head comes first, as it does in a commit
		err = database.Exec(ctx, tx, fmt.Sprintf(lock, "weir_head, "+strings.Join(names, ", ")))
	}
	if err == nil && !replace {
		err = s.requireEmpty(ctx, tx, tables)
	}
	if err == nil {
		revoked, err = readRevocations(ctx, tx, backedUp)
	}
	for i := 0; err == nil && i < len(names); i++ {
		err = database.Exec(ctx, tx, "DELETE FROM "+names[i])
	}
	return revoked, err
}

func (s *Store) requireEmpty(ctx context.Context, tx *sql.Tx, tables []table) error {
	held, err := s.summarize(ctx, tx)
	if err != nil {
		return err
	}
	if held.History+held.Tokens+held.Jobs > 0 {
		return fmt.Errorf("%w (%s)", ErrNotEmpty, held)
	}
	for _, t := range tables {
		rows, err := database.Column[int](ctx, tx, "SELECT 1 FROM "+t.name+" LIMIT 1")
		if err != nil {
			return err
		}
		if len(rows) > 0 && !slices.Contains(incidental, t.name) {
			return fmt.Errorf("%w (%s has rows)", ErrNotEmpty, t.name)
		}
	}
	return nil
}

func (s *Store) restoreRecords(ctx context.Context, tx *sql.Tx, in *json.Decoder, head header) error {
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
			current, err = rec.check(head)
			rows = append(rows, rec.Row)
		}
		if err != nil {
			return err
		}
	}
}

// check returns the table of the record's row, and turns the row's numbers into integers.
func (r record) check(head header) (table, error) {
	columns := head.Columns[r.Table]
	if len(columns) == 0 || len(columns) != len(r.Row) {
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
	return table{r.Table, columns}, nil
}

func (s *Store) restoreJob(ctx context.Context, tx *sql.Tx, j *jobRecord) error {
	params := riverdriver.JobInsertFullParams{
		Kind: j.Kind, Queue: j.Queue, EncodedArgs: j.Args, State: j.State, Attempt: j.Attempt, MaxAttempts: j.MaxAttempts,
		CreatedAt: &j.Created, ScheduledAt: &j.Scheduled, FinalizedAt: j.Finalized,
		Priority: river.PriorityDefault, Metadata: []byte("{}"), Tags: []string{}, Schema: s.db.JobSchema,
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
		_, err = tx.ExecContext(ctx, `UPDATE `+s.db.Jobs()+` SET id = $1 WHERE id = $2`, j.ID, inserted.ID)
	}
	return err
}
