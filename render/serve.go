package render

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"runtime/debug"
	"time"
)

// Work is a page in two steps.
type Work interface {
	// Load gathers the page's data, and may wait. The context ends with the work or at the
	// deadline, and is safe to keep.
	Load(ctx context.Context) error
	// Render turns the data into bytes, and should only compute. It is not called if Load fails
	// or overruns the deadline.
	Render() error
}

// ErrDeadline is what [Limiter.Serve] returns when a page overruns its deadline. The work may
// still be running: the caller must not touch it again.
var ErrDeadline = fmt.Errorf("render: the page took too long: %w", context.DeadlineExceeded)

// PanicError is a panic that [Limiter.Serve] recovered from.
type PanicError struct {
	Value any
	Stack []byte
}

func (e *PanicError) Error() string { return fmt.Sprintf("render: panic: %v", e.Value) }

var errGoexit = errors.New("the work called runtime.Goexit")

// Serve loads and renders work in a slot, on another goroutine, so that it can return at the
// deadline even if the work ignores its context. The slot then stays taken, and shows as overdue,
// until the work ends.
//
// If work has a method Admitted(), Serve calls it on the caller's goroutine once there is a slot.
// That is the place to copy from the request what Load needs, which a refusal then does not pay for.
//
// The error is a [*Refusal] if the work never ran, [ErrDeadline], a [*PanicError], or the work's own.
func (l *Limiter) Serve(t Ticket, work Work) error {
	r, refusal := l.admit(t, work)
	if refusal != nil {
		return refusal
	}
	if work, ok := work.(admittedWork); ok {
		l.notify(r, work)
	}
	r.worker.jobs <- r
	err := <-r.wake
	if err != ErrDeadline { //nolint:errorlint // only this very value means that the worker may still hold r
		inRun := r.inRun
		l.recycle(r)
		if inRun {
			// Let the other ready pages render before this one is written. Renders and writes that
			// come in runs each find their code and data still in the core's caches.
			runtime.Gosched()
		}
	}
	return err
}

type admittedWork interface{ Admitted() }

// notify frees the slot if Admitted panics.
func (l *Limiter) notify(r *request, work admittedWork) {
	panicked := true
	defer func() {
		if panicked {
			l.finish(r, true)
		}
	}()
	work.Admitted()
	panicked = false
}

// quickPage is short enough that waiting for a run of such pages delays no response noticeably.
const quickPage = 100 * time.Microsecond

// A worker is a goroutine that runs one request's work at a time. There is at most one per slot.
type worker struct {
	jobs chan *request
	core chan bool // ends a wait at the CPU gate: true to render, false to give up
	dead bool
}

// takeWorker prefers the worker that ran last, whose stack is grown and warm. The lock is held.
func (r *request) takeWorker() {
	l := r.limiter
	switch last := len(l.idle) - 1; {
	case r.work == nil:
	case last >= 0:
		r.worker, l.idle = l.idle[last], l.idle[:last]
	default:
		w := &worker{jobs: make(chan *request, 1), core: make(chan bool, 1)}
		r.worker = w
		go func() {
			for r := range w.jobs {
				l.run(r)
			}
		}()
	}
}

// returnWorker keeps the worker for the next page, or stops it after Close. The lock is held.
func (r *request) returnWorker() {
	switch l := r.limiter; {
	case r.worker == nil:
	case l.closed || r.worker.dead:
		close(r.worker.jobs)
	default:
		l.idle = append(l.idle, r.worker)
	}
}

func (l *Limiter) run(r *request) {
	var err error
	returned := false
	defer func() {
		if !returned {
			value := recover()
			if value == nil {
				value, r.worker.dead = errGoexit, true
			}
			err = &PanicError{Value: value, Stack: debug.Stack()}
		}
		l.report(r, err, !returned)
	}()
	err = r.work.Load(r.ctx)
	if err == nil && l.awaitCore(r) {
		err = r.work.Render()
	}
	returned = true
}

// awaitCore blocks until r may render. It returns false if the deadline comes first.
func (l *Limiter) awaitCore(r *request) bool {
	l.mu.Lock()
	wait, late := l.policy.Loaded(l.now(), &r.Request)
	l.mu.Unlock()
	if wait {
		return <-r.worker.core
	}
	return !late
}

// report ends r and answers Serve, unless the deadline has.
func (l *Limiter) report(r *request, err error, panicked bool) {
	ending := l.finish(r, panicked)
	if ending.late && panicked {
		l.cfg.Logger.Error("a page panicked after its deadline", "lane", l.cfg.Name, "error", err)
	}
	switch {
	case r.Overdue():
	case ending.late:
		r.wake <- ErrDeadline
	default:
		r.wake <- err
	}
	if ending.paced {
		postponeSleepers()
	}
}
