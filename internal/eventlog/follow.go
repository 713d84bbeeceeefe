package eventlog

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"
)

const (
	// pollEvery bounds how late an event can be when its announcement was lost. Each poll costs one small query.
	pollEvery = 4 * time.Second
	// queryTimeout limits each query of the store, and pageSize the events that it returns.
	queryTimeout = 5 * time.Second
	pageSize     = 5000
	// maxWaiting bounds the announcements that wait to be applied. What does not fit is read from the store.
	maxWaiting = 256
)

// substitutes returns the events that cover any that were lost.
func substitutes() []Event { return []Event{{Kind: Invalidated}, {Kind: Purged}} }

func (l *Log) run(epoch string, unsubscribe func()) {
	defer func() { unsubscribe() }()
	poll := time.NewTicker(pollEvery)
	defer poll.Stop()
	for {
		// Failures are logged where they happen, and the next poll tries again.
		select {
		case <-l.ctx.Done():
			return
		case a := <-l.inbox:
			_ = l.receive(l.ctx, a)
		case <-l.missed:
			_ = l.receive(l.ctx, announcement{Token: rand.Text()})
		case <-poll.C:
			_ = l.CatchUp(l.ctx)
			if l.unannounced.Swap(false) {
				l.announce(l.ctx, announcement{From: l.id, Token: rand.Text(), Events: substitutes()})
			}
		}
		if current := l.Position().Epoch; current != epoch {
			unsubscribe()
			epoch, unsubscribe = current, l.subscribe(current)
			l.PollSoon()
		}
	}
}

// PollSoon makes the log look for new events at once, in the background.
func (l *Log) PollSoon() { signal(l.missed) }

// receive applies an announcement, after whatever the store holds before it.
func (l *Log) receive(ctx context.Context, a announcement) error {
	if l.config.Store != nil && (len(a.Events) == 0 || a.Epoch != l.Position().Epoch) {
		return l.CatchUp(ctx)
	}
	l.turn.Lock()
	defer l.turn.Unlock()
	if l.config.Store == nil {
		if len(a.Events) == 0 {
			a.Events = substitutes()
		}
		return l.deliver(ctx, Batch{Events: a.Events, Token: a.Token, Local: a.From == l.id})
	}
	at := l.Position()
	switch first := a.Events[0].Revision; {
	case a.Epoch != at.Epoch || a.last() <= at.Revision:
		return nil
	case first == at.Revision+1:
		events := l.withEarly(a.Events)
		at.Revision = events[len(events)-1].Revision
		return l.deliver(ctx, Batch{Position: at, Events: events, Local: a.From == l.id && at.Revision == a.last()})
	default:
		batch, err := l.readBatch(ctx, at.Revision)
		if err == nil {
			return l.deliver(ctx, batch)
		}
		if len(l.early) < maxWaiting {
			l.early[first] = a.Events
		}
		return err
	}
}

// withEarly returns events and the early ones that continue them.
func (l *Log) withEarly(events []Event) []Event {
	for {
		next, ok := l.early[events[len(events)-1].Revision+1]
		if !ok {
			return events
		}
		events = slices.Concat(events, next)
	}
}

// CatchUp applies what the store holds beyond this server's position. It fails only if the store cannot be read.
func (l *Log) CatchUp(ctx context.Context) error {
	if l.config.Store == nil {
		return nil
	}
	before := l.Position()
	head, err := l.head(ctx)
	if err != nil || head == before {
		return err
	}
	l.turn.Lock()
	defer l.turn.Unlock()
	switch at := l.Position(); {
	case at.Epoch != before.Epoch:
	case head.Epoch != at.Epoch || head.Revision < before.Revision:
		l.config.Logger.Warn("the database was replaced; rereading all edits", "epoch", head.Epoch, "revision", head.Revision)
		clear(l.early)
		_ = l.deliver(ctx, Batch{Position: head, Events: substitutes(), Restored: true})
		l.PollSoon() // wakes run, which moves to the new epoch's topic
	case head.Revision > at.Revision:
		batch, err := l.readBatch(ctx, head.Revision)
		if err != nil {
			return err
		}
		_ = l.deliver(ctx, batch) // a follower logs its own failure, and its old state serves
	}
	return nil
}

func (l *Log) head(ctx context.Context) (Position, error) {
	ctx, cancel := context.WithTimeout(ctx, queryTimeout)
	defer cancel()
	head, err := l.config.Store.Head(ctx)
	l.NoteRead(err)
	if err != nil {
		return head, fmt.Errorf("reading the log's position: %w", err)
	}
	return head, nil
}

// readBatch reads all that follows this server's position, in a log that is known to reach the revision atLeast.
func (l *Log) readBatch(ctx context.Context, atLeast int64) (Batch, error) {
	from := l.Position()
	events, err := l.Read(ctx, from.Revision)
	batch := Batch{Position: Position{from.Epoch, atLeast}, Events: events}
	if len(events) > 0 {
		batch.Revision = max(atLeast, events[len(events)-1].Revision)
	}
	if pruned := int64(len(events)) < batch.Revision-from.Revision; pruned {
		batch.Events = append(batch.Events, substitutes()...)
	}
	return batch, err
}

// Read returns the stored events after a revision. It reads to the end, so that it never splits a commit.
func (l *Log) Read(ctx context.Context, after int64) ([]Event, error) {
	var events []Event
	for {
		query, cancel := context.WithTimeout(ctx, queryTimeout)
		page, err := l.config.Store.Events(query, EventQuery{After: after, Limit: pageSize})
		cancel()
		l.NoteRead(err)
		if err != nil {
			return nil, fmt.Errorf("reading the log: %w", err)
		}
		if events = append(events, page...); len(page) < pageSize {
			return events, nil
		}
		after = page[len(page)-1].Revision
	}
}

// deliver hands a batch to the followers and moves the position. The caller holds turn.
func (l *Log) deliver(ctx context.Context, batch Batch) (err error) {
	// The position moves whatever happens here, so one caller's cancellation must not skip a step.
	ctx = context.WithoutCancel(ctx)
	for _, follower := range l.followers {
		err = errors.Join(err, follower(ctx, batch))
	}
	l.position.Store(new(batch.Position))
	maps.DeleteFunc(l.early, func(first int64, _ []Event) bool { return first <= batch.Revision })
	return err
}

// signal wakes the reader of a channel with one place, unless it is about to wake already.
func signal(ch chan<- struct{}) {
	select {
	case ch <- struct{}{}:
	default:
	}
}
