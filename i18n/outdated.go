package i18n

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"time"

	"github.com/weir/weir/internal/provenance"
)

// withOrigins returns copies of tables that know what their translations were made for.
func (ed *Editor) withOrigins(ctx context.Context, tables ...*Table) []*Table {
	locales := make([]string, len(tables))
	for i, t := range tables {
		locales[i] = t.locale
	}
	indexes := ed.origins.read(ctx, locales...)
	copies := make([]*Table, len(tables))
	for i, t := range tables {
		copies[i] = t.knowing(indexes[t.locale])
	}
	return copies
}

func (t *Table) knowing(origins *provenance.Index) *Table {
	next := *t
	next.origins = origins
	return &next
}

// madeFor returns the hash of the source that a message's translation was made for, and whether the source has changed since.
func (t *Table) madeFor(id int) (source uint64, outdated bool) {
	own, defaults := t.layers[0], t.layers[t.source]
	e, m := own.edit(id), own.file(id)
	if own == defaults || e == nil && m == nil || e != nil && !e.stored() {
		return 0, false
	}
	present := hashMessage(t.sourceMessage(id))
	if e != nil {
		source = parseHash(e.SourceHash)
		return source, source != present && !t.origins.Has(provenance.Link{Translation: hashTranslation(t.index.names[id], t.ownText(id)), Source: present})
	}
	translation := hashTranslation(t.index.names[id], m.ICU())
	if source, ok := t.origins.Latest(translation); ok {
		return source, present != 0 && !t.origins.Has(provenance.Link{Translation: translation, Source: present})
	}
	// With nothing recorded, a file's translation is taken to have been made from the source's file.
	return hashMessage(defaults.file(id)), defaults.edit(id).stored() && !defaults.merged(id)
}

func (t *Table) outdated(id int) bool {
	_, outdated := t.madeFor(id)
	return outdated
}

// addPreviousSources gives the outdated entries the source text that they were made for, where that can still be found.
func (ed *Editor) addPreviousSources(ctx context.Context, entries []Entry) {
	var hashes []uint64
	for _, entry := range entries {
		if entry.madeFor != 0 {
			hashes = append(hashes, entry.madeFor)
		}
	}
	if len(hashes) == 0 || ed.origins == nil || ed.catalog.log.ReadsFail() {
		return
	}
	texts, err := ed.origins.store.Sources(ctx, hashes)
	if err != nil {
		return // the entries are still marked as outdated
	}
	for i, entry := range entries {
		if entry.madeFor == 0 {
			continue
		}
		if _, inFiles := texts[entry.madeFor]; !inFiles {
			texts[entry.madeFor] = ed.editedSource(ctx, name{entry.Context, entry.Key}, entry.madeFor)
		}
		entries[i].PreviousSource = texts[entry.madeFor]
	}
}

// editedSource looks for a source text in the history of the default locale.
func (ed *Editor) editedSource(ctx context.Context, n name, hash uint64) string {
	events, _ := ed.store.Events(ctx, EventQuery{Locale: ed.catalog.Default(), Context: n.context, Key: n.key, EditsOnly: true})
	for _, event := range events {
		if m := parseEdit(event.Edit).message; hashMessage(m) == hash {
			return m.ICU()
		}
	}
	return ""
}

// confirm adds links for the drafts that repeat an outdated translation of t. A file's translation gets one to the present source,
// since an edit would hide whatever the file says later. An edit was saved anew for that source, and gets one to its former
// source, which servers of the old release may still have.
func (ed *Editor) confirm(ctx context.Context, t *Table, drafts []Draft) error {
	t = ed.withOrigins(ctx, t)[0]
	batch := provenance.Batch{ID: rand.Text(), Locale: t.locale, Time: time.Now()}
	for _, d := range drafts {
		id := t.index.id(d.name())
		source, outdated := t.madeFor(id)
		translation := t.ownText(id)
		if !t.is(id, Edited) {
			translation, source = text(t.layers[0].file(id)), cmp.Or(parseHash(d.SourceHash), hashMessage(t.sourceMessage(id)))
		}
		if outdated {
			batch.Links = append(batch.Links, provenance.Link{Translation: hashTranslation(d.name(), translation), Source: source})
		}
	}
	if batch.Links == nil {
		return nil
	}
	if err := ed.origins.store.Add(ctx, batch, nil); err != nil {
		return fmt.Errorf("storing the confirmation: %w", err)
	}
	return nil
}
