package i18n_test

import (
	"context"
	"fmt"
	"sync/atomic"
	"testing"

	"github.com/weir/weir/app/store"
	"github.com/weir/weir/i18n"
)

func newStore(t testing.TB) *store.Store {
	t.Helper()
	s, err := store.Open(t.Context(), store.Config{Dir: t.TempDir()})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = s.Close() })
	return s
}

// A database is one server's view of a store, which a test can watch, break and swap.
type database struct {
	store         atomic.Pointer[store.Store]
	down, logDown atomic.Bool
	snapshots     atomic.Int64
	logReads      atomic.Int64
	logRefusals   atomic.Int64
	afterSnapshot func(locale string)
	beforeCommit  func()
	afterCommit   func()
}

func watch(s *store.Store) *database {
	d := &database{afterSnapshot: func(string) {}, beforeCommit: func() {}, afterCommit: func() {}}
	d.store.Store(s)
	return d
}

func (d *database) Head(ctx context.Context) (i18n.Position, error) {
	if d.down.Load() {
		return i18n.Position{}, errDown
	}
	return d.store.Load().Head(ctx)
}

func (d *database) Snapshot(ctx context.Context, locale string) (i18n.Snapshot, error) {
	if d.down.Load() {
		return i18n.Snapshot{}, errDown
	}
	d.snapshots.Add(1)
	defer d.afterSnapshot(locale)
	return d.store.Load().Snapshot(ctx, locale)
}

func (d *database) Events(ctx context.Context, q i18n.EventQuery) ([]i18n.Event, error) {
	if d.down.Load() || d.logDown.Load() {
		d.logRefusals.Add(1)
		return nil, errDown
	}
	d.logReads.Add(1)
	return d.store.Load().Events(ctx, q)
}

func (d *database) Commit(ctx context.Context, changes []i18n.Change) ([]i18n.Event, error) {
	if d.down.Load() {
		return nil, errDown
	}
	d.beforeCommit()
	defer d.afterCommit()
	return d.store.Load().Commit(ctx, changes)
}

func save(t testing.TB, c *i18n.Catalog, locale, key, text string) i18n.Entry {
	t.Helper()
	entry, _, err := c.Save(t.Context(), i18n.Draft{Locale: locale, Key: key, Text: text, Author: "editor"})
	is(t, "Save "+text, err, nil)
	return entry
}

func statuses(t testing.TB, c *i18n.Catalog, locale, key string) string {
	t.Helper()
	entry, err := c.Entry(t.Context(), locale, "", key)
	is(t, "Entry "+key, err, nil)
	return fmt.Sprint(entry.Statuses)
}
