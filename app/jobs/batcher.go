package jobs

import (
	"cmp"
	"context"
	"sync"
)

const (
	maxBatch      = 200
	maxBatchBytes = 4 << 20
)

// A batcher gives one transaction to all the requests that arrived while the last was being
// written. A burst then costs a few disk syncs, and a lone request waits for nothing.
type batcher struct {
	write func([]*request) error

	mu      sync.Mutex
	waiting []waiter
	busy    bool // a drain is running; it ends when nobody waits
}

type waiter struct {
	*request
	ctx  context.Context
	done chan error
}

func (b *batcher) submit(ctx context.Context, req *request) error {
	done := make(chan error, 1)
	b.mu.Lock()
	b.waiting = append(b.waiting, waiter{req, ctx, done})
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

func (b *batcher) drain() {
	for batch := b.take(); len(batch) > 0; batch = b.take() {
		requests := make([]*request, len(batch))
		for i, w := range batch {
			requests[i] = w.request
		}
		err := b.write(requests)
		for _, w := range batch {
			w.done <- cmp.Or(err, w.refusal)
		}
	}
}

// take returns the next batch, without the callers who have given up.
func (b *batcher) take() (batch []waiter) {
	b.mu.Lock()
	defer b.mu.Unlock()
	for size := 0; len(b.waiting) > 0 && len(batch) < maxBatch && size < maxBatchBytes; b.waiting = b.waiting[1:] {
		if w := b.waiting[0]; w.ctx.Err() == nil {
			batch, size = append(batch, w), size+len(w.args)
		}
		b.waiting[0] = waiter{}
	}
	b.busy = len(batch) > 0
	return batch
}
