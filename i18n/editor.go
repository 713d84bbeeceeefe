package i18n

import (
	"context"
	"errors"
	"fmt"
)

// ErrReadOnly means that the catalog has no [Store] to keep edits in.
var ErrReadOnly = errors.New("i18n: the catalog has no store for edits")

// An Editor lists, checks and changes the messages of a [Catalog], and exchanges them with translators.
// Unlike a page, it first reads the log, so that it sees every edit that any server has acknowledged.
type Editor struct {
	catalog *Catalog
	store   Store    // nil if the messages can only be listed
	origins *origins // nil if the store cannot remember them
}

// ReadOnly reports whether changes fail with [ErrReadOnly].
func (ed *Editor) ReadOnly() bool { return ed.store == nil }

// begin catches up, so that an edit is checked against the latest source message.
func (ed *Editor) begin(ctx context.Context) error {
	if ed.store == nil {
		return ErrReadOnly
	}
	return ed.catalog.log.CatchUp(ctx)
}

// catchUp is begin for reading, which goes on while the store is down.
func (ed *Editor) catchUp(ctx context.Context) {
	if !ed.catalog.log.ReadsFail() {
		_ = ed.catalog.log.CatchUp(ctx)
	}
}

// latestTables returns the tables of a locale, or of all if it is empty. While the store is down they are the last good ones.
func (ed *Editor) latestTables(ctx context.Context, locale string) (tables []*Table, err error) {
	c := ed.catalog
	ed.catchUp(ctx)
	current := c.current.Load()
	locales := current.files.editable.names
	if locale != "" {
		if locale, err = c.editable(locale); err != nil {
			return nil, err
		}
		locales = []string{locale}
	}
	for _, locale := range locales {
		t, err := current.loadedTable(ctx, locale)
		if err != nil {
			return nil, err
		}
		tables = append(tables, t)
	}
	return ed.withOrigins(ctx, tables...), nil
}

func (ed *Editor) latestTable(ctx context.Context, locale string) (*Table, error) {
	if locale == "" {
		return nil, fmt.Errorf("%w: none was given", ErrUnknownLocale)
	}
	tables, err := ed.latestTables(ctx, locale)
	if err != nil {
		return nil, err
	}
	return tables[0], nil
}
