package store

import (
	"context"
	"database/sql"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/weir/weir/i18n"
	"github.com/weir/weir/internal/database"
)

// Commit applies the changes in order, all or none, and returns the events that it logged.
func (s *Store) Commit(ctx context.Context, changes []i18n.Change) ([]i18n.Event, error) {
	bytes := 0
	for _, c := range changes {
		if !database.Storable(c.Locale, c.Context, c.Key, c.Syntax, c.Text, c.Author, c.SourceHash, c.FileHash) {
			return nil, fmt.Errorf("%w: message %.80q", ErrText, c.Key)
		}
		bytes += len(c.Key) + len(c.Text)
	}
	p := &proposal{changes: slices.Clone(changes)}
	if err := s.commits.Submit(ctx, p, bytes); err != nil {
		return nil, err
	}
	return p.events, p.refusal
}

// A proposal is one call of Commit, and its result.
type proposal struct {
	changes []i18n.Change
	events  []i18n.Event
	refusal error
}

func (s *Store) commitAll(ctx context.Context, tx *sql.Tx, proposals []*proposal) error {
	c := commit{db: s.db, messages: map[string]standing{}}
	if err := c.begin(ctx, tx, proposals); err != nil {
		return err
	}
	for _, p := range proposals {
		p.events, p.refusal = c.apply(p.changes)
	}
	return c.save(ctx, tx)
}

// A commit reads what its changes touch, applies them in memory and writes the result in bulk,
// so that a large import holds the lock briefly.
type commit struct {
	db       *database.DB
	time     time.Time
	revision int64
	messages map[string]standing // by messageID
	events   []i18n.Event
}

// standing is a row of weir_messages.
type standing struct {
	locale string
	edit   i18n.Edit // its Revision is 0 if there is none
	order  int64
}

func messageID(c i18n.Change) string { return database.Digest(c.Locale, c.Context, c.Key) }

func touchesMessage(c i18n.Change) bool { return c.Kind == i18n.Saved || c.Kind == i18n.Reverted }

// begin locks the head, and then reads how the messages stand.
func (c *commit) begin(ctx context.Context, tx *sql.Tx, proposals []*proposal) error {
	// A server that freezes while it holds the lock must not stop the others' edits.
	if err := database.Exec(ctx, tx, c.db.Dialect.Impatient); err != nil {
		return err
	}
	if err := tx.QueryRowContext(ctx, `UPDATE weir_head SET revision = revision RETURNING revision`).Scan(&c.revision); err != nil {
		return err
	}
	c.time = time.Now().UTC().Truncate(time.Microsecond)
	var ids [][]any
	for _, p := range proposals {
		for _, change := range p.changes {
			if touchesMessage(change) {
				id := messageID(change)
				c.messages[id], ids = standing{locale: change.Locale}, append(ids, []any{id})
			}
		}
	}
	return c.db.Bulk(ctx, tx, func(rows *sql.Rows) error {
		var id string
		var m standing
		err := rows.Scan(append(editFields(&m.edit), &id, &m.locale, &m.order)...)
		c.messages[id] = m
		return err
	}, `SELECT `+editColumns("e")+`, m.id, m.locale, m.ordinal
		FROM weir_messages m LEFT JOIN weir_events e ON e.revision = m.revision WHERE m.id IN (%s)`, ids)
}

// apply adds all of the changes to the commit, or none.
func (c *commit) apply(changes []i18n.Change) (events []i18n.Event, err error) {
	touched := map[string]standing{}
	for _, change := range changes {
		event, logged := change.Event, true
		event.Revision, event.Time, event.Previous = c.revision+int64(len(events))+1, c.time, nil
		if touchesMessage(change) {
			id := messageID(change)
			m, again := touched[id]
			if !again {
				m = c.messages[id]
			}
			switch {
			case change.Idempotent && m.reflects(event):
				m.order, logged = max(m.order, change.Order), false
			case change.IfVersion != nil && *change.IfVersion != m.edit.Revision:
				return nil, i18n.ErrStale
			default:
				logged = m.take(&event, change.Order)
			}
			touched[id] = m
		}
		if logged {
			events = append(events, event)
		}
	}
	maps.Copy(c.messages, touched)
	c.revision += int64(len(events))
	c.events = append(c.events, events...)
	return events, nil
}

// reflects reports whether the message already stands as the event would leave it.
func (m *standing) reflects(event i18n.Event) bool {
	if m.edit.Revision == 0 || event.Kind == i18n.Reverted {
		return m.edit.Revision == 0 && event.Kind == i18n.Reverted
	}
	return m.edit.Syntax == event.Syntax && m.edit.Text == event.Text && m.edit.SourceHash == event.SourceHash && m.edit.FileHash == event.FileHash
}

// take applies an edit or a revert and fills in its Previous, unless it is out of turn or has nothing to do.
func (m *standing) take(event *i18n.Event, order int64) bool {
	if order > 0 && order <= m.order {
		return false
	}
	m.order = max(m.order, order)
	if m.edit.Revision != 0 {
		event.Previous = new(m.edit)
	}
	if event.Kind == i18n.Reverted {
		m.edit = i18n.Edit{}
		return event.Previous != nil
	}
	m.edit = event.Edit
	return true
}

func (c *commit) save(ctx context.Context, tx *sql.Tx) error {
	var events, messages [][]any
	for _, e := range c.events {
		var previous int64
		if e.Previous != nil {
			previous = e.Previous.Revision
		}
		events = append(events, []any{e.Revision, string(e.Kind), database.Digest(e.Context, e.Key), e.Locale, e.Context, e.Key,
			e.Syntax, e.Text, e.Author, e.SourceHash, e.FileHash, e.Time.UnixMicro(), previous, database.List(e.Tags), database.List(e.Paths)})
	}
	for id, m := range c.messages {
		messages = append(messages, []any{id, m.locale, m.edit.Revision, m.order})
	}
	if err := c.db.Bulk(ctx, tx, nil, eventsTable.insert(), events); err != nil {
		return err
	}
	upsert := messagesTable.insert() + ` ON CONFLICT (id) DO UPDATE SET revision = excluded.revision, ordinal = excluded.ordinal`
	if err := c.db.Bulk(ctx, tx, nil, upsert, messages); err != nil {
		return err
	}
	if err := c.prune(ctx, tx); err != nil {
		return err
	}
	_, err := tx.ExecContext(ctx, `UPDATE weir_head SET revision = $1`, c.revision)
	return err
}
