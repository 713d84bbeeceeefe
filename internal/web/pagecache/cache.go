package pagecache

import (
	"cmp"
	"database/sql"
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
)

// Config configures a Cache. The zero value is valid.
type Config struct {
	// MaxBytes bounds the memory that the cache costs the process, garbage included. Default: 128 MiB.
	MaxBytes int64
}

// Key names a build.
type Key struct {
	// ID holds everything of the request that the page depends on. It is not retained.
	ID string
	// Version identifies the release and the translations. Only builds of one version are shared.
	Version uint64
}

// Source says where a page came from.
type Source uint8

// The sources of a page.
const (
	Built  Source = iota // by this call, or by nobody if it failed
	Shared               // from the cache, or from a concurrent call's build, which may have failed
	Stale                // from the cache, because the build failed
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
	entries *ristretto.Cache[string, *Entry[V]]
	flights singleflight.Group
	purges  purgeLog

	closing sync.RWMutex // ristretto panics if Close races another call
	closed  bool

	hits, misses, stale atomic.Uint64
}

// New returns an empty cache. Close it to stop its goroutines.
func New[V any](cfg Config) (*Cache[V], error) {
	cfg.MaxBytes = cmp.Or(cfg.MaxBytes, 128<<20)
	if cfg.MaxBytes < 0 {
		return nil, errors.New("pagecache: Config.MaxBytes must not be negative")
	}
	entries, err := ristretto.NewCache(&ristretto.Config[string, *Entry[V]]{
		MaxCost: cfg.MaxBytes, NumCounters: max(cfg.MaxBytes/2048, 1024), BufferItems: 64, IgnoreInternalCost: true,
	})
	if err != nil {
		return nil, fmt.Errorf("pagecache: %w", err)
	}
	return &Cache[V]{cfg: cfg, entries: entries}, nil
}

// Lookup returns the entry for id if it is fresh and current accepts its value, or else nil.
func (c *Cache[V]) Lookup(id string, current func(V) bool) *Entry[V] {
	e := c.Peek(id)
	if e == nil || time.Until(e.Expires) <= 0 {
		return nil
	}
	if !current(e.Value) {
		e.markOutdated()
		return nil
	}
	c.hits.Add(1)
	return e
}

// Peek returns the entry for id, however old, unless it was purged. It counts nothing.
func (c *Cache[V]) Peek(id string) *Entry[V] {
	c.closing.RLock()
	e, ok := c.entries.Get(id)
	c.closing.RUnlock()
	if !ok || e.id != id || e.Purged() {
		return nil
	}
	return e
}

// Fill returns the entry after Lookup missed, calling build unless a concurrent call does. build gets
// the entry that it replaces if that is only outdated, so that it can reuse a part; otherwise nil.
// If build fails, its error is returned in any case, with a Stale entry where there is one, unless the error is [sql.ErrNoRows].
func (c *Cache[V]) Fill(key Key, current func(V) bool, build func(outdated *Entry[V]) (Page[V], error)) (*Entry[V], Source, error) {
	key.ID = strings.Clone(key.ID)
	source, purge := Shared, c.purges.last.Load()
	buildEntry := func(outdated *Entry[V]) (*Entry[V], error) {
		source = Built
		c.misses.Add(1)
		page, err := build(outdated)
		if err != nil {
			return nil, err
		}
		e := &Entry[V]{Page: page, id: key.ID, purges: &c.purges}
		e.clean.Store(purge)
		return e, nil
	}
	// The version and the last purge keep a request from joining a build that began before either.
	result, err, _ := c.flights.Do(fmt.Sprint(key.Version, purge, " ", key.ID), func() (any, error) {
		if e := c.Lookup(key.ID, current); e != nil {
			return e, nil
		}
		outdated := c.Peek(key.ID)
		if outdated != nil && !outdated.Fresh() {
			outdated = nil
		}
		e, err := buildEntry(outdated)
		if err == nil {
			c.keep(e, outdated)
		} else if errors.Is(err, sql.ErrNoRows) { // the database works, and what the old copy shows is gone
			c.keep(&Entry[V]{id: key.ID}, nil)
		}
		return e, err
	})
	e := result.(*Entry[V])
	if err == nil && e.Expires.IsZero() && source == Shared {
		e, err = buildEntry(nil)
	}
	if err != nil {
		if old := c.Peek(key.ID); old != nil && old.mayStandIn() {
			c.stale.Add(1)
			return old, Stale, err
		}
	}
	return e, source, err
}

func (c *Cache[V]) keep(e, outdated *Entry[V]) {
	c.closing.RLock()
	defer c.closing.RUnlock()
	if c.closed {
		return
	}
	// An entry that is replaced in place cannot be turned away, but evicts no others if it has grown.
	// So only one that lives on, with about the size that it had, is replaced that way.
	inPlace := outdated != nil && outdated.Expires.Equal(e.Expires) && e.Size <= outdated.Size+outdated.Size/4+entryOverhead
	if _, kept := c.entries.Get(e.id); kept && !inPlace {
		c.entries.Del(e.id)
	}
	if e.Expires.IsZero() {
		return
	}
	size := e.Size + len(e.id) + entryOverhead
	for _, tag := range e.Tags {
		size += len(tag) + 16
	}
	c.entries.Set(e.id, e, int64(footprint*size))
	c.entries.Wait() // Set is asynchronous, and the flight must not end before the page can be found.
}

// Purge drops the pages with any of the tags, including those being built now.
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

// Close frees the cache. Later calls build every page.
func (c *Cache[V]) Close() {
	c.closing.Lock()
	defer c.closing.Unlock()
	c.closed = true
	c.entries.Close()
}
