package database

import (
	"context"
	"database/sql"
	"sync"
	"time"
)

const (
	maxBatch      = 200
	maxBatchBytes = 4 << 20
)

// A Batcher gives one transaction to all the items that arrived while the last was being written.
// A burst then costs a few disk syncs, and a lone item waits for nothing.
type Batcher[T any] struct {
	DB *DB
	// Timeout bounds each caller's wait and each transaction, so that a silent database gives an error and not a hang.
	Timeout time.Duration
	// Write stores the items in order. An error fails them all; what concerns only one, it notes in that item.
	Write func(ctx context.Context, tx *sql.Tx, items []T) error

	mu      sync.Mutex
	waiting []waiter[T]
	busy    bool // a drain is running; it ends when nobody waits
}

type waiter[T any] struct {
	item  T
	bytes int
	ctx   context.Context
	done  chan error
}

// Submit returns nil once the item's transaction has committed. If ctx ends first the item may
// still be written, and the caller must not touch it again.
func (b *Batcher[T]) Submit(ctx context.Context, item T, bytes int) error {
	ctx, cancel := context.WithTimeout(ctx, b.Timeout)
	defer cancel()
	done := make(chan error, 1)
	b.mu.Lock()
	b.waiting = append(b.waiting, waiter[T]{item, bytes, ctx, done})
	if !b.busy {
		b.busy = true
		go b.drain()
	}
	b.mu.Unlock()
	select {
	case err := <-done:
		return err
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (b *Batcher[T]) drain() {
	for items, dones := b.take(); len(items) > 0; items, dones = b.take() {
		ctx, cancel := context.WithTimeout(context.Background(), b.Timeout) // no one caller may cancel the others
		err := b.DB.Write(ctx, func(tx *sql.Tx) error { return b.Write(ctx, tx, items) })
		cancel()
		for _, done := range dones {
			done <- err
		}
	}
}

// take returns the next batch, without the callers who have given up.
func (b *Batcher[T]) take() (items []T, dones []chan error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	for bytes := 0; len(b.waiting) > 0 && len(items) < maxBatch && bytes < maxBatchBytes; b.waiting = b.waiting[1:] {
		if w := b.waiting[0]; w.ctx.Err() == nil {
			items, dones, bytes = append(items, w.item), append(dones, w.done), bytes+w.bytes
		}
		b.waiting[0] = waiter[T]{}
	}
	b.busy = len(items) > 0
	return items, dones
}
