package i18n

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"strings"

	"github.com/weir/weir/i18n/format"
)

// ErrBadFile means that an import's file does not parse, or that its format is unknown.
var ErrBadFile = errors.New("i18n: bad file")

// ExportOptions says what [Editor.Export] writes.
type ExportOptions struct {
	Locale     string
	Format     string // json, po, xliff or csv
	EditedOnly bool
}

// ImportOptions says how [Editor.Import] reads a file.
type ImportOptions struct {
	Locale    string // may be empty if the file names it
	Format    string // json, po, xliff or csv
	Author    string
	DryRun    bool // report, but save nothing
	Overwrite bool // let the file win conflicts
}

// An ImportReport says what an import changed, or would change.
type ImportReport struct {
	Locale    string          `json:"locale"`
	Applied   bool            `json:"applied"`
	Unchanged int             `json:"unchanged"`
	Changes   []Difference    `json:"changes"`
	Conflicts []Difference    `json:"conflicts"` // left as they are, because they were edited after the file was exported
	Invalid   []*InvalidError `json:"invalid"`
}

// A Difference is a message whose imported text is not its current one.
type Difference struct {
	Context  string `json:"context,omitempty"`
	Key      string `json:"key"`
	Current  string `json:"current"`
	Imported string `json:"imported"`
}

// Export writes a locale's messages, edits included, as a file for git or for a translator.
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
		if t.listed(id) && (!options.EditedOnly || t.is(id, Edited)) {
			doc.Units = append(doc.Units, format.Unit{Context: n.context, Key: n.key, Source: text(t.sourceMessage(id)), Text: t.ownText(id)})
		}
	}
	if codec == format.JSON {
		doc.Like = ed.jsonFileOf(t)
	}
	return format.Export(w, codec, doc)
}

// jsonFileOf returns the locale's JSON file or else the default locale's, or nil.
func (ed *Editor) jsonFileOf(t *Table) []byte {
	for _, l := range []*layer{t.layers[0], t.layers[t.source]} {
		if strings.EqualFold(path.Ext(l.soleFile), format.JSON.Extension()) {
			data, _ := fs.ReadFile(t.files.folder, l.soleFile) // an export must not fail for want of a shape
			return data
		}
	}
	return nil
}

// Import saves a file's changed messages as edits, all or none. If any is invalid it returns the
// first as an [*InvalidError], with a report of them all.
//
// A message that was edited after the file was exported is a conflict, and keeps its edit. Where
// the file does not say when that was, as JSON cannot, every edit counts as newer.
func (ed *Editor) Import(ctx context.Context, r io.Reader, options ImportOptions) (ImportReport, error) {
	report := ImportReport{Changes: []Difference{}, Conflicts: []Difference{}, Invalid: []*InvalidError{}}
	if err := ed.begin(ctx); err != nil {
		return report, err
	}
	doc, err := ed.decode(r, options)
	if err != nil {
		return report, err
	}
	t, err := ed.latestTable(ctx, doc.Locale)
	if err != nil {
		return report, err
	}
	newer, err := ed.changedSince(ctx, t, doc.Revision)
	if err != nil {
		return report, err
	}
	report.Locale = t.locale
	var changes []Change
	for _, unit := range doc.Units {
		n := t.canonical(name{unit.Context, unit.Key})
		d := Draft{Locale: t.locale, Context: n.context, Key: n.key, Text: unit.Text, Author: options.Author}
		if report.weigh(t, &d, unit.Err, newer[n] && !options.Overwrite) {
			changes = append(changes, t.change(d))
		}
	}
	if len(report.Invalid) > 0 {
		return report, report.Invalid[0]
	}
	if !options.DryRun && len(changes) > 0 {
		err = ed.catalog.log.Append(ctx, changes...)
	}
	report.Applied = !options.DryRun && err == nil
	return report, err
}

func (ed *Editor) decode(r io.Reader, options ImportOptions) (doc format.Document, err error) {
	if options.Locale != "" {
		if options.Locale, err = ed.catalog.editable(options.Locale); err != nil {
			return doc, err
		}
	}
	codec, err := format.CodecFor(options.Format)
	if err == nil {
		doc, err = format.Import(r, codec, format.ImportOptions{Locale: options.Locale, Format: ed.catalog.files().format})
	}
	if err != nil {
		return doc, fmt.Errorf("%w: %w", ErrBadFile, err)
	}
	return doc, nil
}

// changedSince returns the messages that were edited or reverted after a file's revision.
func (ed *Editor) changedSince(ctx context.Context, t *Table, revision int64) (map[name]bool, error) {
	changed := map[name]bool{}
	if revision <= 0 || revision > ed.catalog.log.Position().Revision { // unknown, or not from this database
		for id, e := range t.layers[0].edits.all() {
			changed[t.index.names[id]] = !e.reverted
		}
		return changed, nil
	}
	events, err := ed.store.Events(ctx, EventQuery{After: revision, Locale: t.locale, EditsOnly: true})
	if err != nil {
		return nil, fmt.Errorf("i18n: reading the log: %w", err)
	}
	for _, event := range events {
		changed[nameOf(event.Edit)] = true
	}
	return changed, nil
}

// weigh files one imported message in the report, and reports whether to save it. It pins the
// draft to the current version, so that an edit made during the import fails it rather than being lost.
func (r *ImportReport) weigh(t *Table, d *Draft, unreadable error, conflicts bool) bool {
	id := t.index.id(d.name())
	difference := Difference{Context: d.Context, Key: d.Key, Current: t.ownText(id), Imported: d.Text}
	// The file's own text is no change either, though an edit of a key that it includes shows through it.
	if own := t.layers[0]; difference.Current == d.Text || own.edit(id) == nil && text(own.file(id)) == d.Text {
		r.Unchanged++
		return false
	}
	if conflicts {
		r.Conflicts = append(r.Conflicts, difference)
		return false
	}
	_, _, err := t.check(*d)
	if err == nil && unreadable != nil {
		err = d.invalid(fault("syntax", unreadable.Error()))
	}
	if invalid, ok := errors.AsType[*InvalidError](err); ok {
		r.Invalid = append(r.Invalid, invalid)
		return false
	}
	d.IfVersion = new(int64)
	if e := t.layers[0].edit(id); e != nil {
		*d.IfVersion = e.Revision
	}
	r.Changes = append(r.Changes, difference)
	return true
}
