package i18n

import (
	"context"
	"fmt"

	"github.com/weir/weir/internal/provenance"
)

// A Query selects messages. Zero fields select everything.
type Query struct {
	Locale       string
	Context, Key string // exact
	Search       string // part of the key, context, text or source, whatever its case, accents, spaces and tags
	Status       Status
	Offset       int
	Limit        int  // default 100, at most 1,000
	OnlyDrafts   bool // for [Editor.ListWith]: only the messages of its drafts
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
	if !t.knows(t.index.id(n)) {
		return Entry{}, fmt.Errorf("%w %q", ErrUnknownKey, clip(key))
	}
	return ed.entryOf(ctx, t, n), nil
}

func (ed *Editor) entryOf(ctx context.Context, t *Table, n name) Entry {
	entries := []Entry{t.entry(t.index.id(n), n)}
	ed.addPreviousSources(ctx, entries)
	return entries[0]
}

// knows is wider than listed: asked for by key, an inherited or built-in message is found too.
func (t *Table) knows(id int) bool { return t.listed(id) || firstMessage(t.layers, id) != nil }

// List returns a page of messages.
func (ed *Editor) List(ctx context.Context, q Query) (Listing, error) {
	return ed.ListWith(ctx, q, nil)
}

// ListWith is List with texts that are not saved yet. Search looks in them too, and their messages are listed even if no file has them.
func (ed *Editor) ListWith(ctx context.Context, q Query, drafts []Draft) (Listing, error) {
	tables, err := ed.latestTables(ctx, q.Locale)
	if err != nil {
		return Listing{}, err
	}
	q.Limit = pageSize(q.Limit)
	listing, search := Listing{Entries: []Entry{}}, newSearch(q.Search)
	for _, t := range tables {
		texts, unknown := t.draftTexts(drafts)
		consider := func(id int, n name) {
			draft, drafted := texts[n]
			wanted := drafted || !q.OnlyDrafts && (t.listed(id) || q.Key != "" && t.knows(id))
			if !wanted || !t.matches(id, n, &q) || search != "" && !t.finds(search, id, n) && !search.in(draft) {
				return
			}
			if listing.Total++; listing.Total > q.Offset && len(listing.Entries) < q.Limit {
				listing.Entries = append(listing.Entries, t.entry(id, n))
			}
		}
		for id, n := range t.index.names {
			consider(id, n)
		}
		for _, n := range unknown {
			consider(-1, n)
		}
	}
	ed.addPreviousSources(ctx, listing.Entries)
	return listing, nil
}

// draftTexts returns the drafts of the table's locale, and those of their names that it has no number for.
func (t *Table) draftTexts(drafts []Draft) (texts map[name]string, unknown []name) {
	texts = map[name]string{}
	for _, d := range drafts {
		if d.Locale != t.locale {
			continue
		}
		if texts[d.name()] = d.Text; t.index.id(d.name()) < 0 {
			unknown = append(unknown, d.name())
		}
	}
	return texts, unknown
}

func (t *Table) matches(id int, n name, q *Query) bool {
	return (q.Key == "" || n.key == q.Key) && (q.Context == "" || n.context == q.Context) && (q.Status == "" || t.is(id, q.Status))
}

func (t *Table) finds(s search, id int, n name) bool {
	return s.in(n.key) || s.in(n.context) || s.in(t.ownText(id)) || s.in(text(t.sourceMessage(id)))
}

// tableCoverage remembers a count until its table or its origins are replaced.
type tableCoverage struct {
	table   *Table
	origins *provenance.Index
	Coverage
}

// Coverage returns the counts of every locale, the unpublished ones last, of the last good tables if edits cannot be read.
func (ed *Editor) Coverage(ctx context.Context) []Coverage {
	_, _ = ed.latestTables(ctx, "")
	var all []Coverage
	current := ed.catalog.current.Load()
	locales, origins := current.locales, ed.origins.read(ctx, current.files.editable.names...)
	for i := range locales {
		t, known := locales[i].table.Load(), locales[i].coverage.Load()
		if known == nil || known.table != t || known.origins != origins[t.locale] {
			known = &tableCoverage{t, origins[t.locale], t.knowing(origins[t.locale]).coverage()}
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
