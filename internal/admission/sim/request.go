package sim

import (
	"time"

	"github.com/weir/weir/internal/admission"
)

// What the server itself spends, rounded from "make bench-overload".
const (
	requestCost = 10 * time.Microsecond // to read a request and write its answer
	pollCost    = 4 * time.Microsecond
)

// Page is the work behind one request: a wait, then computing in the loader and in the view.
type Page struct {
	Wait, LoaderCPU, ViewCPU time.Duration
	// Pool, if set, has the connections of which the wait needs one.
	Pool *Pool
	// Socket says that the wait ends through the network poller, and not with a timer.
	Socket bool
}

// Pool is a back end's connections, which are handed out in order of arrival.
type Pool struct {
	Size    int
	used    int
	waiting []func()
}

func (p *Pool) acquire(then func()) {
	p.waiting = append(p.waiting, then)
	p.handOut()
}

func (p *Pool) release() {
	p.used--
	p.handOut()
}

func (p *Pool) handOut() {
	for len(p.waiting) > 0 && p.used < p.Size {
		next := p.waiting[0]
		p.waiting, p.used = p.waiting[1:], p.used+1
		next()
	}
}

// Pass is a solved puzzle. The zero value is none.
type Pass struct {
	id     uint64
	effort admission.Effort
}

// Answer is what a client gets.
type Answer struct {
	Served bool
	// Puzzle is the effort that a refusal asks for, or zero.
	Puzzle admission.Effort
}

type request struct {
	admission.Request
	world  *World
	page   Page
	answer func(Answer)
}

// Send makes one request, whose headers claim the given class.
func (w *World) Send(page Page, class admission.Class, pass Pass, answer func(Answer)) {
	r := &request{world: w, page: page, answer: answer}
	r.Client, r.Class = r, class
	w.unpolled = append(w.unpolled, task{requestCost, func() {
		if w.Policy.TryStart(w.now, &r.Request) {
			r.load()
			return
		}
		if pass.effort > 0 && w.ledger.Spend(w.now, pass.id, pass.effort, w.Policy.Price(w.now)) {
			r.Class = admission.Pass
		}
		if cause := w.Policy.Enqueue(w.now, &r.Request); cause != admission.None {
			r.Refuse(cause)
		}
	}})
}

func (r *request) Start() {
	r.world.ready(0, func() {
		r.world.Policy.Resume(r.world.now)
		r.load()
	})
}

func (r *request) Refuse(admission.Cause) {
	var answer Answer
	if r.Class != admission.Pass {
		answer.Puzzle = r.world.Policy.Effort(r.world.now)
	}
	r.world.After(0, func() { r.answer(answer) })
}

func (r *request) Expire() { r.world.After(0, func() { r.answer(Answer{}) }) }

func (r *request) Render(granted bool) {
	if granted {
		r.world.ready(r.page.ViewCPU, r.finish)
	} else {
		r.world.ready(0, r.finish)
	}
}

func (r *request) load() {
	switch {
	case r.page.Wait == 0:
		r.world.compute(r.page.LoaderCPU, r.loaded)
	case r.page.Pool == nil:
		r.wait()
	default:
		r.page.Pool.acquire(r.wait)
	}
}

func (r *request) wait() {
	w := r.world
	w.After(r.page.Wait, func() {
		woken := task{then: func() {
			if r.page.Pool != nil {
				r.page.Pool.release()
			}
			w.compute(r.page.LoaderCPU, r.loaded)
		}}
		if r.page.Socket {
			w.unpolled = append(w.unpolled, woken)
		} else {
			w.runnable = append(w.runnable, woken)
		}
	})
}

func (r *request) loaded() {
	if wait, late := r.world.Policy.Loaded(r.world.now, &r.Request); late {
		r.finish()
	} else if !wait {
		r.world.compute(r.page.ViewCPU, r.finish)
	}
}

func (r *request) finish() {
	if late := r.world.Policy.Finish(r.world.now, &r.Request); !r.Overdue() {
		r.answer(Answer{Served: !late})
	}
}
