package sitemap

import (
	"context"
	"sync"
	"time"

	"golang.org/x/sync/semaphore"
	"golang.org/x/time/rate"
)

const (
	// lifetime is how long a build is served before a request starts the next.
	lifetime = 10 * time.Minute
	// retryAfter spaces the builds while they fail.
	retryAfter = 10 * time.Second
	// patience is how long a request waits for a build; it is less than proxies and crawlers wait.
	patience = 25 * time.Second
	// maxWaiting bounds the requests that do so.
	maxWaiting = 256
)

// A Build makes the files of every origin, as [Builder.Files] returns them.
type Build func(context.Context) ([][]File, error)

// A Cache keeps the last build. It is safe for concurrent use.
type Cache struct {
	ctx    context.Context
	cancel context.CancelFunc

	waiting, inflating *semaphore.Weighted
	pace               *rate.Limiter

	mu      sync.Mutex
	purges  uint64
	entries map[string]*entry
}

// A version is what a build has seen: the caller's version, and the purges.
type version struct {
	given  string
	purges uint64
}

type entry struct {
	files    [][]File // of the last build that worked
	version  version  // of the last build
	err      error    // of the last build
	due      time.Time
	building chan struct{} // closed when the running build ends; nil if there is none
}

// NewCache returns an empty cache. Close it to end its builds.
func NewCache() *Cache {
	c := &Cache{
		waiting: semaphore.NewWeighted(maxWaiting), inflating: semaphore.NewWeighted(maxInflating),
		pace: rate.NewLimiter(inflatedPerSecond, inflatedBurst), entries: map[string]*entry{},
	}
	c.ctx, c.cancel = context.WithCancel(context.Background())
	return c
}

// Files returns the files that are kept under key, of which there must be few. If they are only old,
// it starts a build and returns them. If they are of another version, or purged, it waits for the
// build. Should that fail or take long, it returns the last good files; lacking those, the build's
// error or [ErrBusy].
func (c *Cache) Files(key, given string, build Build) ([][]File, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	e, wanted := c.entries[key], version{given, c.purges}
	if e == nil {
		e = &entry{}
		c.entries[key] = e
	}
	deadline := time.Now().Add(patience)
	// The build that is running may have begun before this version, so there can be two to wait for.
	for range 2 {
		current := e.version == wanted && !e.due.IsZero()
		if e.building == nil && (!current || time.Now().After(e.due)) {
			c.start(e, wanted, build)
		}
		if e.building == nil || current && e.files != nil || !c.await(e.building, deadline) {
			break
		}
	}
	switch {
	case e.files != nil:
		return e.files, nil
	case e.err != nil && e.building == nil:
		return nil, e.err
	}
	return nil, ErrBusy
}

// start needs c.mu to be held.
func (c *Cache) start(e *entry, v version, build Build) {
	done := make(chan struct{})
	e.building = done
	go func() {
		defer close(done)
		files, err := build(c.ctx)
		c.mu.Lock()
		defer c.mu.Unlock()
		e.building, e.version, e.err, e.due = nil, v, err, time.Now().Add(retryAfter)
		if err == nil {
			e.files, e.due = files, time.Now().Add(lifetime)
		}
	}()
}

// await lets go of c.mu while it waits, and reports whether the build has ended.
func (c *Cache) await(building <-chan struct{}, deadline time.Time) bool {
	if !c.waiting.TryAcquire(1) {
		return false
	}
	defer c.waiting.Release(1)
	c.mu.Unlock()
	defer c.mu.Lock()
	select {
	case <-building:
		return true
	case <-c.ctx.Done():
	case <-time.After(time.Until(deadline)):
	}
	return false
}

// Purge makes the next request wait for a new build.
func (c *Cache) Purge() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.purges++
}

// Close cancels the running builds and the waits for them. It does not wait for a build that ignores that.
func (c *Cache) Close() { c.cancel() }
