package i18n

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"
	"sync/atomic"
	"time"
)

const (
	// pollEvery bounds how late news can be when its publication was lost.
	pollEvery = 4 * time.Second
	// storeTimeout limits each query of the log.
	storeTimeout = 5 * time.Second
	logPage      = 5000
	// maxWaiting bounds the news that waits to be applied. What does not fit is read from the log.
	maxWaiting = 256
)

// The follower applies events in the order of the log, whether they come from this server, the bus or a poll.
type follower struct {
	turn      sync.Mutex // held while events are applied and listeners called
	progress  atomic.Pointer[progress]
	listeners atomic.Pointer[[]func(Event)]
	// early is the news that came ahead of its turn while the log could not be read, by its
	// first revision. It is guarded by turn.
	early map[int64][]Event

	inbox       chan news
	missed      chan struct{} // news may have been lost
	unannounced atomic.Bool   // without a store: the others missed news from here
}

// progress is how far this server has followed.
type progress struct {
	Position        // every event up to here has been applied
	token    string // without a store: identifies the last invalidation
}

func (p *progress) version() string { return fmt.Sprintf("%s:%d:%s", p.Epoch, p.Revision, p.token) }

func (c *Catalog) position() Position { return c.follower.progress.Load().Position }

// OnEvent has listen called for each event from any server, in order, once the tables show it.
// It holds up later events, and must not edit, invalidate or purge. After a fault it may hear
// an event twice, or hear of an invalidation that stands in for events that were lost.
func (c *Catalog) OnEvent(listen func(Event)) {
	c.mu.Lock()
	defer c.mu.Unlock()
	listeners := append(slices.Clone(c.listeners()), listen)
	c.follower.listeners.Store(&listeners)
}

func (c *Catalog) listeners() []func(Event) {
	if listeners := c.follower.listeners.Load(); listeners != nil {
		return *listeners
	}
	return nil
}

func (c *Catalog) startFollowing() error {
	if c.config.Store == nil && c.config.Redis == nil {
		return nil
	}
	f := &c.follower
	f.inbox, f.missed, f.early = make(chan news, maxWaiting), make(chan struct{}, 1), map[int64][]Event{}
	if c.config.Store != nil {
		head, err := c.head(c.ctx)
		if err != nil {
			return err
		}
		f.progress.Store(&progress{Position: head})
	}
	epoch := c.position().Epoch
	unsubscribe := c.subscribe(epoch)
	c.spawn(func() { c.follow(epoch, unsubscribe) })
	return nil
}

func (c *Catalog) follow(epoch string, unsubscribe func()) {
	defer func() { unsubscribe() }()
	poll := time.NewTicker(pollEvery)
	defer poll.Stop()
	for {
		// Failures are logged where they happen, and the next poll tries again.
		select {
		case <-c.ctx.Done():
			return
		case n := <-c.follower.inbox:
			_ = c.advance(c.ctx, n)
		case <-c.follower.missed:
			_ = c.advance(c.ctx, c.standIn())
		case <-poll.C:
			_ = c.catchUp(c.ctx)
			if c.follower.unannounced.Swap(false) {
				c.announce(c.ctx, c.standIn())
			}
		}
		if current := c.position().Epoch; current != epoch {
			unsubscribe()
			epoch, unsubscribe = current, c.subscribe(current)
			signal(c.follower.missed)
		}
	}
}

// standIn is the news that makes up for any that was lost: read the log, or lacking one, reread everything.
func (c *Catalog) standIn() news {
	if c.config.Store != nil {
		return news{}
	}
	return news{Token: rand.Text(), Events: []Event{{Kind: Invalidated}}}
}

// advance applies news, after whatever the log holds before it.
func (c *Catalog) advance(ctx context.Context, n news) error {
	if c.config.Store != nil && (len(n.Events) == 0 || n.Epoch != c.position().Epoch) {
		return c.catchUp(ctx)
	}
	c.follower.turn.Lock()
	defer c.follower.turn.Unlock()
	if c.config.Store == nil {
		return c.apply(ctx, n.Events, n.Token)
	}
	at := c.position()
	if n.Epoch != at.Epoch || n.Events[len(n.Events)-1].Revision <= at.Revision {
		return nil
	}
	if n.Events[0].Revision == at.Revision+1 {
		return c.apply(ctx, c.follower.withEarly(n.Events), "")
	}
	events, err := c.readLog(ctx, at.Revision)
	if err != nil {
		if len(c.follower.early) < maxWaiting {
			c.follower.early[n.Events[0].Revision] = n.Events
		}
		return err
	}
	return c.apply(ctx, events, "")
}

// withEarly returns events and the early news that continues them, and forgets all news up to there.
func (f *follower) withEarly(events []Event) []Event {
	for {
		last := events[len(events)-1].Revision
		next, ok := f.early[last+1]
		if !ok {
			maps.DeleteFunc(f.early, func(first int64, _ []Event) bool { return first <= last })
			return events
		}
		events = slices.Concat(events, next)
	}
}

// catchUp applies what the log holds beyond this server's position.
func (c *Catalog) catchUp(ctx context.Context) error {
	if c.config.Store == nil {
		return nil
	}
	before := c.position()
	head, err := c.head(ctx)
	if err != nil || head == before {
		return err
	}
	c.follower.turn.Lock()
	defer c.follower.turn.Unlock()
	at := c.position()
	switch {
	case at.Epoch != before.Epoch:
		return nil
	case head.Epoch != at.Epoch || head.Revision < before.Revision:
		c.adopt(ctx, head)
	case head.Revision > at.Revision:
		events, err := c.readLog(ctx, at.Revision)
		if err != nil {
			return err
		}
		_ = c.apply(ctx, events, "") // what could not be reread is logged, and the old text serves
	}
	return nil
}

func (c *Catalog) head(ctx context.Context) (Position, error) {
	ctx, cancel := context.WithTimeout(ctx, storeTimeout)
	defer cancel()
	head, err := c.config.Store.Head(ctx)
	c.noteSource(err)
	if err != nil {
		return head, fmt.Errorf("i18n: reading the store: %w", err)
	}
	return head, nil
}

// readLog reads to the end, so that the events of one commit are applied together.
func (c *Catalog) readLog(ctx context.Context, after int64) ([]Event, error) {
	var events []Event
	for {
		query, cancel := context.WithTimeout(ctx, storeTimeout)
		page, err := c.config.Store.Events(query, EventQuery{After: after, Limit: logPage})
		cancel()
		c.noteSource(err)
		if err != nil {
			return nil, fmt.Errorf("i18n: reading the log: %w", err)
		}
		if events = append(events, page...); len(page) < logPage {
			return events, nil
		}
		after = page[len(page)-1].Revision
	}
}

// adopt starts afresh from a database that was restored under the running server.
func (c *Catalog) adopt(ctx context.Context, head Position) {
	c.config.Logger.Warn("the database was replaced; rereading all edits", "epoch", head.Epoch, "revision", head.Revision)
	_ = c.snapshots.InvalidateAll(ctx) // the cache retries by itself
	clear(c.follower.early)
	c.mu.Lock()
	c.follower.progress.Store(&progress{Position: head})
	c.forgetRevisions()
	c.mu.Unlock()
	_ = c.apply(ctx, []Event{{Kind: Invalidated}}, "")
	signal(c.follower.missed) // it has to move to the new epoch's channel
}

// apply makes the tables show events, and tells the listeners. The caller has the follower's turn.
// It fails only if files or edits were to be reread and could not be.
func (c *Catalog) apply(ctx context.Context, events []Event, token string) (err error) {
	// The position moves on whatever happens here, so one caller's cancellation must not skip a step.
	ctx = context.WithoutCancel(ctx)
	invalidated := map[string]bool{}
	c.mu.Lock()
	next := *c.follower.progress.Load()
	for _, event := range events {
		next.Revision = max(next.Revision, event.Revision)
		if event.Kind == Invalidated {
			invalidated[event.Locale], next.token = true, token
		}
	}
	c.follower.progress.Store(&next)
	c.layEdits(events)
	c.mu.Unlock()

	if len(invalidated) > 0 {
		if err = c.Reload(ctx); err != nil {
			c.config.Logger.Error("cannot reread the catalog files; keeping the old messages", "error", err)
		}
		err = errors.Join(err, c.reread(ctx, func(locale string) bool { return invalidated[""] || invalidated[locale] }))
	}
	for _, event := range events {
		for _, listen := range c.listeners() {
			listen(event)
		}
	}
	return err
}

// signal wakes the reader of a channel with one place, unless it is about to wake already.
func signal(ch chan<- struct{}) {
	select {
	case ch <- struct{}{}:
	default:
	}
}
