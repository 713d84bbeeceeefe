package view

import (
	"slices"
	"sync"
	"sync/atomic"
)

// A budget bounds the memory of a Set's specialized programs. It evicts by the CLOCK algorithm, but
// refuses a newcomer while the programs at its hand are in use, so that a crawl cannot keep it compiling.
type budget struct {
	limit int64
	bytes atomic.Int64

	mu      sync.Mutex
	holders []*variant // those that have a program
	hand    int
}

// ample reports whether so little is compiled that a program need not be earned.
func (b *budget) ample() bool { return b.bytes.Load() < b.limit/4 }

func (b *budget) full() bool { return b.bytes.Load() >= b.limit }

// makeRoom evicts idle programs until the budget is not full, and reports whether it got there.
func (b *budget) makeRoom() bool {
	// patience is how many programs in use one call passes. More would find an idle one sooner, but
	// would also bring the hand round before a program that is used now and then has had its turn.
	const patience = 2
	b.mu.Lock()
	defer b.mu.Unlock()
	for passed := 0; b.full() && passed < patience && len(b.holders) > 0; {
		b.hand %= len(b.holders)
		if x := b.holders[b.hand]; x.used.Swap(false) {
			b.hand++
			passed++
		} else {
			b.bytes.Add(-x.bound.Swap(nil).program.size)
			b.holders = slices.Delete(b.holders, b.hand, b.hand+1)
		}
	}
	return !b.full()
}

// store gives x a program in place of the one it had.
func (b *budget) store(x *variant, next *binding) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.bytes.Add(next.program.size)
	if old := x.bound.Swap(next); old != nil {
		b.bytes.Add(-old.program.size)
	} else {
		b.holders = append(b.holders, x)
	}
}

func (b *budget) programs() int {
	b.mu.Lock()
	defer b.mu.Unlock()
	return len(b.holders)
}
