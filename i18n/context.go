package i18n

import (
	"context"
	"slices"
)

// maxSameSource is as many as a translator would compare.
const maxSameSource = 5

// SameSource returns other messages that have this one's source text and are translated, one for each translation.
func (ed *Editor) SameSource(ctx context.Context, locale, context, key string) ([]Entry, error) {
	t, err := ed.latestTable(ctx, locale)
	if err != nil {
		return nil, err
	}
	own := t.index.id(t.canonical(name{context, key}))
	source, found := text(t.sourceMessage(own)), []Entry{}
	if source == "" || t.source == 0 {
		return found, nil
	}
	for id, n := range t.index.names {
		if id == own || t.layers[0].message(id) == nil || text(t.sourceMessage(id)) != source {
			continue
		}
		if !slices.ContainsFunc(found, func(e Entry) bool { return e.Text == t.ownText(id) }) {
			if found = append(found, t.entry(id, n)); len(found) == maxSameSource {
				break
			}
		}
	}
	return found, nil
}

// Preview returns a table, which no visitor gets, of an offered or unpublished locale as it would be
// if the drafts were saved. It leaves out drafts that are invalid, or whose key nothing has.
func (ed *Editor) Preview(ctx context.Context, locale string, drafts []Draft) (*Table, error) {
	t, err := ed.latestTable(ctx, locale)
	if err != nil {
		return nil, err
	}
	edits := map[int]*edit{}
	for _, d := range drafts {
		if m, _, err := t.check(d); err == nil && t.index.id(d.name()) >= 0 {
			edits[t.index.id(d.name())] = &edit{message: m}
		}
	}
	preview := t.As(t.locale)
	preview.layers = slices.Clone(t.layers)
	preview.layers[0] = t.layers[0].with(edits)
	return preview, nil
}
