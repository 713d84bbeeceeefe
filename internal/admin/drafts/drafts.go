package drafts

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/weir/weir/i18n"
	"github.com/weir/weir/internal/database"
)

// ErrStale means that a draft changed after the version that the caller had seen.
var ErrStale = errors.New("the draft was changed by someone else")

// A Draft is a proposed text for one message, in ICU syntax.
type Draft struct {
	Locale, Context, Key string
	Text                 string
	// Base and SourceHash are the message's version and source when the text was written.
	Base       int64
	SourceHash string
	// Author wrote the text or, if Machine is set, asked the machine for it.
	Author  string
	Machine bool
	// Version is the time of the last change, in microseconds since 1970.
	Version int64
	// ReturnedBy is the reviewer who sent the draft back, with Comment. It is empty while the draft waits.
	ReturnedBy, Comment string
}

// For returns a draft of text for a message as it stands now.
func For(entry i18n.Entry, text, author string) Draft {
	return Draft{Locale: entry.Locale, Context: entry.Context, Key: entry.Key, Text: text, Base: entry.Version, SourceHash: entry.SourceHash, Author: author}
}

// Edit returns the edit that publishes the draft, unless its message has changed since it was written.
func (d Draft) Edit() i18n.Draft {
	edit := i18n.Draft{Locale: d.Locale, Context: d.Context, Key: d.Key, Text: d.Text, Author: d.Author, IfVersion: &d.Base, SourceHash: d.SourceHash}
	if d.Machine {
		edit.Author = "machine, for " + d.Author
	}
	return edit
}

func (d Draft) name() Name { return Name{d.Locale, d.Context, d.Key} }

func (n Name) id() string { return database.Digest(n.Locale, n.Context, n.Key) }

const (
	columns = `locale, context, key, text, base, source, author, machine, version, returned_by, comment`
	upsert  = `INSERT INTO weir_drafts (id, ` + columns + `) VALUES %s ON CONFLICT (id) DO UPDATE SET
		text = excluded.text, base = excluded.base, source = excluded.source, author = excluded.author, machine = excluded.machine,
		returned_by = '', comment = '',
		version = CASE WHEN excluded.version > weir_drafts.version THEN excluded.version ELSE weir_drafts.version + 1 END`
)

// row is the values for upsert.
func (d Draft) row() []any {
	return []any{d.name().id(), d.Locale, d.Context, d.Key, d.Text, d.Base, d.SourceHash, d.Author, database.Flag(d.Machine), time.Now().UnixMicro(), "", ""}
}

// A Store is a site's drafts. It is safe for concurrent use.
type Store struct{ db *database.DB }

// New returns the store in db.
func New(db *database.DB) *Store { return &Store{db} }

// Put makes d its message's draft, waiting for review. Unless ifVersion is nil, a draft that is there
// must have that version, or Put fails with [ErrStale]. Putting what is there already changes nothing.
func (s *Store) Put(ctx context.Context, d Draft, ifVersion *int64) error {
	const same = `weir_drafts.text = excluded.text AND weir_drafts.base = excluded.base AND weir_drafts.source = excluded.source AND weir_drafts.returned_by = ''`
	statement := upsert + ` WHERE NOT (` + same + `)`
	if ifVersion != nil {
		statement += fmt.Sprintf(` AND weir_drafts.version = %d`, *ifVersion)
	}
	return s.db.Write(ctx, func(tx *sql.Tx) error {
		if err := s.db.Bulk(ctx, tx, nil, statement, [][]any{d.row()}); err != nil {
			return err
		}
		// Whether or not that wrote, it locked the row, which now tells.
		var stands bool
		err := tx.QueryRowContext(ctx, `SELECT text = $2 AND returned_by = '' FROM weir_drafts WHERE id = $1`, d.name().id(), d.Text).Scan(&stands)
		if err == nil && !stands {
			return ErrStale
		}
		return err
	})
}

// PutAll stores drafts of different messages, all or none, in place of any that are there.
func (s *Store) PutAll(ctx context.Context, drafts []Draft) error {
	rows := make([][]any, len(drafts))
	for i, d := range drafts {
		rows[i] = d.row()
	}
	return s.db.Write(ctx, func(tx *sql.Tx) error { return s.db.Bulk(ctx, tx, nil, upsert, rows) })
}

// Delete removes those of the drafts that still have their version.
func (s *Store) Delete(ctx context.Context, drafts ...Draft) error {
	return s.change(ctx, drafts, `DELETE FROM weir_drafts`)
}

// Return sends back those of the drafts that still have their version.
func (s *Store) Return(ctx context.Context, drafts []Draft, reviewer, comment string) error {
	return s.change(ctx, drafts, `UPDATE weir_drafts SET returned_by = $1, comment = $2, version = version + 1`, reviewer, comment)
}

// change runs a statement on those of the drafts that still have their version, on all or none.
func (s *Store) change(ctx context.Context, drafts []Draft, statement string, shared ...any) error {
	return s.db.Write(ctx, func(tx *sql.Tx) error {
		for some := range slices.Chunk(drafts, draftsPerStatement) {
			conditions, args := make([]string, len(some)), slices.Clone(shared)
			for i, d := range some {
				args = append(args, d.name().id(), d.Version)
				conditions[i] = fmt.Sprintf(`id = $%d AND version = $%d`, len(args)-1, len(args))
			}
			if _, err := tx.ExecContext(ctx, statement+` WHERE `+strings.Join(conditions, ` OR `), args...); err != nil {
				return err
			}
		}
		return nil
	})
}
