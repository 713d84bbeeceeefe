package web

import (
	"context"
	"runtime"
	"sync/atomic"
	"time"

	"golang.org/x/time/rate"
)

// A handshake costs the server as much as ten to fifty pages, and a client next to nothing.
const (
	// handshakeShare is the part of the processors that handshakes may take. Pages keep the rest.
	handshakeShare = 0.5
	// handshakeBurst is how much of their work may come at once, and so how long it can hold up a page.
	handshakeBurst = 20 * time.Millisecond
	// handshakeWait is the longest that a client waits for its turn. One that would wait longer is refused at once.
	handshakeWait = 3 * time.Second
	// maxHandshakeWork caps a measurement, which also counts time in which the goroutine did not run.
	maxHandshakeWork = 10 * time.Millisecond
)

// handshakePace spaces handshakes so that they keep to their share. What one costs depends on the
// key, the machine and the client's choices, so it is measured.
type handshakePace struct {
	budget *rate.Limiter // in microseconds of work
	cost   atomic.Int64  // of recent handshakes
}

func newHandshakePace() *handshakePace {
	perSecond := handshakeShare * float64(runtime.GOMAXPROCS(0)) * 1e6
	p := &handshakePace{budget: rate.NewLimiter(rate.Limit(perSecond), int(handshakeBurst.Microseconds()))}
	p.cost.Store(time.Millisecond.Microseconds())
	return p
}

// admit waits for the handshake's turn, and starts to measure it.
func (p *handshakePace) admit(ctx context.Context, c *tlsSocket) error {
	ctx, cancel := context.WithTimeout(ctx, handshakeWait)
	defer cancel()
	if err := p.budget.WaitN(ctx, int(p.cost.Load())); err != nil {
		return err
	}
	if c.evicted.Load() {
		return context.Canceled
	}
	c.since = time.Now()
	return nil
}

// settle ends the measurement of a handshake, whatever its outcome.
func (p *handshakePace) settle(c *tlsSocket) {
	if c.since.IsZero() {
		return
	}
	c.pause()
	c.since = time.Time{}
	const samples = 16 // enough to smooth over a garbage collection
	p.cost.Store((p.cost.Load()*(samples-1) + min(c.work, maxHandshakeWork).Microseconds()) / samples)
}
