package store

import (
	"compress/gzip"
	"context"
	"database/sql"
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/riverqueue/river"
	"github.com/riverqueue/river/rivertype"
)

// backupFormat grows with every migration, so that no version restores tables that it does not know.
const backupFormat = 2

// A backup is gzipped JSON lines: a header, then records. Gzip's checksum proves it whole.
type header struct {
	Format    int       `json:"weir_backup"`
	Time      time.Time `json:"time"`
	Revision  int64     `json:"revision"` // of the log, whose newest entries may have been pruned
	LastJobID int64     `json:"last_job_id"`
	Summary   Summary   `json:"summary"`
	// Columns names the values in the rows of each table.
	Columns map[string][]string `json:"columns"`
}

// format1Columns stands in for the header's Columns in the first format, which lacks them.
var format1Columns = map[string][]string{
	"weir_events":   strings.Fields("revision kind name locale context key syntax text author source_hash file_hash time previous tags paths"),
	"weir_messages": strings.Fields("id locale revision ordinal"),
	"weir_tokens":   strings.Fields("name digest role locales created"),
	"weir_job_keys": strings.Fields("digest claimed expires"),
}

// A record is a row of a table, or a job.
type record struct {
	Table string     `json:"table,omitempty"`
	Row   []any      `json:"row,omitempty"`
	Job   *jobRecord `json:"job,omitempty"`
}

type jobRecord struct {
	ID          int64                    `json:"id"`
	Kind        string                   `json:"kind"`
	Queue       string                   `json:"queue"`
	Args        json.RawMessage          `json:"args"`
	State       rivertype.JobState       `json:"state"`
	Attempt     int                      `json:"attempt"`
	MaxAttempts int                      `json:"max_attempts"`
	Errors      []rivertype.AttemptError `json:"errors,omitempty"`
	Created     time.Time                `json:"created"`
	Scheduled   time.Time                `json:"scheduled"`
	Finalized   *time.Time               `json:"finalized,omitempty"`
}

// Backup writes edits, history, tokens, keys, certificates, unfinished jobs and dead letters as they
// were at one moment, in a form that both engines restore. Servers may keep running meanwhile.
func (s *Store) Backup(ctx context.Context, w io.Writer) (Summary, error) {
	zipper := gzip.NewWriter(w)
	out := json.NewEncoder(zipper)
	head := header{Format: backupFormat, Time: time.Now().UTC(), Columns: map[string][]string{}}
	err := s.db.Read(ctx, func(tx *sql.Tx) (err error) {
		if head.Summary, err = s.summarize(ctx, tx); err != nil {
			return err
		}
		var backedUp []table
		if backedUp, head.Summary.Omitted, err = s.tables(ctx, tx); err != nil {
			return err
		}
		for _, t := range backedUp {
			head.Columns[t.name] = t.columns
		}
		if err := tx.QueryRowContext(ctx, `SELECT revision FROM weir_head`).Scan(&head.Revision); err != nil {
			return err
		}
		if err := tx.QueryRowContext(ctx, s.db.Dialect.LastJobID).Scan(&head.LastJobID); err != nil {
			return err
		}
		if err := out.Encode(head); err != nil {
			return err
		}
		for _, t := range backedUp {
			write := func(row []any) error { return out.Encode(record{Table: t.name, Row: row}) }
			if err := t.eachRow(ctx, tx, write, ""); err != nil {
				return err
			}
		}
		return s.backUpJobs(ctx, tx, out)
	})
	// After an error the stream stays unfinished, so that it cannot pass for a whole backup.
	if err == nil {
		err = zipper.Close()
	}
	if err != nil {
		return Summary{}, fmt.Errorf("store: backup: %w", err)
	}
	return head.Summary, nil
}

func (s *Store) backUpJobs(ctx context.Context, tx *sql.Tx, out *json.Encoder) error {
	client, err := river.NewClient(s.db.River, &river.Config{Schema: s.db.JobSchema})
	if err != nil {
		return err
	}
	params := river.NewJobListParams().First(200).Where(`state <> 'completed'`)
	for {
		page, err := client.JobListTx(ctx, tx, params)
		if err != nil || len(page.Jobs) == 0 {
			return err
		}
		for _, j := range page.Jobs {
			job := jobRecord{j.ID, j.Kind, j.Queue, j.EncodedArgs, j.State, j.Attempt, j.MaxAttempts, j.Errors, j.CreatedAt, j.ScheduledAt, j.FinalizedAt}
			if j.State == rivertype.JobStateRunning { // its worker does not come along
				job.State, job.Attempt = rivertype.JobStateAvailable, j.Attempt-1
			}
			if err := out.Encode(record{Job: &job}); err != nil {
				return err
			}
		}
		params = params.After(page.LastCursor)
	}
}
