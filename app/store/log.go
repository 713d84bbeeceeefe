package store

import (
	"context"
	"database/sql"
	"fmt"
	"strings"

	"github.com/weir/weir/i18n"
	"github.com/weir/weir/internal/database"
)

var _ i18n.Store = (*Store)(nil)

const selectHead = `SELECT epoch, revision FROM weir_head`

// editColumns selects the edit of the event called alias, in the order of editFields.
// Where an outer join found no event, the edit's revision is 0.
func editColumns(alias string) string {
	return strings.ReplaceAll(`coalesce(@.locale, ''), coalesce(@.context, ''), coalesce(@.key, ''), coalesce(@.syntax, ''),
		coalesce(@.text, ''), coalesce(@.author, ''), coalesce(@.source_hash, ''), coalesce(@.file_hash, ''),
		coalesce(@.revision, 0), @.time`, "@", alias)
}

func editFields(e *i18n.Edit) []any {
	return []any{&e.Locale, &e.Context, &e.Key, &e.Syntax, &e.Text, &e.Author, &e.SourceHash, &e.FileHash, &e.Revision, database.ScanTime(&e.Time)}
}

// Head returns the position of the latest event.
func (s *Store) Head(ctx context.Context) (head i18n.Position, err error) {
	err = s.db.Reader.QueryRowContext(ctx, selectHead).Scan(&head.Epoch, &head.Revision)
	return head, err
}

// Snapshot returns a locale's edits, oldest first, and the head, read in one consistent view.
func (s *Store) Snapshot(ctx context.Context, locale string) (snapshot i18n.Snapshot, err error) {
	err = s.db.Read(ctx, func(tx *sql.Tx) error {
		if err := tx.QueryRowContext(ctx, selectHead).Scan(&snapshot.Epoch, &snapshot.Revision); err != nil {
			return err
		}
		return database.Each(ctx, tx, func(rows *sql.Rows) error {
			snapshot.Edits = append(snapshot.Edits, i18n.Edit{})
			return rows.Scan(editFields(&snapshot.Edits[len(snapshot.Edits)-1])...)
		}, `SELECT `+editColumns("e")+` FROM weir_messages m JOIN weir_events e ON e.revision = m.revision
			WHERE m.locale = $1 ORDER BY m.revision`, locale)
	})
	return snapshot, err
}

// Events returns the part of the log that q selects.
func (s *Store) Events(ctx context.Context, q i18n.EventQuery) ([]i18n.Event, error) {
	if !database.Storable(q.Locale) {
		return nil, nil
	}
	var events []i18n.Event
	query, args := selectEvents(q)
	err := database.Each(ctx, s.db.Reader, func(rows *sql.Rows) error {
		var e i18n.Event
		var previous i18n.Edit
		fields := append(editFields(&e.Edit), editFields(&previous)...)
		err := rows.Scan(append(fields, &e.Kind, database.ScanList(&e.Tags), database.ScanList(&e.Paths))...)
		if previous.Revision != 0 {
			e.Previous = &previous
		}
		events = append(events, e)
		return err
	}, query, args...)
	return events, err
}

func selectEvents(q i18n.EventQuery) (query string, args []any) {
	query = `SELECT ` + editColumns("e") + `, ` + editColumns("p") + `, e.kind, e.tags, e.paths
		FROM weir_events e LEFT JOIN weir_events p ON p.revision = e.previous`
	add := func(wanted bool, clause string, arg any) {
		if wanted {
			args = append(args, arg)
			query += fmt.Sprintf(" %s $%d", clause, len(args))
		}
	}
	add(true, "WHERE e.revision >", q.After)
	add(q.Before > 0, "AND e.revision <", q.Before)
	add(q.Locale != "", "AND e.locale =", q.Locale)
	add(q.Key != "", "AND e.name =", database.Digest(q.Context, q.Key))
	if q.EditsOnly {
		query += fmt.Sprintf(" AND e.kind IN ('%s', '%s')", i18n.Saved, i18n.Reverted)
	}
	query += " ORDER BY e.revision"
	if q.Newest {
		query += " DESC"
	}
	add(q.Limit > 0, "LIMIT", int64(q.Limit))
	return query, args
}
