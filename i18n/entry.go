package i18n

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/weir/weir/i18n/message"
)

// A Status is something that a translator should know about a message. It can have several, or none.
type Status string

// The statuses of a message.
const (
	Missing  Status = "missing"  // visitors see another language, or the key
	Edited   Status = "edited"   // an edit replaces the file's text
	Outdated Status = "outdated" // the source has changed since it was translated
	Invalid  Status = "invalid"  // it does not parse, or does not fit the source
	Merged   Status = "merged"   // the file now says the same as the edit
	Conflict Status = "conflict" // the file's text has changed to something else since the edit
)

var allStatuses = [...]Status{Missing, Edited, Outdated, Invalid, Merged, Conflict}

// An Entry is the state of one message in one locale. Its texts are in ICU syntax.
type Entry struct {
	Locale   string   `json:"locale"`
	Context  string   `json:"context,omitempty"`
	Key      string   `json:"key"`
	Text     string   `json:"message"`        // the locale's own; empty if it has none
	Source   string   `json:"source"`         // the default locale's
	File     string   `json:"file"`           // what the locale's file says
	Note     string   `json:"note,omitempty"` // for translators, from the default locale's file or else the locale's own
	Statuses []Status `json:"statuses"`
	Problem  string   `json:"problem,omitempty"` // why it is invalid

	SourceHash string `json:"source_hash,omitempty"` // identifies Source, for [Draft.SourceHash]
	// PreviousSource is the source that an outdated translation was made for, if that text is still known.
	PreviousSource string `json:"previous_source,omitempty"`
	madeFor        uint64 // its hash

	// Of the edit, if there is one. Version is its revision.
	Version int64     `json:"version"`
	Author  string    `json:"author,omitempty"`
	Time    time.Time `json:"time,omitzero"`
}

func text(m *message.Message) string {
	if m == nil {
		return ""
	}
	return m.ICU()
}

// sourceMessage returns what the default locale shows.
func (t *Table) sourceMessage(id int) *message.Message {
	return firstMessage(t.layers[t.source:], id)
}

func firstMessage(layers []*layer, id int) *message.Message {
	for _, l := range layers {
		if m := l.message(id); m != nil {
			return m
		}
	}
	return nil
}

// listed reports whether a message is one of the locale's to translate. Built-in ones are not, until the site has its own.
func (t *Table) listed(id int) bool { return t.layers[0].has(id) || t.layers[t.source].has(id) }

// ownText returns the locale's text, as written if it does not parse, so that it can be mended.
func (t *Table) ownText(id int) string {
	own := t.layers[0]
	if e := own.edit(id); e != nil && e.err != nil {
		return e.Text
	}
	if m := own.message(id); m != nil {
		return m.ICU()
	}
	return own.broken[id].Text
}

func (t *Table) entry(id int, n name) Entry {
	own := t.layers[0]
	entry := Entry{
		Locale: t.locale, Context: n.context, Key: n.key,
		Text: t.ownText(id), Source: text(t.sourceMessage(id)), File: text(own.file(id)),
		Statuses: []Status{}, Problem: t.problem(id), SourceHash: digest(t.sourceMessage(id)),
		Note: t.note(id),
	}
	for _, status := range allStatuses {
		if t.is(id, status) {
			entry.Statuses = append(entry.Statuses, status)
		}
	}
	if source, outdated := t.madeFor(id); outdated {
		entry.madeFor = source
	}
	if e := own.edit(id); e != nil {
		entry.Version, entry.Author, entry.Time = e.Revision, e.Author, e.Time
	}
	return entry
}

func (t *Table) is(id int, status Status) bool {
	own := t.layers[0]
	switch status {
	case Missing:
		return firstMessage(t.layers[:t.native], id) == nil
	case Edited:
		return own.edit(id) != nil
	case Outdated:
		return t.outdated(id)
	case Invalid:
		return t.problem(id) != ""
	case Merged:
		return own.merged(id)
	case Conflict:
		e := own.edit(id)
		return e.stored() && e.FileHash != digest(own.file(id)) && !own.merged(id)
	}
	return false
}

// stored reports whether e came from a store, and so has hashes.
func (e *edit) stored() bool { return e != nil && e.Revision > 0 }

func (l *layer) merged(id int) bool {
	e, file := l.edit(id), l.file(id)
	return e != nil && e.message != nil && file != nil && e.message.ICU() == file.ICU()
}

func (t *Table) problem(id int) string {
	own := t.layers[0]
	if e := own.edit(id); e != nil && e.err != nil {
		return e.err.Error()
	}
	m := own.message(id)
	if m == nil {
		if broken, ok := own.broken[id]; ok {
			return broken.Error()
		}
		return ""
	}
	if plain, ok := m.Constant(); ok && !strings.Contains(plain, "<") {
		return "" // most messages have neither arguments nor tags to get wrong
	}
	var problems []message.Problem
	if own.edit(id) != nil {
		problems = message.ValidateEdit(m, t.model(id), own.file(id))
	} else {
		problems = message.ValidateFile(m, t.model(id))
	}
	if i := slices.IndexFunc(problems, isError); i >= 0 {
		return problems[i].Error()
	}
	return ""
}

func (t *Table) note(id int) string {
	return cmp.Or(t.layers[t.source].notes[id], t.layers[0].notes[id])
}
