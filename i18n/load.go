package i18n

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/weir/weir/cache"
)

const (
	// Requests wait this long for a locale's first load, and briefly for an expired one. Longer waits
	// show fewer pages with old text while the database is slow, and delay more of them.
	coldWait    = time.Second
	expiredWait = 100 * time.Millisecond
	// retryGap spaces the loads from a source that is failing.
	retryGap = time.Second
)

// A load brings one locale's edits from the cache into the tables. The cache shares, times out and
// schedules the reads of the source; a load adds only how long requests wait for the result.
type load struct {
	deadline time.Time // after it, requests take the last good table
	done     chan struct{}

	// Set before done is closed.
	expires time.Time
	err     error
}

// wait reports whether the load finished before the deadline and the context.
func (l *load) wait(ctx context.Context, deadline time.Time) bool {
	if left := time.Until(deadline); left > 0 {
		select {
		case <-l.done:
		case <-ctx.Done():
		case <-time.After(left):
		}
	}
	return l.finished()
}

func (l *load) finished() bool {
	select {
	case <-l.done:
		return true
	default:
		return false
	}
}

// refresh starts the loads that are due, side by side, and waits for each until its deadline.
func (c *Catalog) refresh(ctx context.Context, edits []*localeEdits) {
	for _, e := range edits {
		c.loadIfDue(ctx, e)
	}
	for _, e := range edits {
		// An invalidation may replace the load that is being awaited.
		for l := e.latestLoad(); e.due.Load() && l != nil && l.wait(ctx, l.deadline) && l != e.latestLoad(); {
			l = e.latestLoad()
		}
	}
}

func (e *localeEdits) latestLoad() *load {
	e.mu.Lock()
	defer e.mu.Unlock()
	return e.latest
}

func (c *Catalog) loadIfDue(ctx context.Context, e *localeEdits) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.due.Load() && (e.latest == nil || e.latest.finished()) {
		c.startLoad(ctx, e)
	}
}

// startLoad starts a load in place of any other. The caller holds e.mu.
func (c *Catalog) startLoad(caller context.Context, e *localeEdits) *load {
	l := &load{deadline: c.deadlineAfter(e.latest), done: make(chan struct{})}
	e.latest = l
	ctx := cache.WithTally(c.ctx, cache.TallyFrom(caller))
	if !c.spawn(func() { c.runLoad(ctx, e, l) }) {
		l.err = cache.ErrClosed
		e.due.Store(false)
		close(l.done)
	}
	return l
}

// deadlineAfter returns until when requests wait for the load that follows previous.
func (c *Catalog) deadlineAfter(previous *load) time.Time {
	now, failing := time.Now(), c.log.ReadsFail()
	switch {
	case previous == nil && failing: // Redis may have a copy
		return now.Add(expiredWait)
	case previous == nil:
		return now.Add(coldWait)
	case !previous.finished():
		return previous.deadline
	case failing || previous.err != nil || now.Before(previous.expires):
		return now
	}
	return now.Add(expiredWait)
}

func (c *Catalog) runLoad(ctx context.Context, e *localeEdits, l *load) {
	// The key names the latest event that this server has, so no tier can answer with anything older.
	item, err := c.snapshots.Fetch(ctx, e.locale+"@"+c.progress.Load().String())
	if err != nil || c.config.Store == nil {
		c.log.NoteRead(err)
	}
	var ahead []Event
	if err == nil {
		if ahead, err = c.eventsBefore(ctx, item.Value.Position); !e.loaded.Load() {
			err = nil // a snapshot ahead of its turn is better than no edits at all
		}
	}

	c.mu.Lock()
	defer c.mu.Unlock()
	// A load that an invalidation replaced may have read the source too early.
	if err == nil && e.latestLoad() == l {
		c.takeEvents(ahead)
		err = c.takeSnapshot(e, item.Value)
	}
	e.finishLoad(l, item, err)
}

// finishLoad ends l and, unless it was replaced, schedules the next.
func (e *localeEdits) finishLoad(l *load, item cache.Item[Snapshot], err error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	defer close(l.done)
	if e.latest != l {
		return
	}
	l.expires, l.err = item.Expires, err
	next := time.Until(item.Refresh)
	if err != nil {
		next = retryGap
	}
	e.due.Store(false)
	if e.timer != nil {
		e.timer.Stop()
	}
	e.timer = time.AfterFunc(next, func() { e.due.Store(true) })
}

// eventsBefore returns the events that a snapshot includes and this server has yet to hear of.
// Without them a table could mix a locale at one revision with its fallback at another.
func (c *Catalog) eventsBefore(ctx context.Context, snapshot Position) ([]Event, error) {
	at := c.progress.Load()
	if snapshot.Epoch == at.Epoch && snapshot.Revision <= at.Revision {
		return nil, nil
	}
	c.log.PollSoon()
	if snapshot.Epoch != at.Epoch {
		return nil, nil
	}
	return c.log.Read(ctx, at.Revision)
}

// readSource is the cache's loader.
func (c *Catalog) readSource(ctx context.Context, key string) (snapshot Snapshot, err error) {
	locale, _, _ := strings.Cut(key, "@")
	if c.config.Store != nil {
		snapshot, err = c.config.Store.Snapshot(ctx, locale)
	} else {
		snapshot.Edits, err = c.config.Source.Edits(ctx, locale)
		snapshot.Edits = slices.Clone(snapshot.Edits)
		for i := range snapshot.Edits {
			snapshot.Edits[i].Revision = 0 // only a store's revisions order anything
		}
	}
	if err != nil {
		return snapshot, fmt.Errorf("reading the edits of %s: %w", locale, err)
	}
	return snapshot, nil
}

// loadAgain loads the edits of those locales that are in use, and waits briefly for them. "" means every locale.
func (c *Catalog) loadAgain(ctx context.Context, locales []string) (err error) {
	var loads []*load
	for _, e := range c.knownEdits(locales...) {
		e.mu.Lock()
		if e.latest != nil {
			loads = append(loads, c.startLoad(ctx, e))
		}
		e.mu.Unlock()
	}
	deadline := time.Now().Add(coldWait)
	for _, l := range loads {
		if l.wait(ctx, deadline) && l.err != nil {
			err = l.err
		}
	}
	return err
}

// loadedTable is Table for editing, which must not mistake edits that it could not read for none.
func (t *Tables) loadedTable(ctx context.Context, locale string) (*Table, error) {
	for _, e := range t.editable(locale).edits {
		for !e.loaded.Load() {
			e.mu.Lock()
			l := e.latest
			if l == nil || l.finished() && !e.loaded.Load() {
				l = t.catalog.startLoad(ctx, e)
			}
			e.mu.Unlock()
			select {
			case <-l.done:
			case <-ctx.Done():
				return nil, ctx.Err()
			}
			if l.err != nil {
				return nil, l.err
			}
		}
	}
	t.catchUp() // edits are marked as loaded a moment before their table is published, both under mu
	return t.latest(ctx, t.editable(locale)), nil
}
