package i18n

import (
	"context"
	"fmt"
	"io"
	"io/fs"
	"path"
	"strings"

	"github.com/weir/weir/i18n/format"
)

// ExportOptions says what [Editor.Export] writes.
type ExportOptions struct {
	Locale     string
	Format     string // json, po, xliff or csv
	EditedOnly bool
	// Plain leaves out the record of what each message said, which an import needs and the locales folder does not.
	Plain bool
}

// Export writes a locale's messages, edits included, as a file for a translator or for git.
func (ed *Editor) Export(ctx context.Context, w io.Writer, options ExportOptions) error {
	codec, err := format.CodecFor(options.Format)
	if err != nil {
		return fmt.Errorf("%w: %w", ErrBadFile, err)
	}
	t, err := ed.latestTable(ctx, options.Locale)
	if err != nil {
		return err
	}
	doc := format.Document{Locale: t.locale, SourceLocale: t.files.Default(), Format: t.files.format, Revision: t.revision}
	for id, n := range t.index.names {
		if !t.listed(id) || options.EditedOnly && !t.is(id, Edited) {
			continue
		}
		unit := format.Unit{Context: n.context, Key: n.key, Source: text(t.sourceMessage(id)), Note: t.note(id), Text: t.exportedText(id)}
		if !options.Plain {
			unit.Baseline = format.Baseline{Text: hashTranslation(n, unit.Text), Source: hashMessage(t.sourceMessage(id))}
		}
		doc.Units = append(doc.Units, unit)
	}
	if codec == format.JSON {
		doc.Like = t.readSoleFile(".json", t.layers[0], t.layers[t.source])
	}
	return format.Export(w, codec, doc)
}

// exportedText is ownText, except that a broken edit does not take the place of a file's sound text.
func (t *Table) exportedText(id int) string {
	if m := t.layers[0].message(id); m != nil {
		return m.ICU()
	}
	return t.ownText(id)
}

// readSoleFile returns the first of the layers' files that has the extension and holds its whole locale, or nil.
func (t *Table) readSoleFile(extension string, layers ...*layer) []byte {
	for _, l := range layers {
		if strings.EqualFold(path.Ext(l.soleFile), extension) {
			data, _ := fs.ReadFile(t.files.folder, l.soleFile) // it is only a model, so an exchange goes on without it
			return data
		}
	}
	return nil
}
