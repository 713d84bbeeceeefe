package render

import "github.com/weir/weir/internal/admission"

// A request is one piece of work on its way through a limiter. Requests are pooled. While the
// policy has one in a list, its fields belong to the limiter's lock.
type request struct {
	limiter  *Limiter
	wake     chan error // the verdict on a wait, then the result of the work
	contexts contextBlock
	requestState
}

// requestState is the part that is cleared between uses.
type requestState struct {
	admission.Request
	ctx      *pageContext
	endLease func()

	// Only Serve uses the rest.
	work   Work
	worker *worker
	inRun  bool // it was quick, and ended right after another page
}

func newRequest(l *Limiter) *request {
	// Two places, because the deadline can pass before the grant of the slot has been received.
	return &request{limiter: l, wake: make(chan error, 2)}
}

// recycle pools a request that has ended. An overdue one may still have a message in its channel.
func (l *Limiter) recycle(r *request) {
	if !r.Overdue() {
		r.requestState = requestState{}
		l.requests.Put(r)
	}
}

// The methods of admission.Client, in which the lock is held.

func (r *request) Start() {
	r.takeWorker()
	r.wake <- nil
}

func (r *request) Refuse(cause admission.Cause) {
	r.wake <- r.limiter.refusal(r.limiter.now(), r.Class, cause)
}

func (r *request) Render(granted bool) { r.worker.core <- granted }

func (r *request) Expire() {
	if r.work != nil {
		r.wake <- ErrDeadline
	}
}
