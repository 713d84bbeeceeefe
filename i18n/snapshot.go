package i18n

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
)

var errEpochChanged = errors.New("i18n: the database was replaced")

// fly reads a locale's edits through the cache and takes them in, unless the flight was replaced.
func (c *Catalog) fly(ctx context.Context, s *shelf, f *flight) {
	defer close(f.done)
	// The key names the latest news that this server has, so no tier can answer with anything older.
	key := s.locale + "@" + c.follower.progress.Load().version()
	item, err := c.snapshots.Fetch(ctx, key)
	if err != nil || c.config.Store == nil {
		c.noteSource(err)
	}
	var ahead []Event
	if err == nil {
		if ahead, err = c.eventsBefore(ctx, item.Value.Position); !s.loaded.Load() {
			err = nil // a snapshot ahead of its turn is better than no edits at all
		}
	}

	c.mu.Lock()
	defer c.mu.Unlock()
	if !s.flying(f) {
		return
	}
	if err == nil {
		c.layEdits(ahead)
		err = c.takeIn(s, item.Value)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.flight == f {
		f.err = err
		s.land(item, err)
	}
}

// eventsBefore returns the events that a snapshot includes and this server has yet to hear of.
// Without them a table could mix a locale at one revision with its fallback at another.
func (c *Catalog) eventsBefore(ctx context.Context, snapshot Position) ([]Event, error) {
	at := c.position()
	if snapshot.Epoch == at.Epoch && snapshot.Revision <= at.Revision {
		return nil, nil
	}
	signal(c.follower.missed)
	if snapshot.Epoch != at.Epoch {
		return nil, nil
	}
	return c.readLog(ctx, at.Revision)
}

func (s *shelf) flying(f *flight) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.flight == f
}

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
		return snapshot, fmt.Errorf("i18n: reading the edits of %s: %w", locale, err)
	}
	return snapshot, nil
}

// takeIn makes a shelf agree with a snapshot, except where it has newer news. If that changes
// nothing, the tables stay as they are. The caller holds mu.
func (c *Catalog) takeIn(s *shelf, snapshot Snapshot) error {
	if snapshot.Epoch != c.position().Epoch {
		return errEpochChanged
	}
	if snapshot.Revision < s.floor {
		return nil
	}
	names := indexer{index: c.index}
	changes := map[int]*edit{}
	listed := make(map[int]bool, len(snapshot.Edits))
	for _, e := range snapshot.Edits {
		id := names.add(e.name())
		listed[id] = true
		if held := s.layer.edits.at(id); held == nil || held.Revision <= snapshot.Revision && !held.is(e) {
			e.Locale = s.locale
			changes[id] = c.parse(e)
		}
	}
	for id, held := range s.layer.edits.all() {
		if !listed[id] && !held.reverted && held.Revision <= snapshot.Revision {
			changes[id] = nil
		}
	}
	c.index, s.floor = names.done(), snapshot.Revision
	if first := !s.loaded.Swap(true); first || len(changes) > 0 {
		c.publish(map[*shelf]map[int]*edit{s: changes})
	}
	return nil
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

// layEdits applies the edits among events in one step, and copies only the chunks that they touch.
// Shelves that are not loaded take them too, in case a snapshot from before them is on its way.
// The caller holds mu.
func (c *Catalog) layEdits(events []Event) {
	names := indexer{index: c.index}
	changes := map[*shelf]map[int]*edit{}
	for _, event := range events {
		s := c.shelves[event.Locale]
		if s == nil || event.Revision <= s.floor || event.Kind != Saved && event.Kind != Reverted {
			continue
		}
		id := names.add(event.name())
		if held := s.layer.edits.at(id); held != nil && held.Revision >= event.Revision {
			continue
		}
		if changes[s] == nil {
			changes[s] = map[int]*edit{}
		}
		if event.Kind == Saved {
			changes[s][id] = c.parse(event.Edit)
		} else {
			changes[s][id] = &edit{Edit: event.Edit, reverted: true}
		}
	}
	c.index = names.done()
	c.publish(changes)
}

// forgetRevisions keeps the edits of a replaced database as last good values that anything overrides.
// The caller holds mu.
func (c *Catalog) forgetRevisions() {
	for _, s := range c.shelves {
		changes := map[int]*edit{}
		for id, held := range s.layer.edits.all() {
			changes[id] = new(*held)
			changes[id].Revision = 0
		}
		s.layer, s.floor = s.layer.with(changes), 0
	}
}
