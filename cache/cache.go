package cache

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"sync/atomic"
	"time"

	"golang.org/x/sync/singleflight"
)

// ErrNotFound is how a load says that the source has no such key; it may be wrapped. Unlike a
// failure it is an answer: it replaces the old value, and is cached and shared like one.
var ErrNotFound = errors.New("not found")

// ErrClosed is what a cache answers after Close.
var ErrClosed = errors.New("cache: closed")

// A Cache holds values of one type by key. Callers share the values, and must not modify them.
type Cache[V any] struct {
	config  Config
	load    func(context.Context, string) (V, error)
	memory  *memory[V]
	shared  *shared // nil without Redis
	flights singleflight.Group
	ctx     context.Context
	cancel  context.CancelFunc

	hits, misses, staleHits, redisHits, loads, loadErrors, invalidations atomic.Uint64
}

// Stats counts what a cache has done since it was made.
type Stats struct {
	Hits          uint64 `json:"hits"`       // answered from memory within the lifetime
	Misses        uint64 `json:"misses"`     // absent from memory, or expired
	StaleHits     uint64 `json:"stale_hits"` // misses answered with the last good value
	RedisHits     uint64 `json:"redis_hits"`
	Loads         uint64 `json:"loads"` // reads of the source
	LoadErrors    uint64 `json:"load_errors"`
	Invalidations uint64 `json:"invalidations"`
}

// New returns an empty cache that gets its values from load. Close it when done.
//
// For a key that does not exist, load returns [ErrNotFound], which is cached. The ErrNoRows of database/sql
// ends the old value too, but is not cached. Any other error means that the source is failing, and leaves
// the last good value serving.
//
// One load serves many callers and may run after they have returned, so it sees nothing of them
// but a copy of the key: its context has neither their cancellation nor their values, apart from a [Tally].
func New[V any](config Config, load func(ctx context.Context, key string) (V, error)) (*Cache[V], error) {
	if load == nil {
		return nil, errors.New("cache: load is nil")
	}
	config, err := config.resolve()
	if err != nil {
		return nil, err
	}
	if config.Redis != nil {
		if lost := lostInJSON(reflect.TypeFor[V](), map[reflect.Type]bool{}); lost != "" {
			return nil, fmt.Errorf("cache: values reach Redis as JSON, which would lose %s", lost)
		}
	}
	c := &Cache[V]{config: config, load: load}
	if c.memory, err = newMemory[V](config); err != nil {
		return nil, err
	}
	c.ctx, c.cancel = context.WithCancel(context.Background())
	if config.Redis != nil {
		c.shared = newShared(config, c.forget, c.memory.expireAll)
	}
	return c, nil
}

// Get returns the value of key, loading it if no tier has it. Empty values and [ErrNotFound]
// are cached; other errors are not.
func (c *Cache[V]) Get(ctx context.Context, key string) (V, error) {
	now := time.Now()
	e := c.memory.get(key)
	if e == nil {
		c.misses.Add(1)
		item, err := c.await(ctx, c.startLoad(ctx, key))
		return item.Value, err
	}
	if c.memory.expired(e, now) {
		c.misses.Add(1)
		return c.replace(ctx, key, e)
	}
	c.hits.Add(1)
	if now.After(e.Refresh) && e.claimRefresh(now) {
		c.startLoad(ctx, key)
	}
	return e.Value, e.err()
}

// replace waits briefly for an expired entry's successor. All callers share one period of
// waiting, so a source that stays down delays nobody after that.
func (c *Cache[V]) replace(ctx context.Context, key string, old *entry[V]) (V, error) {
	now := time.Now()
	if until := old.waitUntil(now.Add(c.config.Wait)); now.Before(until) {
		ctx, cancel := context.WithDeadline(ctx, until)
		defer cancel()
		item, err := c.await(ctx, c.startLoad(ctx, key))
		if err == nil || item.notFound || isNoRows(err) {
			return item.Value, err
		}
		if ctx.Err() == nil {
			old.stopWaiting(now)
		}
	} else if old.claimRefresh(now) {
		c.startLoad(ctx, key)
	}
	c.staleHits.Add(1)
	return old.Value, old.err()
}

// Fetch is Get for a caller that keeps the value itself and follows its schedule. It never
// returns a value that is due for refresh: it waits for the load, and reports its failure.
func (c *Cache[V]) Fetch(ctx context.Context, key string) (Item[V], error) {
	if e := c.memory.fresh(key); e != nil {
		c.hits.Add(1)
		return e.Item, e.err()
	}
	c.misses.Add(1)
	return c.await(ctx, c.startLoad(ctx, key))
}

// Invalidate drops keys on every server. Call it after the source has changed.
// An error means that Redis is away: this server has dropped them, and tells the others when it can.
func (c *Cache[V]) Invalidate(ctx context.Context, keys ...string) error {
	if len(keys) == 0 {
		return nil
	}
	return c.invalidate(ctx, keys)
}

// InvalidateAll is Invalidate for every key.
func (c *Cache[V]) InvalidateAll(ctx context.Context) error { return c.invalidate(ctx, nil) }

// invalidate clears Redis before memory, or a reload in between would bring the old copy back.
func (c *Cache[V]) invalidate(ctx context.Context, keys []string) error {
	defer c.forget(keys)
	if c.shared == nil {
		return nil
	}
	return c.shared.invalidate(context.WithoutCancel(ctx), keys)
}

// forget drops keys from memory, or everything if there are none.
func (c *Cache[V]) forget(keys []string) {
	c.invalidations.Add(1)
	if len(keys) == 0 {
		c.memory.dropAll()
	}
	for _, key := range keys {
		c.memory.drop(key)
	}
}

// Stats returns the cache's counters.
func (c *Cache[V]) Stats() Stats {
	return Stats{
		Hits: c.hits.Load(), Misses: c.misses.Load(), StaleHits: c.staleHits.Load(), RedisHits: c.redisHits.Load(),
		Loads: c.loads.Load(), LoadErrors: c.loadErrors.Load(), Invalidations: c.invalidations.Load(),
	}
}

// Close cancels running loads and frees the memory. It leaves Redis open.
func (c *Cache[V]) Close() {
	c.cancel()
	if c.shared != nil {
		c.shared.close()
	}
	c.memory.close()
}
