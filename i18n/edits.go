package i18n

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/weir/weir/internal/eventlog"
)

var errEpochChanged = errors.New("i18n: the database was replaced")

// localeEdits is one locale's edits, whichever files are current.
type localeEdits struct {
	locale string
	due    atomic.Bool // for a load. A timer sets it, which keeps the clock off a request's path.
	loaded atomic.Bool

	// Guarded by Catalog.mu.
	byName  map[name]*edit
	floor   int64 // revision of the newest snapshot taken in; older events are already part of it
	changed int64 // the catalog's revision when byName last changed

	mu     sync.Mutex
	latest *load // running or finished; nil before the first
	timer  *time.Timer
}

func newLocaleEdits(locale string, hasSource bool) *localeEdits {
	e := &localeEdits{locale: locale, byName: map[name]*edit{}}
	e.due.Store(hasSource)
	e.loaded.Store(!hasSource)
	return e
}

// progress is how far the catalog has followed the log.
type progress struct {
	Position
	token string // without a store: identifies the last invalidation
}

func (p *progress) String() string { return fmt.Sprintf("%s:%d:%s", p.Epoch, p.Revision, p.token) }

// follow makes the tables show a batch of events. It fails only if files or edits were to be reread and could not be.
func (c *Catalog) follow(ctx context.Context, batch eventlog.Batch) (err error) {
	if c.ctx.Err() != nil {
		return nil
	}
	if batch.Restored {
		_ = c.snapshots.InvalidateAll(ctx) // the cache retries by itself
		c.origins.observe(c.files())
	}
	var invalidated []string
	next := progress{batch.Position, c.progress.Load().token}
	for _, event := range batch.Events {
		if event.Kind == Invalidated {
			invalidated, next.token = append(invalidated, event.Locale), batch.Token
		}
	}
	c.mu.Lock()
	c.progress.Store(&next)
	if batch.Restored {
		c.forgetRevisions()
	}
	c.takeEvents(batch.Events)
	c.mu.Unlock()

	if len(invalidated) == 0 {
		return nil
	}
	if !batch.Local { // Invalidate has reloaded already
		if err = c.Reload(ctx); err != nil {
			c.config.Logger.Error("the reload failed; the old files go on serving", "error", err)
		}
	}
	return errors.Join(err, c.loadAgain(ctx, invalidated))
}

// takeEvents applies the edits among events in one step. Locales that are not loaded take them too,
// in case a snapshot from before them is on its way. The caller holds mu.
func (c *Catalog) takeEvents(events []Event) {
	changes := editChanges{}
	for _, event := range events {
		e, n := c.edits[event.Locale], nameOf(event.Edit)
		if e == nil || event.Revision <= e.floor || event.Kind != Saved && event.Kind != Reverted {
			continue
		}
		if held := e.byName[n]; held != nil && held.Revision >= event.Revision {
			continue
		}
		if changes[e.locale] == nil {
			changes[e.locale] = map[name]*edit{}
		}
		if event.Kind == Saved {
			changes[e.locale][n] = c.parse(event.Edit)
		} else {
			changes[e.locale][n] = &edit{Edit: event.Edit, reverted: true}
		}
	}
	c.publish(changes)
}

// takeSnapshot makes a locale's edits agree with a snapshot, except where they are newer. If that
// changes nothing, the tables stay as they are. The caller holds mu.
func (c *Catalog) takeSnapshot(e *localeEdits, snapshot Snapshot) error {
	if snapshot.Epoch != c.progress.Load().Epoch {
		return errEpochChanged
	}
	if snapshot.Revision < e.floor {
		return nil
	}
	changes := map[name]*edit{}
	listed := make(map[name]bool, len(snapshot.Edits))
	for _, each := range snapshot.Edits {
		n := nameOf(each)
		listed[n] = true
		if held := e.byName[n]; held == nil || held.Revision <= snapshot.Revision && !held.is(each) {
			each.Locale = e.locale
			changes[n] = c.parse(each)
		}
	}
	for n, held := range e.byName {
		if !listed[n] && !held.reverted && held.Revision <= snapshot.Revision {
			changes[n] = nil
		}
	}
	e.floor = snapshot.Revision
	if first := !e.loaded.Swap(true); first || len(changes) > 0 {
		c.publish(editChanges{e.locale: changes})
	}
	return nil
}

// forgetRevisions keeps the edits of a replaced database as last good values that anything overrides.
// The caller holds mu.
func (c *Catalog) forgetRevisions() {
	changes := editChanges{}
	for locale, e := range c.edits {
		e.floor, changes[locale] = 0, map[name]*edit{}
		for n, held := range e.byName {
			changes[locale][n] = new(*held)
			changes[locale][n].Revision = 0
		}
	}
	c.publish(changes)
}

// publish records changes and shows them in the current tables. The caller holds mu.
func (c *Catalog) publish(changes editChanges) {
	if len(changes) == 0 {
		return
	}
	for locale, edits := range changes {
		c.edits[locale].changed = c.progress.Load().Revision
		for n, e := range edits {
			if e == nil {
				delete(c.edits[locale].byName, n)
			} else {
				c.edits[locale].byName[n] = e
			}
		}
	}
	c.editCount++
	c.current.Load().update(changes)
	if c.host.Edited != nil {
		c.host.Edited()
	}
}

func (e *edit) is(other Edit) bool {
	return !e.reverted && e.Revision == other.Revision && e.Syntax == other.Syntax && e.Text == other.Text
}

// parse reports a broken edit, which then falls back like a broken message in a file.
func (c *Catalog) parse(e Edit) *edit {
	parsed := parseEdit(e)
	if parsed.err != nil {
		c.config.Logger.Warn("a broken edit falls back", "locale", e.Locale, "key", e.Key, "error", parsed.err)
	}
	return parsed
}

// knownEdits returns the edits of the locales, or of all if one of them is "".
func (c *Catalog) knownEdits(locales ...string) (found []*localeEdits) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for locale, e := range c.edits {
		if slices.Contains(locales, "") || slices.Contains(locales, locale) {
			found = append(found, e)
		}
	}
	return found
}
