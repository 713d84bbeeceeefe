package pagecache

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/dgraph-io/ristretto/v2"
	"golang.org/x/sync/singleflight"
)

const (
	// entryOverhead is what an entry costs beyond its page and key, here and inside ristretto.
	entryOverhead = 768
	// footprint is how many bytes the process holds for each that is kept. The collector lets the
	// heap grow to twice what is live, and a flood of misses takes it past that.
	footprint = 4
	// maxStale is how long after its expiry a page may stand in for a failed render.
	maxStale = 24 * time.Hour
)

// Config configures a Cache. The zero value is valid.
type Config struct {
	// MaxBytes bounds the memory that the cache costs the process, garbage included. Default: 128 MiB.
	MaxBytes int64
}

// Key names a page.
type Key struct {
	// ID holds everything of the request that the page depends on. It is not retained.
	ID string
	// Version identifies the catalog and views. A page of another version is stale.
	Version uint64
}

// Page is the result of a render.
type Page[V any] struct {
	Value V
	// Size is the most bytes that Value will hold.
	Size int
	// Lifetime is how long the page is fresh. With none, the page is private: it is neither kept
	// nor given to a concurrent request, and it displaces the copy kept so far.
	Lifetime time.Duration
	// Tags are what Purge knows the page by.
	Tags []string
}

// Source says where a page came from.
type Source uint8

// The sources of a page.
const (
	rendered Source = iota // by this call
	shared                 // from the cache, or from a concurrent call's render
	Stale                  // from the cache, because the render failed
)

// Stats counts since the cache was made.
type Stats struct {
	Hits   uint64 `json:"hits"`
	Misses uint64 `json:"misses"`
	Stale  uint64 `json:"stale"`
	Bytes  uint64 `json:"bytes"`
}

// Cache holds pages of type V. It is safe for concurrent use.
type Cache[V any] struct {
	cfg     Config
	entries *ristretto.Cache[string, *entry[V]]
	flights singleflight.Group
	purges  purgeLog

	closing sync.RWMutex // ristretto panics if Close races another call
	closed  bool

	hits, misses, stale atomic.Uint64
}

type entry[V any] struct {
	Page[V]
	key     Key
	expires time.Time
	// clean is the last purge that is known to have spared the page. It starts as the last one
	// before the render began, so a purge during the render is not missed.
	clean atomic.Uint64
}

// New returns an empty cache. Close it to stop its goroutines.
func New[V any](cfg Config) (*Cache[V], error) {
	cfg.MaxBytes = cmp.Or(cfg.MaxBytes, 128<<20)
	if cfg.MaxBytes < 0 {
		return nil, errors.New("pagecache: Config.MaxBytes must not be negative")
	}
	entries, err := ristretto.NewCache(&ristretto.Config[string, *entry[V]]{
		MaxCost: cfg.MaxBytes, NumCounters: max(cfg.MaxBytes/2048, 1024), BufferItems: 64, IgnoreInternalCost: true,
	})
	if err != nil {
		return nil, fmt.Errorf("pagecache: %w", err)
	}
	return &Cache[V]{cfg: cfg, entries: entries}, nil
}

// Lookup returns the page if a fresh copy is kept.
func (c *Cache[V]) Lookup(key Key) (value V, ok bool) {
	e := c.find(key.ID)
	if e == nil || e.key.Version != key.Version || time.Until(e.expires) <= 0 {
		return value, false
	}
	c.hits.Add(1)
	return e.Value, true
}

func (c *Cache[V]) find(id string) *entry[V] {
	c.closing.RLock()
	e, ok := c.entries.Get(id)
	c.closing.RUnlock()
	if !ok || e.key.ID != id || !c.purges.spared(e.Tags, &e.clean) {
		return nil
	}
	return e
}

// Fill returns the page after Lookup missed, calling render unless a concurrent call does.
// If render fails, its error is returned in any case, with a Stale page where there is one.
func (c *Cache[V]) Fill(key Key, render func() (Page[V], error)) (V, Source, error) {
	key.ID = strings.Clone(key.ID)
	source, purge := shared, c.purges.last.Load()
	// The version and the last purge keep a request from joining a render that began before either.
	result, err, _ := c.flights.Do(fmt.Sprint(key.Version, purge, " ", key.ID), func() (any, error) {
		if value, ok := c.Lookup(key); ok {
			return Page[V]{Value: value, Lifetime: 1}, nil // any lifetime marks it as not private
		}
		source = rendered
		c.misses.Add(1)
		page, err := render()
		if err == nil {
			c.keep(key, page, purge)
		}
		return page, err
	})
	page := result.(Page[V])
	if err == nil && page.Lifetime <= 0 && source == shared {
		source = rendered
		c.misses.Add(1)
		page, err = render()
	}
	if err != nil {
		if e := c.find(key.ID); e != nil && time.Since(e.expires) < maxStale {
			c.stale.Add(1)
			return e.Value, Stale, err
		}
	}
	return page.Value, source, err
}

func (c *Cache[V]) keep(key Key, page Page[V], purge uint64) {
	c.closing.RLock()
	defer c.closing.RUnlock()
	if c.closed {
		return
	}
	// Replacing an entry in place would not evict others when the new one is larger.
	if _, kept := c.entries.Get(key.ID); kept {
		c.entries.Del(key.ID)
	}
	if page.Lifetime <= 0 {
		return
	}
	e := &entry[V]{Page: page, key: key, expires: time.Now().Add(page.Lifetime)}
	e.clean.Store(purge)
	size := page.Size + len(key.ID) + entryOverhead
	for _, tag := range page.Tags {
		size += len(tag) + 16
	}
	c.entries.Set(key.ID, e, int64(footprint*size))
	c.entries.Wait() // Set is asynchronous, and the flight must not end before the page can be found.
}

// Purge drops the pages with any of the tags, including those being rendered now.
func (c *Cache[V]) Purge(tags ...string) { c.purges.add(tags, false) }

// PurgeAll is Purge for every page.
func (c *Cache[V]) PurgeAll() { c.purges.add(nil, true) }

// Stats returns the counts so far.
func (c *Cache[V]) Stats() Stats {
	return Stats{
		Hits: c.hits.Load(), Misses: c.misses.Load(), Stale: c.stale.Load(),
		Bytes: uint64(max(c.cfg.MaxBytes-c.entries.RemainingCost(), 0)),
	}
}

// Close frees the cache. Later calls render every page.
func (c *Cache[V]) Close() {
	c.closing.Lock()
	defer c.closing.Unlock()
	c.closed = true
	c.entries.Close()
}
