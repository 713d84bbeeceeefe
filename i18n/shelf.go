package i18n

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	"github.com/weir/weir/cache"
)

const (
	// Requests wait this long for a locale's first load, and briefly for an expired one. They all
	// share one such period, from the start of the load: after it they get the last good table at once.
	coldWait    = time.Second
	expiredWait = 100 * time.Millisecond
	// retryGap spaces the loads from a source that is failing.
	retryGap = time.Second
)

// A shelf holds one locale's layer and decides when to read its edits again.
type shelf struct {
	locale string
	// due is set by a timer, which keeps the clock off a request's path.
	due    atomic.Bool
	loaded atomic.Bool

	// Guarded by Catalog.mu.
	layer *layer
	floor int64 // revision of the newest snapshot taken in; older news is already part of it

	mu       sync.Mutex
	flight   *flight
	expires  time.Time
	patience time.Time // when requests stop waiting; zero until one has had to
	timer    *time.Timer
}

// A flight is one read of a locale's edits.
type flight struct {
	began time.Time
	done  chan struct{}
	err   error
}

func newShelf(locale string, hasSource bool) *shelf {
	s := &shelf{locale: locale, layer: &layer{}}
	s.due.Store(hasSource)
	s.loaded.Store(!hasSource)
	return s
}

// attend starts the loads that shelves are due for, and waits briefly for those that have expired.
func (c *Catalog) attend(ctx context.Context, shelves []*shelf) {
	for _, s := range shelves {
		c.tend(ctx, s)
	}
	for _, s := range shelves {
		// An invalidation may replace the flight that is being awaited.
		for f, wait := c.tend(ctx, s); wait > 0 && f.await(ctx, wait); {
			f, wait = c.tend(ctx, s)
		}
	}
}

// tend returns the shelf's flight, starting one if it is due, and how long a request should wait for it.
func (c *Catalog) tend(ctx context.Context, s *shelf) (*flight, time.Duration) {
	if !s.due.Load() {
		return nil, 0
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.due.Load() && s.flight == nil {
		c.launch(ctx, s)
	}
	now := time.Now()
	if s.flight == nil || now.Before(s.expires) {
		return s.flight, 0
	}
	if s.patience.IsZero() {
		s.patience = s.flight.began.Add(c.patienceFor(s))
	}
	return s.flight, s.patience.Sub(now)
}

func (c *Catalog) patienceFor(s *shelf) time.Duration {
	switch loaded, down := s.loaded.Load(), c.sourceDown.Load(); {
	case loaded && down:
		return 0
	case loaded || down: // Redis may have a copy
		return expiredWait
	}
	return coldWait
}

// launch starts a flight in place of any other. The caller holds s.mu.
func (c *Catalog) launch(caller context.Context, s *shelf) *flight {
	f := &flight{began: time.Now(), done: make(chan struct{})}
	ctx := cache.WithTally(c.ctx, cache.TallyFrom(caller))
	s.flight = f
	if !c.spawn(func() { c.fly(ctx, s, f) }) {
		s.flight, f.err = nil, cache.ErrClosed
		s.due.Store(false)
		close(f.done)
	}
	return f
}

// await reports whether the flight landed within wait.
func (f *flight) await(ctx context.Context, wait time.Duration) bool {
	select {
	case <-f.done:
		return true
	case <-ctx.Done():
	case <-time.After(wait):
	}
	return false
}

// land ends the shelf's flight and schedules the next.
func (s *shelf) land(item cache.Item[Snapshot], err error) {
	next := time.Until(item.Refresh)
	if err != nil {
		next = retryGap
		if now := time.Now(); !now.Before(s.expires) {
			s.patience = now
		}
	} else {
		s.expires, s.patience = item.Expires, time.Time{}
	}
	s.flight = nil
	s.due.Store(false)
	if s.timer == nil {
		s.timer = time.AfterFunc(next, func() { s.due.Store(true) })
	} else {
		s.timer.Reset(next)
	}
}

func (s *shelf) stop() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.timer != nil {
		s.timer.Stop()
	}
}

// reread loads again the edits of the locales that are in use and wanted, and waits briefly for them.
// Loads that are under way may have read the source too early, and are discarded.
func (c *Catalog) reread(ctx context.Context, wanted func(locale string) bool) (err error) {
	if c.snapshots == nil {
		return nil
	}
	var flights []*flight
	for _, slot := range c.lineup.Load().slots {
		s := slot.shelves[0]
		s.mu.Lock()
		if wanted(s.locale) && (s.loaded.Load() || s.flight != nil) {
			flights = append(flights, c.launch(ctx, s))
		}
		s.mu.Unlock()
	}
	deadline := time.Now().Add(coldWait)
	for _, f := range flights {
		if f.await(ctx, time.Until(deadline)) && f.err != nil {
			err = f.err
		}
	}
	return err
}

// loadedTable is Table for editing, which must not mistake edits that it could not read for none.
func (c *Catalog) loadedTable(ctx context.Context, locale string) (*Table, error) {
	for _, s := range c.lineup.Load().nearest(locale).shelves {
		for !s.loaded.Load() {
			s.mu.Lock()
			f := s.flight
			if f == nil {
				f = c.launch(ctx, s)
			}
			s.mu.Unlock()
			select {
			case <-f.done:
			case <-ctx.Done():
				return nil, ctx.Err()
			}
			if f.err != nil {
				return nil, f.err
			}
		}
	}
	c.TableContext(ctx, locale) // starts any refresh that is due
	// A shelf is marked as loaded a moment before its table is published, both under mu.
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.lineup.Load().nearest(locale).table.Load(), nil
}
