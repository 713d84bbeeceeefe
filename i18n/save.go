package i18n

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/weir/weir/i18n/message"
)

// maxNewKeyLength limits the context and key of a message that no file has.
const maxNewKeyLength = 1000

// A Draft is an edit to be made.
type Draft struct {
	Locale  string `json:"locale"`
	Context string `json:"context,omitempty"`
	Key     string `json:"key"`
	Syntax  string `json:"syntax,omitempty"` // empty means ICU
	Text    string `json:"message"`
	Author  string `json:"author,omitempty"`
	// IfVersion, unless nil, is the [Entry.Version] that the author saw. If that has changed the edit fails with [ErrStale].
	IfVersion *int64 `json:"if_version,omitempty"`
	// SourceHash, unless empty, is the [Entry.SourceHash] that the text was translated from. If that has changed the edit is outdated.
	SourceHash string `json:"source_hash,omitempty"`
}

// An InvalidError says why a draft was refused.
type InvalidError struct {
	Locale   string            `json:"locale"`
	Context  string            `json:"context,omitempty"`
	Key      string            `json:"key"`
	Line     int               `json:"line,omitempty"` // in an imported file
	Problems []message.Problem `json:"problems"`

	cause error
}

func (e *InvalidError) Error() string {
	return fmt.Sprintf("i18n: %s: %q: %s", clip(e.Locale), clip(e.Key), e.Reason())
}

// Reason lists the errors among the problems.
func (e *InvalidError) Reason() string {
	var faults []string
	for _, problem := range e.Problems {
		if isError(problem) {
			faults = append(faults, problem.Error())
		}
	}
	return strings.Join(faults, "; ")
}

// Unwrap returns [ErrUnknownLocale] if that is what is wrong.
func (e *InvalidError) Unwrap() error { return e.cause }

func (d Draft) name() name { return name{d.Context, d.Key} }

func (d Draft) invalid(problems ...message.Problem) *InvalidError {
	return &InvalidError{Locale: d.Locale, Context: d.Context, Key: d.Key, Problems: problems}
}

func isError(p message.Problem) bool { return p.Severity == message.Error }

func fault(code, text string) message.Problem {
	return message.Problem{Severity: message.Error, Code: code, Text: text, Offset: -1}
}

// Check validates a draft against the source message without saving it. It returns the parsed
// message and any warnings, or an [*InvalidError].
func (ed *Editor) Check(ctx context.Context, d Draft) (*message.Message, []message.Problem, error) {
	t, err := ed.tableFor(ctx, &d)
	if err != nil {
		return nil, nil, err
	}
	return t.check(d)
}

// tableFor returns the table of a draft's locale, and resolves its key if that is an alias.
func (ed *Editor) tableFor(ctx context.Context, d *Draft) (*Table, error) {
	locale, err := ed.catalog.editable(d.Locale)
	if err != nil {
		invalid := d.invalid(fault("unknown-locale", fmt.Sprintf("the site has no locale %q", clip(d.Locale))))
		invalid.cause = err
		return nil, invalid
	}
	t, err := ed.catalog.current.Load().loadedTable(ctx, locale)
	if err == nil {
		d.Key = t.canonical(d.name()).key
	}
	return t, err
}

func (t *Table) check(d Draft) (*message.Message, []message.Problem, error) {
	id := t.index.id(d.name())
	model := t.model(id)
	if model == nil && !t.layers[0].has(id) && !validNewName(d.name()) {
		return nil, nil, d.invalid(fault("key", fmt.Sprintf("a new key must be 1 to %d bytes of text without control characters", maxNewKeyLength)))
	}
	if !utf8.ValidString(d.Text) || strings.ContainsRune(d.Text, 0) {
		return nil, nil, d.invalid(fault("encoding", "the message must be UTF-8 text without NUL"))
	}
	if blank(d.Text) && (model == nil || !blank(model.ICU())) {
		return nil, nil, d.invalid(fault("blank", "the message is blank; revert it to return to the file's text"))
	}
	m, err := message.Parse(message.Syntax(d.Syntax), d.Text, t.locale)
	if err != nil {
		problem := fault("syntax", err.Error())
		if syntax, ok := errors.AsType[*message.SyntaxError](err); ok {
			problem.Text, problem.Offset = syntax.Reason, syntax.Offset
		}
		return nil, nil, d.invalid(problem)
	}
	problems := message.ValidateEdit(m, model, t.layers[0].file(id))
	if slices.ContainsFunc(problems, isError) {
		return nil, nil, d.invalid(problems...)
	}
	if model == nil {
		// Not an error: during a deploy another server's files may have the key already.
		problems = append(problems, message.Problem{Severity: message.Warning, Code: "unknown-key", Text: "no catalog file has this key", Offset: -1})
	}
	return m, problems, nil
}

func blank(text string) bool { return strings.TrimSpace(text) == "" }

func validNewName(n name) bool {
	both := n.context + n.key
	return n.key != "" && len(both) <= maxNewKeyLength && utf8.ValidString(both) && !strings.ContainsFunc(both, unicode.IsControl)
}

// model returns the message that says which arguments and tags a translation may use. Files come
// before edits, since views are written against the files.
func (t *Table) model(id int) *message.Message {
	for _, l := range t.layers[t.source:] {
		if m := l.file(id); m != nil {
			return m
		}
	}
	if m := t.layers[t.source].message(id); m != nil && t.source != 0 {
		return m
	}
	for _, l := range t.layers[:t.source] {
		if m := l.file(id); m != nil {
			return m
		}
	}
	return nil
}

// change turns a valid draft into what the store needs.
func (t *Table) change(d Draft) Change {
	id := t.index.id(d.name())
	return Change{IfVersion: d.IfVersion, Idempotent: true, Event: Event{Kind: Saved, Edit: Edit{
		Locale: t.locale, Context: d.Context, Key: t.storedName(d.name()).key, Syntax: cmp.Or(d.Syntax, string(message.ICU)), Text: d.Text, Author: d.Author,
		SourceHash: cmp.Or(d.SourceHash, digest(t.sourceMessage(id))), FileHash: digest(t.layers[0].file(id)),
	}}}
}

// Save validates and stores an edit, and returns the message's new state and any warnings.
// This server shows the edit when Save returns without an error. Saving what the message says already
// succeeds, whatever d.IfVersion is, and makes no new edit. It confirms a translation that is outdated.
func (ed *Editor) Save(ctx context.Context, d Draft) (Entry, []message.Problem, error) {
	warnings, err := ed.save(ctx, []Draft{d}, 0)
	if err != nil {
		return Entry{}, nil, err
	}
	return ed.entryNow(ctx, d), warnings, nil
}

// SaveAll stores every draft, or none. If order is positive, a message that has had a higher or
// equal order is left alone: number deliveries as they arrive, and they may be saved in any order, or twice.
func (ed *Editor) SaveAll(ctx context.Context, drafts []Draft, order int64) error {
	_, err := ed.save(ctx, drafts, order)
	return err
}

func (ed *Editor) save(ctx context.Context, drafts []Draft, order int64) (warnings []message.Problem, err error) {
	if err := ed.begin(ctx); err != nil || len(drafts) == 0 {
		return nil, err
	}
	changes, repeated := make([]Change, len(drafts)), map[*Table][]Draft{}
	for i, d := range drafts {
		t, err := ed.tableFor(ctx, &d)
		if err != nil {
			return nil, err
		}
		var m *message.Message
		if m, warnings, err = t.check(d); err != nil {
			return nil, err
		}
		if changes[i] = t.change(d); t.showsFromFile(d.name(), m) && (ed.origins != nil || !t.outdated(t.index.id(d.name()))) {
			changes[i] = t.revert(d) // an edit would hide the file's next text
		}
		if ed.origins != nil && t.ownText(t.index.id(d.name())) == m.ICU() {
			repeated[t] = append(repeated[t], d)
		}
		changes[i].Order = order
	}
	if err := ed.catalog.log.Append(ctx, changes...); err != nil {
		return nil, err
	}
	for t, drafts := range repeated {
		if err := ed.confirm(ctx, t, drafts); err != nil {
			return nil, err
		}
	}
	return warnings, nil
}

// showsFromFile reports whether the file's text shows, and is m.
func (t *Table) showsFromFile(n name, m *message.Message) bool {
	id := t.index.id(n)
	return t.layers[0].file(id) != nil && !t.is(id, Edited) && t.ownText(id) == m.ICU()
}

func (t *Table) revert(d Draft) Change {
	return Change{IfVersion: d.IfVersion, Idempotent: true, Event: Event{Kind: Reverted, Edit: Edit{Locale: t.locale, Context: d.Context, Key: t.storedName(d.name()).key, Author: d.Author}}}
}

// Revert removes a message's edit, if it has one, so that the file's text shows. It ignores d.Text.
func (ed *Editor) Revert(ctx context.Context, d Draft) (Entry, error) {
	if err := ed.begin(ctx); err != nil {
		return Entry{}, err
	}
	t, err := ed.tableFor(ctx, &d)
	if err != nil {
		return Entry{}, err
	}
	if t.is(t.index.id(d.name()), Edited) {
		if err := ed.catalog.log.Append(ctx, t.revert(d)); err != nil {
			return Entry{}, err
		}
	}
	return ed.entryNow(ctx, d), nil
}

func (ed *Editor) entryNow(ctx context.Context, d Draft) Entry {
	t := ed.catalog.current.Load().editable(d.Locale).table.Load()
	n := t.canonical(d.name())
	// An edit for the present source needs no origins, whose first reading would delay the answer.
	if id := t.index.id(n); !t.is(id, Edited) || t.outdated(id) {
		t = ed.withOrigins(ctx, t)[0]
	}
	return ed.entryOf(ctx, t, n)
}
