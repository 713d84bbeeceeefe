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
// The error is a [*Refusal] if the work never ran, [ErrDeadline], a [*PanicError], or the work's own.
func (l *Limiter) Serve(t Ticket, work Work) error {
	v, refusal := l.admit(t, work)
	if refusal != nil {
		return refusal
	}
	v.worker.jobs <- v
	err := <-v.wake
	if err != ErrDeadline { //nolint:errorlint // only this very value means that the worker may still hold v
		brisk := v.brisk
		l.recycle(v)
		if brisk {
			// Let the other ready pages render before this one is written. Renders and writes that
			// come in runs each find their code and data still in the core's caches.
			runtime.Gosched()
		}
	}
	return err
}

// briskPage is short enough that waiting for a run of such pages delays no response noticeably.
const briskPage = 100 * time.Microsecond

// A worker is a goroutine that runs one visit's work at a time. There is at most one per slot.
type worker struct {
	jobs chan *visit
	core chan bool // ends a wait at the CPU gate: true to render, false to give up
	dead bool
}

// takeWorker prefers the worker that ran last, whose stack is grown and warm. The lock is held.
func (l *Limiter) takeWorker() *worker {
	if last := len(l.idle) - 1; last >= 0 {
		w := l.idle[last]
		l.idle = l.idle[:last]
		return w
	}
	w := &worker{jobs: make(chan *visit, 1), core: make(chan bool, 1)}
	go func() {
		for v := range w.jobs {
			l.run(v)
		}
	}()
	return w
}

// restWorker keeps w for the next page, or stops it after Close. The lock is held.
func (l *Limiter) restWorker(w *worker) {
	if l.closed || w.dead {
		close(w.jobs)
		return
	}
	l.idle = append(l.idle, w)
}

func (l *Limiter) run(v *visit) {
	var err error
	returned := false
	defer func() {
		if !returned {
			value := recover()
			if value == nil {
				value, v.worker.dead = errGoexit, true
			}
			err = &PanicError{Value: value, Stack: debug.Stack()}
		}
		l.report(v, err, !returned)
	}()
	err = v.work.Load(v.ctx)
	if err == nil && l.awaitCore(v) {
		err = v.work.Render()
	}
	returned = true
}

// report ends v and answers Serve, unless the watchdog has.
func (l *Limiter) report(v *visit, err error, panicked bool) {
	late := l.finish(v, panicked)
	if late && panicked {
		l.cfg.Logger.Error("a page panicked after its deadline", "lane", l.cfg.Name, "error", err)
	}
	switch {
	case v.overdue:
	case late:
		v.wake <- ErrDeadline
	default:
		v.wake <- err
	}
}
