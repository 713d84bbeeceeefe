package i18n

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"time"

	"github.com/weir/weir/cache"
)

// maxNewsSize keeps a large import off the bus. The others read it from the log.
const maxNewsSize = 128 << 10

// news is the bus's message. It carries the events, so that another server needs no query to show an edit.
type news struct {
	From   string  `json:"from"`
	Epoch  string  `json:"epoch,omitempty"`
	Token  string  `json:"token,omitempty"`
	Events []Event `json:"events,omitempty"` // none means that the log has grown
}

func newsTopic(epoch string) string { return "events:" + epoch }

// Invalidate makes every server reread its files and the edits of locale, or of all locales if it is empty.
// It waits for this server's files, and up to a second for its edits. A Redis outage only delays the others.
func (c *Catalog) Invalidate(ctx context.Context, locale string) (err error) {
	if locale != "" {
		if locale, err = c.offered(locale); err != nil {
			return err
		}
	}
	if c.config.Source != nil {
		_ = c.snapshots.InvalidateAll(ctx) // the cache retries by itself
	}
	return c.broadcast(ctx, Event{Kind: Invalidated, Edit: Edit{Locale: locale}})
}

// Purge sends a [Purged] event to the listeners of every server, for their caches of pages.
func (c *Catalog) Purge(ctx context.Context, tags, paths []string) error {
	return c.broadcast(ctx, Event{Kind: Purged, Tags: tags, Paths: paths})
}

func (c *Catalog) broadcast(ctx context.Context, event Event) error {
	if c.config.Store == nil {
		event.Time = time.Now()
		return c.spread(ctx, news{Token: rand.Text(), Events: []Event{event}})
	}
	if err := c.catchUp(ctx); err != nil {
		return err
	}
	return c.commit(ctx, []Change{{Event: event}})
}

// commit stores changes and spreads the news. The caller has just caught up, and so knows the epoch.
func (c *Catalog) commit(ctx context.Context, changes []Change) error {
	epoch := c.position().Epoch
	events, err := c.config.Store.Commit(ctx, changes)
	if err != nil {
		return fmt.Errorf("i18n: storing: %w", err)
	}
	if len(events) == 0 {
		return nil
	}
	err = c.spread(ctx, news{Epoch: epoch, Events: events})
	if last := events[len(events)-1].Revision; c.position().Revision < last {
		return fmt.Errorf("i18n: stored as revision %d, which this server shows once it can read the log before it", last)
	}
	return err
}

// spread applies news here and tells the other servers. They go first if files are to be reread, which takes a while.
func (c *Catalog) spread(ctx context.Context, n news) error {
	ctx = context.WithoutCancel(ctx)
	if n.Events[0].Kind == Invalidated {
		c.announce(ctx, n)
		return c.advance(ctx, n)
	}
	_ = c.advance(ctx, n) // another server's invalidation may fail here, which is no fault of this change
	c.announce(ctx, n)
	return nil
}

// announce publishes news. If that fails the others find it in the log, or without one, are told later.
func (c *Catalog) announce(ctx context.Context, n news) {
	if c.config.Redis == nil {
		return
	}
	n.From = c.id
	payload, err := json.Marshal(n)
	if len(payload) > maxNewsSize && c.config.Store != nil {
		payload, err = json.Marshal(news{From: c.id})
	}
	if err == nil {
		_, err = c.config.Redis.Publish(ctx, newsTopic(n.Epoch), payload)
	}
	if err != nil && c.config.Store == nil {
		c.follower.unannounced.Store(true)
	}
}

func (c *Catalog) subscribe(epoch string) (cancel func()) {
	if c.config.Redis == nil {
		return func() {}
	}
	missed := func() { signal(c.follower.missed) }
	return c.config.Redis.Subscribe(newsTopic(epoch), cache.Subscriber{
		Resync: missed,
		Message: func(payload []byte) {
			var n news
			if json.Unmarshal(payload, &n) != nil || n.From == c.id {
				return
			}
			select {
			case c.follower.inbox <- n:
			default:
				missed()
			}
		},
	})
}
