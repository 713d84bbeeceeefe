package render

import (
	"context"
	"errors"
	"time"

	"github.com/gofiber/fiber/v2"

	"github.com/weir/weir/internal/admission"
)

// Ticket says on whose behalf work is done.
type Ticket struct {
	// Context is the parent of the work's context. If it ends while the request waits, the
	// request leaves the queue. Nil means [context.Background].
	Context context.Context
	// Request, if set, gives the priority and shows whether the client is still there. It is not
	// used after the call returns.
	Request *fiber.Ctx
}

// Asking the kernel whether a client has left is not worth a system call after a shorter wait for
// the poll gate.
const hangUpCheckAfter = 10 * time.Millisecond

// admit returns a request that holds a slot, its context and any lease.
func (l *Limiter) admit(t Ticket, work Work) (*request, *Refusal) {
	if t.Context == nil {
		t.Context = context.Background()
	}
	r := l.requests.Get().(*request)
	r.Client, r.work = r, work
	refusal := l.takeSlot(r, t)
	if refusal == nil {
		r.ctx = r.contexts.next(t.Context, l.epoch.Add(r.Since()).Add(l.cfg.Deadline))
		refusal = l.takeLease(r, t)
	}
	if refusal != nil {
		l.recycle(r)
		l.warnOfBacklog(refusal.Cause)
		return nil, refusal
	}
	return r, nil
}

func (l *Limiter) takeSlot(r *request, t Ticket) *Refusal {
	if l.cfg.Pressure != nil && l.cfg.Pressure.Overloaded() {
		return l.refuse(l.class(t), admission.Overloaded)
	}
	l.mu.Lock()
	now := l.now()
	if l.policy.TryStart(now, &r.Request) {
		r.takeWorker()
		l.mu.Unlock()
		return nil
	}
	price := l.policy.Price(now)
	l.mu.Unlock()
	if r.Class = admission.Pass; l.passes == nil || t.Request == nil || !l.passes.spend(t.Request, price) {
		r.Class = l.class(t)
	}
	return l.wait(r, t)
}

func (l *Limiter) takeLease(r *request, t Ticket) *Refusal {
	if l.cfg.Leases == nil {
		return nil
	}
	release, ok := l.cfg.Leases.Lease(r.ctx)
	if !ok {
		r.ctx.end()
		l.release(r)
		return l.refuse(l.class(t), admission.FleetFull)
	}
	r.endLease = release
	return nil
}

// wait queues r and blocks until it has a slot or is refused.
func (l *Limiter) wait(r *request, t Ticket) *Refusal {
	l.mu.Lock()
	arrived := l.now()
	slotsTaken := l.policy.Active()+l.policy.Waiting() >= l.cfg.Slots
	if cause := l.policy.Enqueue(arrived, &r.Request); cause != admission.None {
		defer l.mu.Unlock()
		return l.refusal(arrived, r.Class, cause)
	}
	l.mu.Unlock()
	if refusal, ok := errors.AsType[*Refusal](l.verdict(t.Context, r)); ok {
		return refusal
	}

	l.mu.Lock()
	now := l.now()
	l.policy.Resume(now)
	l.mu.Unlock()
	if (slotsTaken || now-arrived > hangUpCheckAfter) && t.left() {
		l.release(r)
		return l.refuse(r.Class, admission.ClientLeft)
	}
	return nil
}

func (l *Limiter) verdict(ctx context.Context, r *request) error {
	if done := ctx.Done(); done != nil {
		select {
		case verdict := <-r.wake:
			return verdict
		case <-done:
			l.mu.Lock()
			l.policy.Leave(l.now(), &r.Request)
			l.mu.Unlock()
		}
	}
	return <-r.wake
}

func (t Ticket) left() bool {
	return t.Context.Err() != nil || t.Request != nil && hungUp(t.Request.Context().Conn())
}

// refuse counts a refusal that is not the policy's own.
func (l *Limiter) refuse(class admission.Class, cause admission.Cause) *Refusal {
	l.mu.Lock()
	defer l.mu.Unlock()
	now := l.now()
	return l.refusal(now, class, l.policy.Refuse(now, class, cause))
}

// release frees a slot in which nothing ran.
func (l *Limiter) release(r *request) {
	l.mu.Lock()
	defer l.mu.Unlock()
	r.returnWorker()
	l.policy.Release(l.now(), &r.Request)
	l.stopTimerIfDone()
}

// ending is how work ended: past its deadline or not, and whether starts are being paced.
type ending struct{ late, paced bool }

// finish frees the slot of work that has ended.
func (l *Limiter) finish(r *request, panicked bool) ending {
	r.ctx.end()
	if r.endLease != nil {
		r.endLease()
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	now := l.now()
	r.inRun, l.lastEnded = now-min(r.Since(), l.lastEnded) < quickPage, now
	if panicked {
		l.panics++
	}
	r.returnWorker()
	late := l.policy.Finish(now, &r.Request)
	l.stopTimerIfDone()
	return ending{late, l.policy.Paced(now)}
}
