package i18n

import (
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/weir/weir/i18n/message"
)

var (
	// ErrBadFile means that an import's file does not parse, or that its format is unknown.
	ErrBadFile = errors.New("i18n: bad file")
	// ErrStalePreview means that an import would not do what its preview showed. It comes with a new report.
	ErrStalePreview = errors.New("i18n: messages have changed since the preview")
)

// ImportOptions says how [Editor.Import] reads a file.
type ImportOptions struct {
	Locale string // may be empty if the file or its name tells it
	Format string // json, po, xliff, csv, or the extension of another catalog file. Default: that of Name
	Name   string // the file's name or path, which tells its namespace if it is one of a site's own files
	Author string
	DryRun bool // report, but save nothing

	Accept    []string // the IDs of the conflicts that the file wins
	Overwrite bool     // let the file win every conflict
	// Preview is the [ImportReport.Preview] of a dry run. If the import would now do anything else, it fails with [ErrStalePreview].
	// Without it, only the conflicts are held to the author's last report on the same file, if there was one.
	Preview string

	// Save, unless nil, gets the changes in place of the store, such as to hold them for approval.
	Save func(ctx context.Context, changes []Draft) error
	// Held, unless nil, returns the texts of a locale that Save would replace. A row that differs from one is a conflict.
	Held func(ctx context.Context, locale string) ([]Edit, error)
}

// An ImportReport says what an import changed, or would change.
type ImportReport struct {
	Locale    string          `json:"locale"`
	Applied   bool            `json:"applied"`
	Preview   string          `json:"preview"` // identifies the changes and conflicts, however those are settled
	Unchanged int             `json:"unchanged"`
	Changes   []Difference    `json:"changes"`
	Conflicts []Difference    `json:"conflicts"` // changed both in the file and on the site, whose text stays
	Skipped   []SkippedRow    `json:"skipped"`
	Invalid   []*InvalidError `json:"invalid"`
}

// A Difference is a message that the file changes.
type Difference struct {
	ID       string            `json:"id"` // the key, after "context|" if there is one
	Context  string            `json:"context,omitempty"`
	Key      string            `json:"key"`
	Line     int               `json:"line,omitempty"` // in the file; the row of a spreadsheet
	Current  string            `json:"current"`
	Imported string            `json:"imported"`
	Warnings []message.Problem `json:"warnings,omitempty"` // of a conflict, also the errors that accepting it would give

	// Conflict is true if the site's text has changed too. Author, who is empty for a deploy, and Time say how.
	Conflict bool      `json:"conflict,omitempty"`
	Author   string    `json:"author,omitempty"`
	Time     time.Time `json:"time,omitzero"`
}

// A SkippedRow is a message in the file that an import leaves alone, though someone may have meant it to change.
type SkippedRow struct {
	Context string `json:"context,omitempty"`
	Key     string `json:"key"`
	Line    int    `json:"line,omitempty"`
	Code    string `json:"code"` // unknown-key, empty, fuzzy or untranslated
	Reason  string `json:"reason"`
}

// Import saves the messages that a translator changed as edits, all or none. If any is invalid it
// returns the first as an [*InvalidError], with a report of them all.
//
// It compares each message three ways: as exported, as the file has it, and as the site has it now.
// One that the translator left alone changes nothing. One that changed on both sides is a conflict,
// and keeps the site's text unless it is accepted.
func (ed *Editor) Import(ctx context.Context, r io.Reader, options ImportOptions) (ImportReport, error) {
	m := newMerge(options)
	if err := ed.begin(ctx); err != nil {
		return m.report, err
	}
	if err := ed.prepare(ctx, m, r); err != nil {
		return m.report, err
	}
	if err := m.run(); err != nil {
		return m.report, err
	}
	if len(m.report.Invalid) > 0 {
		return m.report, m.report.Invalid[0]
	}
	if options.DryRun {
		return m.report, ed.rememberShown(ctx, m, m.conflicts.String())
	}
	if err := ed.checkPreview(ctx, m); err != nil {
		return m.report, err
	}
	if err := ed.saveImport(ctx, m); err != nil {
		return m.report, err
	}
	m.report.Applied = true
	left := ""
	if len(m.report.Conflicts) > 0 {
		left = m.keptConflicts.String()
	}
	_ = ed.rememberShown(ctx, m, left) // at worst the next import of this file asks for another look
	return m.report, nil
}

// prepare reads the file, and what the site has of its locale.
func (ed *Editor) prepare(ctx context.Context, m *merge, r io.Reader) (err error) {
	if m.doc, err = ed.decode(r, m.options); err != nil {
		return err
	}
	if m.table, err = ed.latestTable(ctx, m.doc.Locale); err != nil {
		return err
	}
	if m.options.Held != nil {
		held, err := m.options.Held(ctx, m.table.locale)
		if err != nil {
			return err
		}
		for _, e := range held {
			m.held[m.table.canonical(nameOf(e))] = e
		}
	}
	if m.doc.Revision > ed.catalog.log.Position().Revision {
		m.doc.Exported = false // by another database, whose revisions mean nothing here
	}
	if !m.doc.Exported {
		return nil
	}
	events, err := ed.store.Events(ctx, EventQuery{After: m.doc.Revision, Locale: m.table.locale, EditsOnly: true})
	if err != nil {
		return fmt.Errorf("reading the history: %w", err)
	}
	for _, event := range events {
		n := m.table.canonical(nameOf(event.Edit))
		m.since[n] = append(m.since[n], event)
	}
	return nil
}

func (ed *Editor) saveImport(ctx context.Context, m *merge) error {
	if len(m.drafts) == 0 {
		return nil
	}
	if m.options.Save != nil {
		return m.options.Save(ctx, m.drafts)
	}
	changes := make([]Change, len(m.drafts))
	for i, d := range m.drafts {
		changes[i] = m.table.change(d)
	}
	return ed.catalog.log.Append(ctx, changes...)
}

// A previewStore remembers which conflicts an author was last shown for a file. That keeps a
// command or a script, which passes no [ImportOptions.Preview], from overwriting text unseen.
type previewStore interface {
	ImportPreview(ctx context.Context, id string) (conflicts string, err error)
	SetImportPreview(ctx context.Context, id, conflicts string) error
}

func (ed *Editor) rememberShown(ctx context.Context, m *merge, conflicts string) error {
	if store, ok := ed.store.(previewStore); ok {
		return store.SetImportPreview(ctx, m.file.String(), conflicts)
	}
	return nil
}

func (ed *Editor) checkPreview(ctx context.Context, m *merge) (err error) {
	shown, now := m.options.Preview, m.report.Preview
	if store, ok := ed.store.(previewStore); ok && shown == "" && m.overwrites {
		if shown, err = store.ImportPreview(ctx, m.file.String()); err != nil {
			return err
		}
		now = m.conflicts.String()
	}
	if shown == "" || shown == now {
		return nil
	}
	return errors.Join(ErrStalePreview, ed.rememberShown(ctx, m, m.conflicts.String()))
}
