package app

import "sync/atomic"

// maxIdleWorkers covers the requests that a busy server has in its middleware at once. Each keeps a stack of about 16 KiB.
const maxIdleWorkers = 256

// workers runs functions on goroutines that it reuses. A new goroutine would have to grow its stack
// several times, which costs a seventh of a page.
type workers struct {
	jobs chan func()
	idle atomic.Int32
}

// run calls job on another goroutine, which then waits for further jobs until done is closed.
func (w *workers) run(job func(), done <-chan struct{}) {
	select {
	case w.jobs <- job:
	default:
		go func() {
			for next := job; next != nil; next = w.await(done) {
				next()
			}
		}()
	}
}

func (w *workers) await(done <-chan struct{}) func() {
	defer w.idle.Add(-1)
	if w.idle.Add(1) > maxIdleWorkers {
		return nil
	}
	select {
	case job := <-w.jobs:
		return job
	case <-done:
		return nil
	}
}
