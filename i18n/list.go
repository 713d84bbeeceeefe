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

// Entry returns the state of one message.
func (ed *Editor) Entry(ctx context.Context, locale, context, key string) (Entry, error) {
	t, err := ed.latestTable(ctx, locale)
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
func (ed *Editor) List(ctx context.Context, q Query) (Listing, error) {
	tables, err := ed.latestTables(ctx, q.Locale)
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
func (ed *Editor) Coverage(ctx context.Context) []Coverage {
	_, _ = ed.latestTables(ctx, "")
	var all []Coverage
	locales := ed.catalog.current.Load().locales
	for i := range locales {
		t, known := locales[i].table.Load(), locales[i].coverage.Load()
		if known == nil || known.table != t {
			known = &tableCoverage{t, t.coverage()}
			locales[i].coverage.Store(known)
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
