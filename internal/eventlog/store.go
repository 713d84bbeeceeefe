package eventlog

import (
	"context"
	"errors"
	"time"
)

// An Edit is a text that replaces what the catalog files say for one message in one locale.
type Edit struct {
	Locale  string `json:"locale,omitempty"`
	Context string `json:"context,omitempty"`
	Key     string `json:"key,omitempty"`
	Syntax  string `json:"syntax,omitempty"` // empty means ICU
	Text    string `json:"message"`
	Author  string `json:"author,omitempty"`

	SourceHash string `json:"source_hash,omitempty"` // of the default locale's message when the edit was made
	FileHash   string `json:"file_hash,omitempty"`   // of the file's message that it replaced

	Revision int64     `json:"revision,omitempty"`
	Time     time.Time `json:"time,omitzero"`
}

// A Store keeps edits and the log of events that led to them. Package app/store has one for SQL.
//
// The log is the outbox: a change and the event that announces it commit together, and every
// server follows the log. Redis only makes the events travel faster.
type Store interface {
	// Head returns the position of the latest event.
	Head(ctx context.Context) (Position, error)
	// Snapshot returns a locale's edits and the head, read in one consistent view.
	Snapshot(ctx context.Context, locale string) (Snapshot, error)
	// Events returns the part of the log that q selects. Old invalidations and purges may have been pruned.
	Events(ctx context.Context, q EventQuery) ([]Event, error)
	// Commit applies the changes in order, all or none, and returns the events that it logged.
	// Their revisions continue the log without a gap.
	Commit(ctx context.Context, changes []Change) ([]Event, error)
}

// A Position is a place in a store's log.
type Position struct {
	Epoch    string `json:"epoch"`    // random; identifies the database, and a restore renews it
	Revision int64  `json:"revision"` // 0 before the first event
}

// A Snapshot is all the edits of one locale as of a position.
type Snapshot struct {
	Position
	Edits []Edit `json:"edits"`
}

// EventKind says what an [Event] did.
type EventKind string

// The kinds of event.
const (
	Saved       EventKind = "edit"       // the Edit replaces any earlier one for its message
	Reverted    EventKind = "revert"     // the message has no edit any more
	Invalidated EventKind = "invalidate" // servers reread files and edits: of Locale, or all if it is empty
	Purged      EventKind = "purge"      // servers drop cached pages by Tags and Paths, or all if both are empty
)

// An Event is one entry of the log. Every kind has Revision, Time and Author.
type Event struct {
	Kind EventKind `json:"kind"`
	Edit
	// Previous is the edit that this one replaced or removed, or nil if the file's text was showing.
	// A store keeps at least its Syntax, Text and Revision.
	Previous *Edit    `json:"previous,omitempty"`
	Tags     []string `json:"tags,omitempty"`
	Paths    []string `json:"paths,omitempty"`
}

// An EventQuery selects events. Zero fields select everything.
type EventQuery struct {
	After, Before int64 // revisions, both exclusive
	Locale        string
	Context, Key  string // Context counts only when Key is set
	EditsOnly     bool   // only Saved and Reverted
	Newest        bool   // newest first instead of oldest first
	Limit         int
}

// A Change is an event to be logged. The store fills in Revision, Time and Previous.
// Reverting a message that has no edit logs nothing.
type Change struct {
	Event
	// IfVersion, unless nil, must be the Revision of the message's edit, or 0 if it has none.
	// Otherwise the whole commit fails with [ErrStale].
	IfVersion *int64
	// Order, if positive, ranks changes that may arrive out of turn. The store remembers each
	// message's highest Order, through reverts too, and skips a change that does not exceed it.
	Order int64
	// Idempotent skips the change, whatever IfVersion says, if the message already stands as it would leave it.
	Idempotent bool
}

// ErrStale means that a message changed after the version that the caller had seen.
var ErrStale = errors.New("the message was changed by someone else")
