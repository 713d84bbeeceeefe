package i18n

import (
	"context"
	"fmt"
	"strings"
)

// A Query selects messages. Zero fields select everything.
type Query struct {
	Locale       string
	Context, Key string // exact
	Search       string // part of the key, context, text or source, in any case
	Status       Status
	Offset       int
	Limit        int // default 100, at most 1,000
}

// A Listing is one page of a query's result, in the order of the default locale's file.
type Listing struct {
	Entries []Entry `json:"messages"`
	Total   int     `json:"total"`
}

// Coverage counts a locale's messages by status. Translated are those that are not missing.
type Coverage struct {
	Locale     string `json:"locale"`
	Total      int    `json:"total"`
	Translated int    `json:"translated"`
	Missing    int    `json:"missing"`
	Edited     int    `json:"edited"`
	Outdated   int    `json:"outdated"`
	Invalid    int    `json:"invalid"`
	Merged     int    `json:"merged"`
	Conflict   int    `json:"conflict"`
}

func pageSize(limit int) int {
	if limit <= 0 {
		return 100
	}
	return min(limit, 1000)
}

// latestTables returns the tables of a locale, or of all if it is empty, with any edit that
// another server has acknowledged. While the store is down they are the last good ones.
func (c *Catalog) latestTables(ctx context.Context, locale string) (tables []*Table, err error) {
	locales := c.Locales()
	if locale != "" {
		if locale, err = c.offered(locale); err != nil {
			return nil, err
		}
		locales = []string{locale}
	}
	if !c.sourceDown.Load() {
		_ = c.catchUp(ctx)
	}
	for _, locale := range locales {
		t, err := c.loadedTable(ctx, locale)
		if err != nil {
			return nil, err
		}
		tables = append(tables, t)
	}
	return tables, nil
}

func (c *Catalog) latestTable(ctx context.Context, locale string) (*Table, error) {
	if locale == "" {
		return nil, fmt.Errorf("%w: none was given", ErrUnknownLocale)
	}
	tables, err := c.latestTables(ctx, locale)
	if err != nil {
		return nil, err
	}
	return tables[0], nil
}

// Entry returns the state of one message.
func (c *Catalog) Entry(ctx context.Context, locale, context, key string) (Entry, error) {
	t, err := c.latestTable(ctx, locale)
	if err != nil {
		return Entry{}, err
	}
	n := t.canonical(name{context, key})
	id := t.index.id(n)
	if !t.knows(id) {
		return Entry{}, fmt.Errorf("%w %q", ErrUnknownKey, clip(key))
	}
	return t.entry(id, n), nil
}

// knows is wider than listed: asked for by key, an inherited or built-in message is found too.
func (t *Table) knows(id int) bool { return t.listed(id) || firstMessage(t.layers, id) != nil }

// List returns a page of messages.
func (c *Catalog) List(ctx context.Context, q Query) (Listing, error) {
	tables, err := c.latestTables(ctx, q.Locale)
	if err != nil {
		return Listing{}, err
	}
	q.Search, q.Limit = strings.ToLower(q.Search), pageSize(q.Limit)
	listing := Listing{Entries: []Entry{}}
	for _, t := range tables {
		for id, n := range t.index.names {
			if !t.matches(id, n, &q) {
				continue
			}
			if listing.Total++; listing.Total > q.Offset && len(listing.Entries) < q.Limit {
				listing.Entries = append(listing.Entries, t.entry(id, n))
			}
		}
	}
	return listing, nil
}

func (t *Table) matches(id int, n name, q *Query) bool {
	switch {
	case q.Key == "" && !t.listed(id),
		q.Key != "" && (n.key != q.Key || !t.knows(id)),
		q.Context != "" && n.context != q.Context,
		q.Status != "" && !t.is(id, q.Status):
		return false
	}
	has := func(s string) bool { return strings.Contains(strings.ToLower(s), q.Search) }
	return q.Search == "" || has(n.key) || has(n.context) || has(t.ownText(id)) || has(text(t.sourceMessage(id)))
}

// tableCoverage remembers a count until its table is replaced.
type tableCoverage struct {
	table *Table
	Coverage
}

// Coverage returns the counts of every locale, of the last good tables if edits cannot be read.
func (c *Catalog) Coverage(ctx context.Context) []Coverage {
	_, _ = c.latestTables(ctx, "")
	var all []Coverage
	for _, slot := range c.lineup.Load().slots {
		t, known := slot.table.Load(), slot.coverage.Load()
		if known == nil || known.table != t {
			known = &tableCoverage{t, t.coverage()}
			slot.coverage.Store(known)
		}
		all = append(all, known.Coverage)
	}
	return all
}

func (t *Table) coverage() Coverage {
	c := Coverage{Locale: t.locale}
	counters := []struct {
		status Status
		count  *int
	}{{Missing, &c.Missing}, {Edited, &c.Edited}, {Outdated, &c.Outdated}, {Invalid, &c.Invalid}, {Merged, &c.Merged}, {Conflict, &c.Conflict}}
	for id := range t.index.names {
		if !t.listed(id) {
			continue
		}
		c.Total++
		for _, counter := range counters {
			if t.is(id, counter.status) {
				*counter.count++
			}
		}
	}
	c.Translated = c.Total - c.Missing
	return c
}
