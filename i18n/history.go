package i18n

import (
	"context"
	"errors"
	"fmt"
)

// ErrUnknownRevision means that the log has no edit or revert with that revision.
var ErrUnknownRevision = errors.New("i18n: no edit has that revision")

// History returns a page of the log: 100 events unless q.Limit says otherwise, and at most 1,000.
func (ed *Editor) History(ctx context.Context, q EventQuery) ([]Event, error) {
	if ed.store == nil {
		return nil, ErrReadOnly
	}
	if locale, err := ed.catalog.editable(q.Locale); err == nil {
		q.Locale = locale
		t := ed.catalog.current.Load().editable(locale).table.Load()
		q.Key = t.storedName(t.canonical(name{q.Context, q.Key})).key
	}
	q.Limit = pageSize(q.Limit)
	events, err := ed.store.Events(ctx, q)
	if err != nil {
		return nil, fmt.Errorf("i18n: reading the history: %w", err)
	}
	return append([]Event{}, events...), nil
}

// Undo puts back what the event with this revision replaced, as a new event.
// It fails with [ErrStale] if the message has changed to anything else since, so a repeated call does no harm.
func (ed *Editor) Undo(ctx context.Context, revision int64, author string) (Entry, error) {
	events, err := ed.History(ctx, EventQuery{After: revision - 1, EditsOnly: true, Limit: 1})
	if err != nil {
		return Entry{}, err
	}
	if len(events) == 0 || events[0].Revision != revision {
		return Entry{}, ErrUnknownRevision
	}
	event := events[0]
	d := Draft{Locale: event.Locale, Context: event.Context, Key: event.Key, Author: author, IfVersion: new(revision)}
	if event.Kind == Reverted {
		// Every revert leaves version 0, so only the log can tell whether this was the last one.
		later, err := ed.History(ctx, EventQuery{After: revision, Locale: d.Locale, Context: d.Context, Key: d.Key, EditsOnly: true, Limit: 1})
		if err != nil {
			return Entry{}, err
		}
		if len(later) == 0 {
			*d.IfVersion = 0
		}
	}
	if event.Previous == nil {
		return ed.Revert(ctx, d)
	}
	d.Syntax, d.Text, d.SourceHash = event.Previous.Syntax, event.Previous.Text, event.Previous.SourceHash
	entry, _, err := ed.Save(ctx, d)
	return entry, err
}
