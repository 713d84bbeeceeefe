package encoded

import (
	"context"
	"time"
	"weak"
)

const (
	queueLength = 4096
	// rest is how many times as long as it worked the compressor pauses, which holds it to a tenth of a core.
	rest = 9
)

// Compressor fills in the encodings of bodies, one at a time, in the background.
type Compressor struct {
	// The queue holds weak pointers, so that it keeps nothing alive that a cache has dropped.
	queue chan weak.Pointer[Body]
}

// NewCompressor returns a compressor that works while Run is running.
func NewCompressor() *Compressor {
	return &Compressor{queue: make(chan weak.Pointer[Body], queueLength)}
}

// Add asks for b to be compressed, once. It never waits: with a full queue, a later call tries again.
func (c *Compressor) Add(b *Body) {
	if b.queued.Load() || len(c.queue) == queueLength || b.queued.Swap(true) {
		return
	}
	select {
	case c.queue <- weak.Make(b):
	default:
		b.queued.Store(false)
	}
}

// Run compresses until ctx ends.
func (c *Compressor) Run(ctx context.Context) {
	for {
		var next weak.Pointer[Body]
		select {
		case <-ctx.Done():
			return
		case next = <-c.queue:
		}
		start := time.Now()
		if b := next.Value(); b != nil {
			b.compress(Gzip, thoroughLevel)
			b.compress(Brotli, thoroughLevel)
		}
		select {
		case <-ctx.Done():
			return
		case <-time.After(min(rest*time.Since(start), time.Second)):
		}
	}
}
