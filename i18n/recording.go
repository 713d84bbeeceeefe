package i18n

import (
	"context"
	"crypto/sha256"
	"fmt"
	"time"

	"github.com/weir/weir/internal/provenance"
)

// A recording adds the links of one value of the files.
type recording struct {
	*origins
	files *Files

	sources     []uint64        // the hashes of the default locale's messages by number, or 0
	liveSources map[name]uint64 // the hashes of its edits, once they are needed
}

func (r *recording) table(locale string) *Table {
	return r.files.tables[r.files.editable.nearest(locale).number]
}

// record stores the links that a locale's files add. The batch is named for the files' content,
// so a release is recorded once, however many servers start it however often.
func (r *recording) record(ctx context.Context, locale string) error {
	t := r.table(locale)
	if locale == r.files.Default() {
		return r.recordSources(ctx, t)
	}
	var seen []provenance.Link
	var names []name
	for id, n := range t.index.names {
		if m := t.layers[0].file(id); m != nil && r.sources[id] != 0 {
			seen, names = append(seen, provenance.Link{Translation: hashTranslation(n, m.ICU()), Source: r.sources[id]}), append(names, n)
		}
	}
	batch := provenance.Batch{ID: batchID(locale, seen), Locale: locale, Time: time.Now()}
	recorded, err := r.store.Has(ctx, batch.ID)
	if err != nil || recorded {
		return err
	}
	if batch.Links, err = r.newLinks(ctx, locale, seen, names); err != nil {
		return err
	}
	return r.store.Add(ctx, batch, nil)
}

// recordSources keeps the default locale's texts, so that the editor can later show how one has changed.
func (r *recording) recordSources(ctx context.Context, t *Table) error {
	r.sources = make([]uint64, len(t.index.names))
	var seen []provenance.Link
	texts := map[uint64]string{}
	for id := range t.index.names {
		if m := t.sourceMessage(id); m != nil {
			text := m.ICU()
			r.sources[id] = hashText(text)
			seen, texts[r.sources[id]] = append(seen, provenance.Link{Source: r.sources[id]}), text
		}
	}
	batch := provenance.Batch{ID: batchID(t.locale, seen), Locale: t.locale, Time: time.Now()}
	if recorded, err := r.store.Has(ctx, batch.ID); err != nil || recorded {
		return err
	}
	return r.store.Add(ctx, batch, texts)
}

// newLinks decides what each translation in a locale's files was made for. One that came from the editor by an export
// was made for the source of that edit. Any other that is new was made for the source that it first appears beside.
func (r *recording) newLinks(ctx context.Context, locale string, seen []provenance.Link, names []name) (links []provenance.Link, err error) {
	batches, err := r.store.Batches(ctx, locale)
	if err != nil {
		return nil, err
	}
	known := provenance.NewIndex(batches)
	edited, err := r.sourcesOfEdits(ctx, locale)
	// The files of a site's first start may be much older than its source edits. Later ones are taken to know them.
	if err == nil && len(batches) > 0 && r.liveSources == nil {
		err = r.readLiveSources(ctx)
	}
	if err != nil {
		return nil, err
	}
	for i, link := range seen {
		sources := edited[link.Translation]
		if _, old := known.Latest(link.Translation); !old && sources == nil {
			sources = []uint64{link.Source}
			if live := r.liveSources[names[i]]; live != 0 && len(batches) > 0 {
				sources = append(sources, live)
			}
		}
		for _, link.Source = range sources {
			if !known.Has(link) {
				links = append(links, link)
			}
		}
	}
	return links, nil
}

// sourcesOfEdits returns, by translation, the sources that the locale's history has it saved for.
func (r *recording) sourcesOfEdits(ctx context.Context, locale string) (map[uint64][]uint64, error) {
	events, err := r.catalog.config.Store.Events(ctx, EventQuery{Locale: locale, EditsOnly: true})
	sources := map[uint64][]uint64{}
	for _, event := range events {
		if e := parseEdit(event.Edit); event.Kind == Saved && e.message != nil && e.SourceHash != "" {
			translation := hashTranslation(r.table(locale).homeOf(e), e.message.ICU())
			sources[translation] = append(sources[translation], parseHash(e.SourceHash))
		}
	}
	return sources, err
}

func (r *recording) readLiveSources(ctx context.Context) error {
	snapshot, err := r.catalog.config.Store.Snapshot(ctx, r.files.Default())
	r.liveSources = map[name]uint64{}
	for _, e := range snapshot.Edits {
		r.liveSources[r.table(e.Locale).canonical(nameOf(e))] = hashMessage(parseEdit(e).message)
	}
	return err
}

func batchID(locale string, seen []provenance.Link) string {
	return fmt.Sprintf("%.16x", sha256.Sum256([]byte(locale+" "+provenance.Encode(seen))))
}
