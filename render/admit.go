package render

import (
	"context"
	"errors"
	"time"

	"github.com/gofiber/fiber/v2"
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
const patience = 10 * time.Millisecond

// admit returns a visit that holds a slot, its context and any lease.
func (l *Limiter) admit(t Ticket, work Work) (*visit, *Refusal) {
	if t.Context == nil {
		t.Context = context.Background()
	}
	v := l.visits.Get().(*visit)
	v.work = work
	refusal := l.takeSlot(v, t)
	if refusal == nil {
		v.ctx = v.contexts.next(t.Context, l.epoch.Add(v.since).Add(l.cfg.Deadline))
		refusal = l.takeLease(v, t)
	}
	if refusal != nil {
		l.recycle(v)
		l.warnOfBacklog(refusal.Cause)
		return nil, refusal
	}
	return v, nil
}

func (l *Limiter) takeSlot(v *visit, t Ticket) *Refusal {
	if l.cfg.Pressure != nil && l.cfg.Pressure.Overloaded() {
		return l.turnAway(Overloaded, l.priority(t))
	}
	if l.startAtOnce(v) {
		return nil
	}
	v.priority = l.priority(t)
	return l.wait(v, t)
}

func (l *Limiter) takeLease(v *visit, t Ticket) *Refusal {
	if l.cfg.Leases == nil {
		return nil
	}
	release, ok := l.cfg.Leases.Lease(v.ctx)
	if !ok {
		v.ctx.end()
		l.giveBack(v)
		return l.turnAway(FleetFull, l.priority(t))
	}
	v.endLease = release
	return nil
}

func (l *Limiter) startAtOnce(v *visit) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.closed || l.queue.len() > 0 {
		return false
	}
	now := l.now()
	if !l.hasRoom(now) || !l.openToPages(now) {
		return false
	}
	l.occupy(v, now, 0)
	return true
}

// wait queues v and blocks until it has a slot or is refused.
func (l *Limiter) wait(v *visit, t Ticket) *Refusal {
	l.mu.Lock()
	arrived, slotsTaken := l.now(), l.active+l.queue.len() >= l.cfg.Slots
	refusal := l.enqueue(v, arrived)
	l.mu.Unlock()
	if refusal != nil {
		return refusal
	}
	if refusal, ok := errors.AsType[*Refusal](l.verdict(t.Context, v)); ok {
		return refusal
	}

	l.mu.Lock()
	now := l.now()
	l.waking--
	l.rivals.noteStart(now, l.cores)
	l.nudge(now)
	l.mu.Unlock()
	if (slotsTaken || now-arrived > patience) && t.left() {
		l.giveBack(v)
		return l.turnAway(ClientLeft, v.priority)
	}
	return nil
}

func (l *Limiter) verdict(ctx context.Context, v *visit) error {
	if done := ctx.Done(); done != nil {
		select {
		case verdict := <-v.wake:
			return verdict
		case <-done:
			l.mu.Lock()
			if v.queued {
				l.dismiss(v, ClientLeft)
			}
			l.mu.Unlock()
		}
	}
	return <-v.wake
}

func (t Ticket) left() bool {
	return t.Context.Err() != nil || t.Request != nil && hungUp(t.Request.Context().Conn())
}

// enqueue gives v a place, if need be that of a lower class, or refuses it. The lock is held.
func (l *Limiter) enqueue(v *visit, now time.Duration) *Refusal {
	if l.closed {
		return l.refuse(Closed, v.priority)
	}
	l.gate.arrivals++
	v.since, v.rank = now, l.queue.rank(v.priority)
	// Those who wait only for the poll gate have a slot coming, and take up no place.
	full := l.queue.len()-(l.cfg.Slots-l.active) >= l.cfg.Queue
	gap, lowest := l.queue.predictGap(now, l.slots(now), l.spacing.step(now)), l.queue.lowest()
	switch {
	case l.queue.sheds(v.rank, gap, now):
		return l.refuse(WaitTooLong, v.priority)
	case lowest != nil && lowest.rank < v.rank && (full || l.queue.sheds(lowest.rank, gap, now)):
		l.dismiss(lowest, Displaced)
	case full:
		return l.refuse(QueueFull, v.priority)
	}
	l.queue.push(v)
	l.watch(now, l.cfg.MaxWait)
	l.nudge(now)
	return nil
}

// dismiss refuses a visit that is waiting. The lock is held.
func (l *Limiter) dismiss(v *visit, cause Cause) {
	l.queue.remove(v)
	v.wake <- l.refuse(cause, v.priority)
}

// refuse counts a refusal. The lock is held.
func (l *Limiter) refuse(cause Cause, p Priority) *Refusal {
	l.counts.refused[cause]++
	l.queue.class(p).turnedAway = true
	return &refusals[cause][p-Low]
}

func (l *Limiter) turnAway(cause Cause, p Priority) *Refusal {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.refuse(cause, p)
}
