package store

import (
	"context"
	"database/sql"
	"fmt"
	"slices"
	"strings"

	"github.com/weir/weir/internal/database"
)

// A table is one of Weir's own, all of whose columns are text or integers.
type table struct {
	name    string
	columns []string
}

var (
	eventsTable = table{"weir_events", []string{"revision", "kind", "name", "locale", "context", "key",
		"syntax", "text", "author", "source_hash", "file_hash", "time", "previous", "tags", "paths"}}
	messagesTable = table{"weir_messages", []string{"id", "locale", "revision", "ordinal"}}

	// notBackedUp are the only weir_ tables that a backup leaves out. After a restore, people sign in to the admin listener again.
	notBackedUp = []string{"weir_head", "weir_migrations", "weir_sessions"}
	// incidental tables fill up by a server's merely running, or outlast a restore, so their rows do not stop one.
	incidental = []string{"weir_provenance", "weir_source_texts", "weir_import_previews", "weir_secrets", "weir_certificates", "weir_schedules", "weir_job_keys", "weir_ended_sessions", "weir_revoked_tokens"}
)

// insert returns a statement for Bulk.
func (t table) insert() string {
	return "INSERT INTO " + t.name + " (" + strings.Join(t.columns, ", ") + ") VALUES %s"
}

// eachRow passes on the rows that a WHERE clause selects, or with "" all of them.
func (t table) eachRow(ctx context.Context, tx *sql.Tx, use func(row []any) error, where string, args ...any) error {
	targets := make([]any, len(t.columns))
	return database.Each(ctx, tx, func(rows *sql.Rows) error {
		row := make([]any, len(t.columns))
		for i := range row {
			targets[i] = &row[i]
		}
		if err := rows.Scan(targets...); err != nil {
			return err
		}
		return use(row)
	}, "SELECT "+strings.Join(t.columns, ", ")+" FROM "+t.name+" "+where, args...)
}

// tables returns the tables that a backup holds, as the schema has them, and the names of the application's own.
func (s *Store) tables(ctx context.Context, tx *sql.Tx) (backedUp []table, others []string, err error) {
	names, err := database.Column[string](ctx, tx, s.db.Dialect.Tables)
	if err != nil {
		return nil, nil, err
	}
	for _, name := range names {
		switch {
		case strings.HasPrefix(name, "river_") || slices.Contains(notBackedUp, name):
		case strings.HasPrefix(name, "weir_"):
			columns, err := database.Column[string](ctx, tx, s.db.Dialect.Columns, name)
			if err != nil {
				return nil, nil, err
			}
			backedUp = append(backedUp, table{name, columns})
		default:
			others = append(others, name)
		}
	}
	return backedUp, others, nil
}

// Summary says what a backup holds.
type Summary struct {
	Edits   int `json:"edits"`
	History int `json:"history"`
	Tokens  int `json:"tokens"`
	Jobs    int `json:"jobs"` // waiting, running and dead
	// Omitted names the application's own tables, which a backup does not hold.
	Omitted []string `json:"omitted,omitempty"`
}

func (s Summary) String() string {
	text := fmt.Sprintf("edits: %d, history entries: %d, tokens: %d, jobs: %d", s.Edits, s.History, s.Tokens, s.Jobs)
	if len(s.Omitted) > 0 {
		text += " (not included, as they are not Weir's: the tables " + strings.Join(s.Omitted, ", ") + ")"
	}
	return text
}

func (s *Store) summarize(ctx context.Context, tx *sql.Tx) (sum Summary, err error) {
	err = tx.QueryRowContext(ctx, `SELECT
		(SELECT count(*) FROM weir_messages WHERE revision > 0), (SELECT count(*) FROM weir_events),
		(SELECT count(*) FROM weir_tokens), (SELECT count(*) FROM `+s.db.Jobs()+` WHERE state <> 'completed')`,
	).Scan(&sum.Edits, &sum.History, &sum.Tokens, &sum.Jobs)
	return sum, err
}
