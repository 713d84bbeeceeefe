package i18n

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"hash"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/weir/weir/i18n/format"
	"github.com/weir/weir/i18n/message"
)

// A merge works out what one imported file does to one locale. It reads no database and changes nothing.
type merge struct {
	options ImportOptions
	doc     format.Document
	table   *Table
	since   map[name][]Event // the edits and reverts after the file was exported, if it says when that was
	held    map[name]Edit

	namespace string
	accepted  map[string]bool
	lines     map[name]int // of the messages seen so far

	report     ImportReport
	drafts     []Draft
	overwrites bool // some draft wins a conflict

	// Fingerprints of the author and file, of all the differences, of the conflicts, and of those that are not accepted.
	file, differences, conflicts, keptConflicts fingerprint
}

type fingerprint struct{ hash.Hash }

func newFingerprint() fingerprint { return fingerprint{sha256.New()} }

func (f fingerprint) add(fields ...string) {
	for _, field := range fields {
		_, _ = fmt.Fprintf(f, "%d:%s", len(field), field) // a hash takes any bytes
	}
}

func (f fingerprint) String() string { return fmt.Sprintf("%.12x", f.Sum(nil)) }

func newMerge(options ImportOptions) *merge {
	m := &merge{
		options: options, since: map[name][]Event{}, held: map[name]Edit{}, accepted: map[string]bool{}, lines: map[name]int{},
		report: ImportReport{Changes: []Difference{}, Conflicts: []Difference{}, Skipped: []SkippedRow{}, Invalid: []*InvalidError{}},
		file:   newFingerprint(), differences: newFingerprint(), conflicts: newFingerprint(), keptConflicts: newFingerprint(),
	}
	for _, id := range options.Accept {
		m.accepted[id] = true
	}
	return m
}

func (m *merge) run() (err error) {
	m.report.Locale = m.table.locale
	if m.namespace, err = m.table.namespaceFor(m.doc, m.options.Name); err != nil {
		return err
	}
	m.file.add(m.options.Author, m.table.locale)
	for _, unit := range m.doc.Units {
		m.file.add(unit.Context, unit.Key, unit.Text)
		if err := m.add(m.rowOf(unit)); err != nil {
			return err
		}
	}
	for _, unit := range m.doc.Blank {
		m.addBlank(m.rowOf(unit))
	}
	slices.SortStableFunc(m.report.Skipped, func(a, b SkippedRow) int { return a.Line - b.Line })
	m.report.Preview = m.differences.String()
	return nil
}

// A row is a unit of the file and the message that it stands for.
type row struct {
	format.Unit
	name    name
	id      int
	current string // what an export would have now
}

func (m *merge) rowOf(unit format.Unit) row {
	t, r := m.table, row{Unit: unit}
	for _, key := range []string{unit.Key, strings.TrimSpace(unit.Key)} {
		r.name = t.canonical(name{unit.Context, m.namespace + strings.TrimPrefix(key, m.namespace)})
		if r.id = t.index.id(r.name); t.knows(r.id) {
			break
		}
	}
	r.current = t.exportedText(r.id)
	// Some tools save ö as o and a combining mark, which is no work of the translator's.
	if composed := norm.NFC.String(r.Text); composed != r.Text && (composed == r.current || r.wasExportedAs(composed)) {
		r.Text = composed
	}
	return r
}

// wasExportedAs reports whether text is the row's translation as the export recorded it.
func (r *row) wasExportedAs(text string) bool {
	return r.Baseline.Text == hashTranslation(name{r.Context, r.Key}, text)
}

func (m *merge) add(r row) error {
	t := m.table
	touched, siteChanged := m.compare(r)
	switch {
	case !touched:
		m.report.Unchanged++
	case !t.knows(r.id) && len(t.files.site.Tags()) > 0:
		m.skip(r, "unknown-key", "the site has no message with this key")
	case blank(r.Text) && !blank(text(t.sourceMessage(r.id))):
		m.addBlank(r)
	default:
		if first, twice := m.lines[r.name]; twice {
			return fmt.Errorf("%w: line %d: the message %q is also on line %d: remove one of them", ErrBadFile, r.Line, r.name.key, first)
		}
		m.lines[r.name] = r.Line
		m.addDifference(r, siteChanged)
	}
	return nil
}

// compare reports whether the translator changed a row, and if so, whether the site has changed it too.
func (m *merge) compare(r row) (touched, siteChanged bool) {
	own, since := m.table.layers[0], m.since[r.name]
	e, file := own.edit(r.id), text(own.file(r.id))
	// The file's own text is no change either, though an edit of a key that it includes shows through it.
	if r.Text == r.current || e == nil && r.Text == file {
		return false, false
	}
	if r.Baseline.Text != 0 {
		// No export holds an edit that is broken, so only its age can tell whether the translator is replacing it unawares.
		hidden := e != nil && e.err != nil && len(since) > 0
		return !r.wasExportedAs(r.Text), !r.wasExportedAs(r.current) || hidden
	}
	// With no record of the row, the history tells what it can.
	if len(since) > 0 {
		if previous := since[0].Previous; previous != nil {
			return r.Text != text(parseEdit(*previous).message), true
		}
		return r.Text != file, true
	}
	_, fromOlderRelease := m.table.origins.Latest(hashTranslation(r.name, r.Text))
	return true, e == nil && fromOlderRelease || e != nil && !m.doc.Exported
}

func (m *merge) addDifference(r row, conflict bool) {
	t := m.table
	d := Draft{Locale: t.locale, Context: r.name.context, Key: r.name.key, Text: r.Text, Author: m.options.Author, IfVersion: new(int64)}
	if e := t.layers[0].edit(r.id); e != nil {
		*d.IfVersion = e.Revision // so that an edit made during the import fails it, and is not lost
	}
	source := m.sourceOf(r)
	d.SourceHash = formatHash(source)
	difference := Difference{
		ID: strings.TrimPrefix(d.Context+"|"+d.Key, "|"), Context: d.Context, Key: d.Key, Line: r.Line,
		Current: t.ownText(r.id), Imported: r.Text, Warnings: m.problems(r, d, source), Conflict: conflict,
	}
	if held, ok := m.held[r.name]; ok && held.Text != r.Text {
		conflict = true
		difference.Conflict, difference.Current, difference.Author, difference.Time = true, held.Text, held.Author, held.Time
	} else if conflict {
		m.attribute(&difference, r)
	}
	state := []string{d.Context, d.Key, difference.Current, d.Text, fmt.Sprint(*d.IfVersion, conflict)}
	m.differences.add(append(state, digest(t.sourceMessage(r.id)))...)
	if conflict {
		m.conflicts.add(state...)
	}
	switch {
	case conflict && !m.options.Overwrite && !m.accepted[difference.ID]:
		m.keptConflicts.add(state...)
		m.report.Conflicts = append(m.report.Conflicts, difference)
	case slices.ContainsFunc(difference.Warnings, isError):
		invalid := d.invalid(difference.Warnings...)
		invalid.Line = r.Line
		m.report.Invalid = append(m.report.Invalid, invalid)
	default:
		m.report.Changes, m.drafts, m.overwrites = append(m.report.Changes, difference), append(m.drafts, d), m.overwrites || conflict
	}
}

// sourceOf returns the hash of the source text that the translator had before them.
func (m *merge) sourceOf(r row) uint64 {
	present := m.table.sourceMessage(r.id)
	switch {
	case r.Baseline.Text != 0:
		return r.Baseline.Source
	case m.doc.Exported && r.Source != "" && present != nil && !slices.Equal(strings.Fields(r.Source), strings.Fields(present.ICU())):
		return hashText(r.Source)
	}
	return hashMessage(present)
}

// problems returns what the editor would say of the row's text, and what only an import can notice.
func (m *merge) problems(r row, d Draft, source uint64) []message.Problem {
	present := m.table.sourceMessage(r.id)
	if damage := damageTo(r.Text, r.current, text(present)); damage != "" {
		return []message.Problem{fault("damaged", damage)}
	}
	_, problems, err := m.table.check(d)
	if invalid, ok := errors.AsType[*InvalidError](err); ok {
		return invalid.Problems
	}
	if r.Err != nil {
		return []message.Problem{fault("syntax", r.Err.Error())}
	}
	warn := func(code, text string) {
		problems = append(problems, message.Problem{Severity: message.Warning, Code: code, Text: text, Offset: -1})
	}
	if m.table.source != 0 && source != hashMessage(present) {
		warn("source-changed", "the source has changed since the export, so this translation will be outdated")
	}
	if m.table.source >= m.table.native && r.Text == text(present) && strings.ContainsFunc(r.Text, unicode.IsLetter) {
		warn("same-as-source", "the translation is the source text")
	}
	return problems
}

// attribute says who changed the site's text, and when.
func (m *merge) attribute(d *Difference, r row) {
	if e := m.table.layers[0].edit(r.id); e != nil {
		d.Author, d.Time = e.Author, e.Time
		return
	}
	d.Time = m.table.origins.FirstSeen(hashTranslation(r.name, r.current))
	if since := m.since[r.name]; len(since) > 0 && since[len(since)-1].Time.After(d.Time) {
		d.Author, d.Time = since[len(since)-1].Author, since[len(since)-1].Time
	}
}

// addBlank names a row that brings no text, unless it never had any.
func (m *merge) addBlank(r row) {
	switch {
	case r.Withheld == format.Fuzzy:
		m.skip(r, "fuzzy", "the entry is marked fuzzy; clear the mark if its text is right")
	case r.Withheld == format.Untranslated:
		m.skip(r, "untranslated", "the unit is marked as needing translation, and holds the source text")
	case r.Baseline.Text != 0 && !r.wasExportedAs(""), r.Baseline.Text == 0 && r.current != "", r.Text != "":
		m.skip(r, "empty", "the translation is empty; an import removes no text")
	}
}

func (m *merge) skip(r row, code, reason string) {
	m.report.Skipped = append(m.report.Skipped, SkippedRow{Context: r.Context, Key: r.Key, Line: r.Line, Code: code, Reason: reason})
}
