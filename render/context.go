package render

import (
	"context"
	"sync"
	"time"
)

// pageContext is context.WithDeadline, put off until someone asks whether it has ended. A page
// that waits for nothing never asks, and so pays for no timer.
type pageContext struct {
	deadline time.Time

	mu     sync.Mutex
	inner  context.Context // the parent, until cancel is set
	cancel context.CancelFunc
	ended  bool
}

// contextBlock hands out contexts from one allocation. None is ever reused, because a loader may
// keep its context for as long as it likes.
type contextBlock []pageContext

func (b *contextBlock) next(parent context.Context, deadline time.Time) *pageContext {
	if len(*b) == 0 {
		*b = make(contextBlock, 16)
	}
	c := &(*b)[0]
	*b = (*b)[1:]
	c.inner, c.deadline = parent, deadline
	return c
}

func (c *pageContext) Deadline() (time.Time, bool) { return c.armed().Deadline() }

func (c *pageContext) Done() <-chan struct{} { return c.armed().Done() }

func (c *pageContext) Err() error { return c.armed().Err() }

func (c *pageContext) Value(key any) any {
	c.mu.Lock()
	inner := c.inner
	c.mu.Unlock()
	return inner.Value(key)
}

func (c *pageContext) armed() context.Context {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.cancel == nil {
		// The deadline's wall time is as old as the limiter; the clock may have been set since.
		c.inner, c.cancel = context.WithTimeout(c.inner, time.Until(c.deadline))
		if c.ended {
			c.cancel()
		}
	}
	return c.inner
}

func (c *pageContext) end() {
	c.mu.Lock()
	c.ended = true
	cancel := c.cancel
	c.mu.Unlock()
	if cancel != nil {
		cancel()
	}
}
