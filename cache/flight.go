package cache

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"strings"
	"time"

	"golang.org/x/sync/singleflight"
)

// startLoad starts or joins the load of key. The fence is part of the flight's name, so that a caller
// who comes after an invalidation never joins a load that began before it.
func (c *Cache[V]) startLoad(caller context.Context, key string) <-chan singleflight.Result {
	key = strings.Clone(key) // a web framework may reuse the bytes when its handler returns
	fence := c.memory.fence(key)
	ctx := WithTally(c.ctx, TallyFrom(caller))
	return c.flights.DoChan(fmt.Sprint(fence, key), func() (any, error) {
		if ctx.Err() != nil {
			return nil, ErrClosed
		}
		// The previous flight may have landed between the caller's miss and this one's start.
		if e := c.memory.fresh(key); e != nil {
			return e.Item, nil
		}
		item, err := c.read(ctx, key)
		if err == nil {
			c.memory.put(key, item, fence)
		} else if isNoRows(err) {
			c.memory.drop(key)
		}
		return item, err
	})
}

func (c *Cache[V]) await(ctx context.Context, flight <-chan singleflight.Result) (Item[V], error) {
	select {
	case result := <-flight:
		item, _ := result.Val.(Item[V])
		return item, cmp.Or(result.Err, item.err())
	case <-ctx.Done():
		return Item[V]{}, ctx.Err()
	}
}

// read takes the value from Redis, or else from the source, leaving a copy in Redis.
func (c *Cache[V]) read(ctx context.Context, key string) (Item[V], error) {
	var found sharedEntry
	start := time.Now()
	if c.shared != nil {
		found = c.shared.read(ctx, key)
		item := c.schedule(start.Add(min(found.left-c.config.freshFor(), 0)))
		if found.data != nil && item.decode(found.data) == nil {
			c.redisHits.Add(1)
			return item, nil
		}
	}
	c.loads.Add(1)
	item := c.schedule(start)
	switch value, err := c.call(ctx, key); {
	case errors.Is(err, ErrNotFound):
		item.notFound = true
	case err != nil:
		c.loadErrors.Add(1)
		return Item[V]{}, err
	default:
		item.Value = value
	}
	if found.lease != "" {
		c.share(ctx, key, found.lease, item)
	}
	return item, nil
}

// schedule returns an empty item with the times that follow from a read of the source.
func (c *Cache[V]) schedule(read time.Time) Item[V] {
	return Item[V]{Refresh: read.Add(c.config.freshFor()), Expires: read.Add(c.config.Lifetime)}
}

func (c *Cache[V]) share(ctx context.Context, key, lease string, item Item[V]) {
	data, err := item.encode()
	if err != nil {
		c.config.Logger.Warn("a cached value cannot be shared through Redis", "cache", c.config.Name, "error", err)
		return
	}
	c.shared.write(ctx, key, lease, data, time.Until(item.Refresh))
}

// call runs the loader apart from the flight, so that neither a panic nor a loader that ignores its
// context can keep the key from being loaded again.
func (c *Cache[V]) call(ctx context.Context, key string) (V, error) {
	ctx, cancel := context.WithTimeout(ctx, c.config.LoadTimeout)
	defer cancel()
	var value, none V
	done := make(chan error, 1)
	go func() {
		var err error
		defer func() {
			if cause := recover(); cause != nil {
				c.config.Logger.Error("a cache's loader panicked", "cache", c.config.Name, "panic", cause, "stack", string(debug.Stack()))
				err = fmt.Errorf("cache: the loader panicked: %v", cause)
			}
			done <- err
		}()
		value, err = c.load(ctx, key)
	}()
	select {
	case err := <-done:
		return value, err
	case <-ctx.Done():
		return none, fmt.Errorf("cache: load: %w", ctx.Err())
	}
}

// isNoRows reports whether a load has passed on the ErrNoRows of database/sql or pgx. The source then works,
// and the last good value has been deleted from it. The text has to tell, since this package links no SQL.
func isNoRows(err error) bool { return strings.Contains(err.Error(), "no rows in result set") }
