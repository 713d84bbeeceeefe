package render

import (
	"context"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gofiber/fiber/v2"

	"github.com/weir/weir/internal/admission"
)

// Limiter admits as much work as the server can do, queues a little more and refuses the rest.
// It is safe for concurrent use.
type Limiter struct {
	cfg         LimiterConfig
	epoch       time.Time // every instant is kept as the time since epoch, which is one clock read
	passes      *passes   // nil if they are off
	refusals    refusals
	requests    sync.Pool
	goroutines  sync.WaitGroup
	wakePacer   chan struct{}
	nextWarning atomic.Int64

	mu        sync.Mutex
	policy    *admission.Policy
	closed    bool
	timer     *time.Timer
	idle      []*worker
	lastEnded time.Duration
	panics    uint64
}

// NewLimiter returns a limiter, or an error that names the invalid field.
func NewLimiter(cfg LimiterConfig) (*Limiter, error) {
	return newLimiterWith(cfg, newPasses(cfg.PassKey))
}

func newLimiterWith(cfg LimiterConfig, passes *passes) (*Limiter, error) {
	cfg = cfg.withDefaults()
	if err := cfg.validate(); err != nil {
		return nil, err
	}
	l := &Limiter{cfg: cfg, epoch: time.Now(), wakePacer: make(chan struct{}, 1)}
	if !cfg.NoPasses {
		l.passes = passes
	}
	l.refusals.fill(l.passes)
	l.requests.New = func() any { return newRequest(l) }
	l.policy = admission.New(admission.Config{
		Slots: cfg.Slots, Queue: cfg.Queue, Cores: runtime.GOMAXPROCS(0), Deadline: cfg.Deadline, MaxWait: cfg.MaxWait,
	}, host{l})
	l.goroutines.Go(l.pace)
	return l, nil
}

// Close refuses all waiting and later requests. It does not wait for work that has a slot, which
// runs to its end.
func (l *Limiter) Close() {
	l.mu.Lock()
	if !l.closed {
		l.closed = true
		l.policy.Close(l.now())
		for _, w := range l.idle {
			close(w.jobs)
		}
		l.idle = nil
		close(l.wakePacer)
		l.stopTimerIfDone()
	}
	l.mu.Unlock()
	l.goroutines.Wait()
}

// Do runs fn in a slot, on the caller's goroutine, and returns its error. If fn does not run, the
// error is a [*Refusal]. The deadline only cancels fn's context. A panic frees the slot and
// carries on.
func (l *Limiter) Do(ctx context.Context, fn func(context.Context) error) error {
	r, refusal := l.admit(Ticket{Context: ctx}, nil)
	if refusal != nil {
		return refusal
	}
	return l.runInline(r, fn)
}

// Middleware runs the handlers after it as [Limiter.Do] does, with the deadline on
// c.UserContext(), and answers refusals with 503. Routes registered before it are not limited.
func (l *Limiter) Middleware() fiber.Handler {
	return func(c *fiber.Ctx) error {
		return l.Handle(c, func(refusal *Refusal) error { return l.cfg.Busy.Send(c, refusal) })
	}
}

// Handle is the body of [Limiter.Middleware], for middleware that answers refusals in its own way.
func (l *Limiter) Handle(c *fiber.Ctx, refused func(*Refusal) error) error {
	outer := c.UserContext()
	r, refusal := l.admit(Ticket{Context: outer, Request: c}, nil)
	if refusal != nil {
		return refused(refusal)
	}
	defer c.SetUserContext(outer)
	return l.runInline(r, func(ctx context.Context) error {
		c.SetUserContext(ctx)
		return c.Next()
	})
}

func (l *Limiter) runInline(r *request, fn func(context.Context) error) error {
	panicked := true
	defer func() {
		ending := l.finish(r, panicked)
		l.recycle(r)
		if ending.paced {
			postponeSleepers()
		}
	}()
	err := fn(r.ctx)
	panicked = false
	return err
}

func (l *Limiter) now() time.Duration { return time.Since(l.epoch) }
