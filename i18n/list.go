package i18n

import (
	"context"
	"fmt"
	"slices"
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
		has := t.is
		if q.Status != "" && q.Key == "" {
			has = ed.statusesOf(t).is
		}
		consider := func(id int, n name, draft *string) {
			switch {
			case draft == nil && (q.OnlyDrafts || !t.listed(id) && (q.Key == "" || !t.knows(id))):
			case q.Key != "" && n.key != q.Key, q.Context != "" && n.context != q.Context, q.Status != "" && !has(id, q.Status):
			case len(search.wanted) == 0 || t.finds(search, id, n) || draft != nil && search.in(*draft):
				if listing.Total++; listing.Total > q.Offset && len(listing.Entries) < q.Limit {
					listing.Entries = append(listing.Entries, t.entry(id, n))
				}
			}
		}
		for id, n := range t.index.names {
			consider(id, n, texts[id])
		}
		for _, d := range unknown {
			consider(-1, d.name(), &d.Text)
		}
	}
	ed.addPreviousSources(ctx, listing.Entries)
	return listing, nil
}

// draftTexts returns the texts of the drafts of the table's locale by number, and in alphabetical order the drafts that have no number.
func (t *Table) draftTexts(drafts []Draft) (texts []*string, unknown []Draft) {
	texts = make([]*string, len(t.index.names))
	for i, d := range drafts {
		if d.Locale != t.locale {
			continue
		}
		if id := t.index.id(d.name()); id >= 0 {
			texts[id] = &drafts[i].Text
		} else {
			unknown = append(unknown, d)
		}
	}
	slices.SortFunc(unknown, func(a, b Draft) int { return a.name().compare(b.name()) })
	return texts, unknown
}

func (t *Table) finds(s *search, id int, n name) bool {
	return s.in(t.ownText(id)) || s.in(text(t.sourceMessage(id))) || s.in(n.key) || s.in(n.context)
}
