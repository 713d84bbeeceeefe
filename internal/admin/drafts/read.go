package drafts

import (
	"context"
	"database/sql"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/weir/weir/i18n"
	"github.com/weir/weir/internal/database"
)

// List returns a locale's drafts, in no order.
func (s *Store) List(ctx context.Context, locale string) ([]Draft, error) {
	return s.query(ctx, `WHERE locale = $1`, locale)
}

// A Filter selects drafts. Zero fields select all.
type Filter struct {
	Locale, Key       string
	Waiting, Returned bool
}

// Outlines returns the names of the drafts that f selects, in no order, and their texts if withText is set.
// That is what a listing needs of all drafts, and is much quicker to read than the whole of them.
func (s *Store) Outlines(ctx context.Context, f Filter, withText bool) (found []i18n.Draft, err error) {
	d := i18n.Draft{Locale: f.Locale}
	selected, fields := `context, key`, []any{&d.Context, &d.Key}
	if f.Locale == "" {
		selected, fields = selected+`, locale`, append(fields, &d.Locale)
	}
	if withText {
		selected, fields = selected+`, text`, append(fields, &d.Text)
	}
	where, args := `true`, []any(nil)
	for _, equal := range [][2]string{{"locale", f.Locale}, {"key", f.Key}} {
		if equal[1] != "" {
			args = append(args, equal[1])
			where += fmt.Sprintf(` AND %s = $%d`, equal[0], len(args))
		}
	}
	if f.Waiting {
		where += ` AND returned_by = ''`
	}
	if f.Returned {
		where += ` AND returned_by <> ''`
	}
	err = database.Each(ctx, s.db.Reader, func(rows *sql.Rows) error {
		err := rows.Scan(fields...)
		found = append(found, d)
		return err
	}, `SELECT `+selected+` FROM weir_drafts WHERE `+where, args...)
	return found, err
}

// A Name identifies a message.
type Name struct{ Locale, Context, Key string }

// draftsPerStatement trades round trips against the time to bind parameters, which in SQLite grows with their square.
const draftsPerStatement = 50

// Find returns the drafts of those of the messages that have one.
func (s *Store) Find(ctx context.Context, names []Name) (map[Name]Draft, error) {
	byName := make(map[Name]Draft, len(names))
	for some := range slices.Chunk(names, draftsPerStatement) {
		marks, ids := make([]string, len(some)), make([]any, len(some))
		for i, n := range some {
			marks[i], ids[i] = "$"+strconv.Itoa(i+1), n.id()
		}
		found, err := s.query(ctx, `WHERE id IN (`+strings.Join(marks, ",")+`)`, ids...)
		if err != nil {
			return nil, err
		}
		for _, d := range found {
			byName[d.name()] = d
		}
	}
	return byName, nil
}

// Get returns a message's draft, whose Version is 0 if there is none.
func (s *Store) Get(ctx context.Context, locale, context, key string) (Draft, error) {
	name := Name{locale, context, key}
	found, err := s.Find(ctx, []Name{name})
	return found[name], err
}

func (s *Store) query(ctx context.Context, clause string, args ...any) (found []Draft, err error) {
	err = database.Each(ctx, s.db.Reader, func(rows *sql.Rows) error {
		var d Draft
		err := rows.Scan(&d.Locale, &d.Context, &d.Key, &d.Text, &d.Base, &d.SourceHash, &d.Author, &d.Machine, &d.Version, &d.ReturnedBy, &d.Comment)
		found = append(found, d)
		return err
	}, `SELECT `+columns+` FROM weir_drafts `+clause, args...)
	return found, err
}

// Count is how many of a locale's drafts wait for review, and how many were returned.
type Count struct {
	Waiting  int `json:"draft"`
	Returned int `json:"returned"`
}

// Counts returns the counts by locale.
func (s *Store) Counts(ctx context.Context) (map[string]Count, error) {
	counts := map[string]Count{}
	err := database.Each(ctx, s.db.Reader, func(rows *sql.Rows) error {
		var locale string
		var all, returned int
		err := rows.Scan(&locale, &all, &returned)
		counts[locale] = Count{all - returned, returned}
		return err
	}, `SELECT locale, count(*), count(nullif(returned_by, '')) FROM weir_drafts GROUP BY locale`)
	return counts, err
}
