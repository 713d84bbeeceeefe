package i18n

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/weir/weir/i18n/message"
	"github.com/weir/weir/internal/provenance"
)

// A recording adds the links of one value of the files.
type recording struct {
	*origins
	files *Files

	sources     []uint64        // the hashes of the default locale's messages by number, or 0
	newSources  []int           // the numbers of those that the files recorded last did not have
	liveSources map[name]uint64 // the hashes of its edits, once they are needed

	// The links in one locale's files, and their messages' numbers. The next locale reuses the memory.
	seen []provenance.Link
	ids  []int
}

func (r *recording) table(locale string) *Table {
	return r.files.tables[r.files.editable.nearest(locale).number]
}

// run stores the links that the files add, locale by locale.
func (r *recording) run(ctx context.Context) error {
	if err := r.recordSources(ctx); err != nil {
		return err
	}
	for _, locale := range r.files.editable.names[1:] {
		if err := r.record(ctx, r.table(locale)); err != nil {
			return fmt.Errorf("%s: %w", locale, err)
		}
	}
	return nil
}

// recordSources keeps the default locale's texts, so that the editor can later show how one has changed.
func (r *recording) recordSources(ctx context.Context) error {
	t := r.table(r.files.Default())
	r.sources = make([]uint64, len(t.index.names))
	r.seen, r.ids = make([]provenance.Link, 0, len(r.sources)), make([]int, 0, len(r.sources))
	var changed []int // the others' texts were stored with the files recorded last
	for id, n := range t.index.names {
		if r.sources[id] = hashMessage(t.sourceMessage(id)); r.sources[id] == 0 {
			continue
		}
		r.seen, r.ids = append(r.seen, provenance.Link{Source: r.sources[id]}), append(r.ids, id)
		var former *message.Message
		if r.last != nil {
			if former = r.last.tables[0].sourceMessage(r.last.index.id(n)); former == nil {
				r.newSources = append(r.newSources, id)
			}
		}
		if former != t.sourceMessage(id) {
			changed = append(changed, id)
		}
	}
	batch, recorded, err := r.batchOfSeen(ctx, t.locale)
	if err != nil || recorded {
		return err
	}
	texts := make(map[uint64]string, len(changed))
	for _, id := range changed {
		texts[r.sources[id]] = t.sourceMessage(id).ICU()
	}
	return r.store.Add(ctx, batch, texts)
}

func (r *recording) record(ctx context.Context, t *Table) error {
	own := t.layers[0]
	if r.last != nil && r.files.site.Unchanged(t.locale, r.last.site) && !slices.ContainsFunc(r.newSources, own.inFiles) {
		return nil // each of its translations has a link already
	}
	r.seen, r.ids = r.seen[:0], r.ids[:0]
	for id, n := range t.index.names {
		if m := own.file(id); m != nil && r.sources[id] != 0 {
			r.seen, r.ids = append(r.seen, provenance.Link{Translation: hashTranslation(n, m.ICU()), Source: r.sources[id]}), append(r.ids, id)
		}
	}
	batch, recorded, err := r.batchOfSeen(ctx, t.locale)
	if err != nil || recorded {
		return err
	}
	if batch.Links, err = r.newLinks(ctx, t.locale); err != nil {
		return err
	}
	return r.store.Add(ctx, batch, nil)
}

// batchOfSeen returns an empty batch that is named for the files' content, so that a release is
// recorded once, however many servers start it however often.
func (r *recording) batchOfSeen(ctx context.Context, locale string) (batch provenance.Batch, recorded bool, err error) {
	batch = provenance.Batch{ID: provenance.BatchID(locale, r.seen), Locale: locale, Time: time.Now()}
	recorded, err = r.store.Has(ctx, batch.ID)
	return batch, recorded, err
}

// newLinks decides what each translation in a locale's files was made for. One that came from the editor by an export
// was made for the source of that edit. Any other that is new was made for the source that it first appears beside.
func (r *recording) newLinks(ctx context.Context, locale string) (links []provenance.Link, err error) {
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
	links = make([]provenance.Link, 0, max(len(r.seen)-known.Len(), 0))
	for i, link := range r.seen {
		sources := edited[link.Translation]
		if _, old := known.Latest(link.Translation); !old && sources == nil {
			sources = []uint64{link.Source}
			if live := r.liveSources[r.files.index.names[r.ids[i]]]; live != 0 && len(batches) > 0 {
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
