package i18n

import (
	"context"
	"maps"
	"slices"
	"sync/atomic"

	"github.com/weir/weir/i18n/message"
)

// Tables is one value of the files with the catalog's edits laid over it. After a reload it keeps
// its files and still gets new edits, so a request that holds it never sees files of another release.
type Tables struct {
	catalog    *Catalog
	files      *Files
	locales    []liveLocale // by the locale's number
	superseded atomic.Bool

	// Guarded by Catalog.mu.
	editCount uint64 // Catalog.editCount when the layers last took in the edits
	index     *index
	layers    map[string]*layer
}

// A liveLocale is where requests find a locale's table.
type liveLocale struct {
	edits    []*localeEdits // of the offered locales in its chain, its own first
	table    atomic.Pointer[Table]
	statuses atomic.Pointer[tableStatuses] // the last that the editor worked out
}

// editChanges has, by locale, the messages whose edit is new, or nil for one that is gone.
type editChanges map[string]map[name]*edit

// Use makes files the catalog's current ones, and returns their tables.
func (c *Catalog) Use(files *Files) *Tables {
	c.mu.Lock()
	defer c.mu.Unlock()
	old := c.current.Load()
	if old != nil && old.files == files {
		return old
	}
	for _, problem := range files.Problems() {
		c.config.Logger.Warn("part of a catalog file is left out", "problem", problem.Error())
	}
	t := &Tables{catalog: c, files: files, locales: make([]liveLocale, len(files.editable.all))}
	for i, l := range files.editable.all {
		for _, locale := range l.chain {
			if files.layers[locale] == nil {
				continue
			}
			if c.edits[locale] == nil {
				c.edits[locale] = newLocaleEdits(locale, c.snapshots != nil)
			}
			t.locales[i].edits = append(t.locales[i].edits, c.edits[locale])
		}
	}
	t.rebuild()
	c.current.Store(t)
	c.origins.observe(files)
	if old != nil {
		old.superseded.Store(true)
	}
	return t
}

// Files returns the files beneath the tables.
func (t *Tables) Files() *Files { return t.files }

// Table is [Catalog.Table] for these files. The context can end the brief wait for a load of edits,
// and its [cache.Tally] counts that load's Redis commands.
func (t *Tables) Table(ctx context.Context, locale string) *Table {
	return t.latest(ctx, &t.locales[t.files.locales.nearest(locale).number])
}

func (t *Tables) latest(ctx context.Context, live *liveLocale) *Table {
	for _, e := range live.edits {
		if e.due.Load() {
			t.catalog.refresh(ctx, live.edits)
			break
		}
	}
	if t.superseded.Load() {
		t.catchUp()
	}
	return live.table.Load()
}

// editable finds an unpublished locale too, which Table never does.
func (t *Tables) editable(locale string) *liveLocale {
	return &t.locales[t.files.editable.nearest(locale).number]
}

// catchUp brings superseded tables up to date. They do so on use, so that the catalog need not keep them.
func (t *Tables) catchUp() {
	t.catalog.mu.Lock()
	defer t.catalog.mu.Unlock()
	if t.editCount != t.catalog.editCount {
		t.rebuild()
	}
}

// rebuild lays all the edits over the files. The caller holds Catalog.mu.
func (t *Tables) rebuild() {
	t.index, t.layers = t.files.index, maps.Clone(t.files.layers)
	all := editChanges{}
	for locale := range t.layers {
		all[locale] = t.catalog.edits[locale].byName
	}
	t.lay(all)
	for i, l := range t.files.editable.all {
		t.locales[i].table.Store(t.newTable(l))
	}
}

// update lays changes over the layers, and makes new tables for the locales that use those. The caller holds Catalog.mu.
func (t *Tables) update(changes editChanges) {
	touched := t.lay(changes)
	for i, l := range t.files.editable.all {
		if !slices.ContainsFunc(l.chain, func(locale string) bool { return changes[locale] != nil }) {
			continue
		}
		old, next := t.locales[i].table.Load(), t.newTable(l)
		// An edit of the default locale need not cost the locales that translate it their cached pages.
		if !slices.ContainsFunc(l.chain, func(locale string) bool { return differ(old, next, touched[locale]) }) {
			next.generation = old.generation
		}
		t.locales[i].table.Store(next)
	}
}

// lay puts changes in the layers, and returns by locale the numbers of the messages that may differ.
func (t *Tables) lay(changes editChanges) (touched map[string][]int) {
	names, numbered := indexer{index: t.index}, map[string]map[int]*edit{}
	for _, locale := range t.files.editable.names {
		if len(changes[locale]) == 0 {
			continue
		}
		listed, respelt := t.byListedName(locale, changes[locale])
		names.addAll(maps.Keys(listed))
		edits := make(map[int]*edit, len(listed))
		for n, e := range listed {
			edits[names.id(n)] = t.fitted(n, e)
		}
		numbered[locale], t.layers[locale] = edits, t.layers[locale].with(edits)
		t.layers[locale].respelt = respelt
	}
	t.index, t.editCount = names.done(), t.catalog.editCount
	return t.renestAll(numbered)
}

// fitted returns e, or if it needs an argument or tag that the files no longer supply, a copy that is broken.
func (t *Tables) fitted(n name, e *edit) *edit {
	if e == nil || e.message == nil || len(e.message.Args())+len(e.message.Tags()) == 0 {
		return e
	}
	files, id := t.files.editableTable(e.Locale), t.files.index.id(n)
	source := files.sourceMessage(id)
	if source == nil {
		return e
	}
	for _, p := range message.ValidateEdit(e.message, source, files.layers[0].file(id)) {
		if isError(p) && (p.Code == "unknown-argument" || p.Code == "argument-type" || p.Code == "unknown-tag") {
			t.catalog.config.Logger.Warn("an edit does not fit its source; the file's text shows", "locale", e.Locale, "key", e.Key, "error", p)
			broken := &edit{Edit: e.Edit, err: p}
			broken.Syntax, broken.Text = string(message.ICU), e.message.ICU()
			return broken
		}
	}
	return e
}

func (t *Tables) newTable(l *offeredLocale) *Table {
	table := t.files.newTable(l, t.index, t.layers)
	table.misses = &t.catalog.misses
	for _, e := range t.locales[l.number].edits {
		if !e.loaded.Load() {
			table.revision = 0
			break
		}
		table.revision = max(table.revision, e.changed)
	}
	return table
}

// differ reports whether two tables show different messages where edits were made.
func differ(a, b *Table, ids []int) bool {
	return slices.ContainsFunc(ids, func(id int) bool { return firstMessage(a.layers, id) != firstMessage(b.layers, id) })
}
