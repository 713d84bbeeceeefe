package store

import (
	"context"
	"database/sql"
	"fmt"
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

	// backedUp leaves out the sessions: after a restore, people sign in again.
	backedUp = []table{
		eventsTable, messagesTable,
		{"weir_tokens", []string{"name", "digest", "role", "locales", "created"}},
		{"weir_job_keys", []string{"digest", "claimed", "expires"}},
	}
)

// insert returns a statement for Bulk.
func (t table) insert() string {
	return "INSERT INTO " + t.name + " (" + strings.Join(t.columns, ", ") + ") VALUES %s"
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

func (s *Store) summarize(ctx context.Context, tx *sql.Tx) (Summary, error) {
	var sum Summary
	tables, err := database.Column[string](ctx, tx, s.db.Dialect.Tables)
	if err != nil {
		return sum, err
	}
	for _, name := range tables {
		if !strings.HasPrefix(name, "weir_") && !strings.HasPrefix(name, "river_") {
			sum.Omitted = append(sum.Omitted, name)
		}
	}
	err = tx.QueryRowContext(ctx, `SELECT
		(SELECT count(*) FROM weir_messages WHERE revision > 0), (SELECT count(*) FROM weir_events),
		(SELECT count(*) FROM weir_tokens), (SELECT count(*) FROM river_job WHERE state <> 'completed')`,
	).Scan(&sum.Edits, &sum.History, &sum.Tokens, &sum.Jobs)
	return sum, err
}
