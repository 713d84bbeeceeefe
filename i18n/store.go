package i18n

import (
	"context"

	"github.com/weir/weir/internal/eventlog"
)

// An Edit is a text that replaces what the catalog files say for one message in one locale.
// A [Source] fills in Key and Text, and if needed Context and Syntax, whose default is ICU.
type Edit = eventlog.Edit

// A Source supplies translations from somewhere other than the files, such as your own database.
type Source interface {
	// Edits returns all that the source has for exactly this locale. Nothing is a valid answer.
	Edits(ctx context.Context, locale string) ([]Edit, error)
}

// SourceFunc makes a function a [Source].
type SourceFunc func(ctx context.Context, locale string) ([]Edit, error)

// Edits calls f.
func (f SourceFunc) Edits(ctx context.Context, locale string) ([]Edit, error) { return f(ctx, locale) }

// A Store keeps edits and the log of events that led to them. Package app/store has one for SQL.
type Store = eventlog.Store

// The types that a [Store] and [Editor.History] deal in.
type (
	Position   = eventlog.Position   // a place in the log: Epoch identifies the database, Revision the event
	Snapshot   = eventlog.Snapshot   // all the Edits of one locale as of a Position
	Event      = eventlog.Event      // one entry of the log: its Kind, an Edit, and the Previous one
	EventKind  = eventlog.EventKind  // what an event did
	EventQuery = eventlog.EventQuery // selects events by After, Before, Locale, Key and so on
	Change     = eventlog.Change     // an event to be logged, and the conditions for logging it
)

// The kinds of event.
const (
	Saved       = eventlog.Saved       // the Edit replaces any earlier one for its message
	Reverted    = eventlog.Reverted    // the message has no edit any more
	Invalidated = eventlog.Invalidated // servers reread their files and edits
	Purged      = eventlog.Purged      // servers drop cached pages
)

// A Server is one process's report of its Name, its Revision and any ReloadError.
type Server = eventlog.Server

var (
	// ErrStale means that a message changed after the version that the caller had seen.
	ErrStale = eventlog.ErrStale
	// ErrOtherDatabase means that a live server shares this one's Redis namespace but not its database.
	ErrOtherDatabase = eventlog.ErrOtherDatabase
)
