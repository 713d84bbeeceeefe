package render

import (
	"context"
	"runtime"
	"sync"
	"time"

	"github.com/gofiber/fiber/v2"
)

// Limiter admits work to a fixed number of slots, queues a little more and refuses the rest.
// It is safe for concurrent use.
type Limiter struct {
	cfg        LimiterConfig
	cores      int
	epoch      time.Time // every instant is kept as the time since epoch, which is one clock read
	visits     sync.Pool
	goroutines sync.WaitGroup

	mu       sync.Mutex
	closed   bool
	queue    queue
	running  list          // holders of slots that are not overdue, oldest first
	active   int           // slots held, overdue ones included
	waking   int           // visits that were given a slot and have not run yet
	ended    time.Duration // when the last page did
	limit    limit
	spacing  spacing
	rivals   rivals
	gate     pollGate
	cpu      cpuGate
	idle     []*worker
	watchdog watchdog
	counts   counts
}

// NewLimiter returns a limiter, or an error that names the invalid field.
func NewLimiter(cfg LimiterConfig) (*Limiter, error) {
	cfg = cfg.withDefaults()
	if err := cfg.validate(); err != nil {
		return nil, err
	}
	l := &Limiter{cfg: cfg, cores: runtime.GOMAXPROCS(0), epoch: time.Now()}
	l.visits.New = newVisit
	l.gate = pollGate{budget: pollBudget, signal: make(chan struct{}, 1)}
	l.counts.refused = make(map[Cause]uint64)
	l.goroutines.Go(l.pace)
	return l, nil
}

// Close refuses all waiting and later requests. It does not wait for work that has a slot, which
// runs to its end.
func (l *Limiter) Close() {
	l.mu.Lock()
	if !l.closed {
		l.closed = true
		for l.queue.len() > 0 {
			l.dismiss(l.queue.lowest(), Closed)
		}
		for _, w := range l.idle {
			close(w.jobs)
		}
		l.idle = nil
		close(l.gate.signal)
		l.advance(l.now())
		l.restWatchdog()
	}
	l.mu.Unlock()
	l.goroutines.Wait()
}

// Do runs fn in a slot, on the caller's goroutine, and returns its error. If fn does not run, the
// error is a [*Refusal]. The deadline only cancels fn's context. A panic frees the slot and
// carries on.
func (l *Limiter) Do(ctx context.Context, fn func(context.Context) error) error {
	v, refusal := l.admit(Ticket{Context: ctx}, nil)
	if refusal != nil {
		return refusal
	}
	return l.runInline(v, fn)
}

// Middleware runs the handlers after it as [Limiter.Do] does, with the deadline on
// c.UserContext(), and answers refusals with 503. Routes registered before it are not limited.
func (l *Limiter) Middleware() fiber.Handler {
	return func(c *fiber.Ctx) error {
		outer := c.UserContext()
		v, refusal := l.admit(Ticket{Context: outer, Request: c}, nil)
		if refusal != nil {
			return l.cfg.Busy.Send(c, refusal)
		}
		defer c.SetUserContext(outer)
		return l.runInline(v, func(ctx context.Context) error {
			c.SetUserContext(ctx)
			return c.Next()
		})
	}
}

func (l *Limiter) runInline(v *visit, fn func(context.Context) error) error {
	panicked := true
	defer func() {
		l.finish(v, panicked)
		l.recycle(v)
	}()
	err := fn(v.ctx)
	panicked = false
	return err
}

func (l *Limiter) now() time.Duration { return time.Since(l.epoch) }
