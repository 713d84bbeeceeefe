package admission

import (
	"time"

	"github.com/weir/weir/internal/metrics"
)

// Config holds a lane's settings, all positive.
type Config struct {
	Slots, Queue, Cores int
	Deadline, MaxWait   time.Duration
}

// Host does for a policy what takes time. Its methods must not block or call the policy.
type Host interface {
	// WakePacer asks for a call of [Policy.BeginPoll] from a goroutine of its own, which gets its
	// turn only when a core is free.
	WakePacer()
	// SetTimer asks for a call of [Policy.Tick] after d, in place of any earlier such wish.
	SetTimer(d time.Duration)
}

// Policy decides for one lane. It is not safe for concurrent use. Each now is the time since some
// fixed moment, and never less than the one before.
type Policy struct {
	cfg    Config
	host   Host
	closed bool

	queue   queue
	running list // holders of slots that are not overdue, oldest first
	active  int  // slots held, overdue ones included
	waking  int  // requests that were given a slot and have not run yet

	limit  limit
	gate   gate
	pace   pace
	bypass bypass
	price  price

	timerSet bool
	timerDue time.Duration

	Counts Counts
}

// Counts is what has happened since the policy was made.
type Counts struct {
	Overdue   int // now
	Deadlines uint64
	Refused   [Causes]uint64
	// ByClass leaves out the requests that started at once, whose class is never asked.
	ByClass [Classes]struct{ Started, Refused uint64 }

	QueueWait, PageTime, RenderTime metrics.Histogram
}

// New returns an idle policy.
func New(cfg Config, host Host) *Policy {
	return &Policy{cfg: cfg, host: host, limit: limit{ceiling: cfg.Slots}, gate: gate{budget: pollBudget}}
}

// Active returns the slots that are held.
func (p *Policy) Active() int { return p.active }

// Waiting returns the length of the queue.
func (p *Policy) Waiting() int { return p.queue.len() }

// Limit returns how many slots are handed out.
func (p *Policy) Limit(now time.Duration) int { return p.limit.slots(now) }

// Idle reports whether no request has a deadline to watch.
func (p *Policy) Idle() bool { return p.running.len == 0 && p.queue.len() == 0 }

// TryStart gives r a slot if it need not wait at all. It does not read r.Class.
func (p *Policy) TryStart(now time.Duration, r *Request) bool {
	if p.closed || p.queue.len() > 0 || !p.hasRoom(now) || !p.openToPages(now) {
		return false
	}
	p.occupy(now, r, 0)
	return true
}

// Enqueue gives r a place in the queue, if need be that of a lower class, or says why not.
func (p *Policy) Enqueue(now time.Duration, r *Request) Cause {
	if p.closed {
		return p.Refuse(now, r.Class, Closed)
	}
	p.gate.arrivals++
	r.since, r.rank = now, p.queue.rank(r.Class)
	// Those who wait only for a gate have a slot coming, and take up no place.
	full := p.queue.len()-(p.cfg.Slots-p.active) >= p.cfg.Queue
	outlook, lowest := p.outlook(now), p.queue.lowest()
	switch {
	case p.queue.overflows(now, r.rank, outlook):
		return p.Refuse(now, r.Class, WaitTooLong)
	case lowest != nil && lowest.rank < r.rank && (full || p.queue.overflows(now, lowest.rank, outlook)):
		p.dismiss(now, lowest, Displaced)
	case full:
		return p.Refuse(now, r.Class, QueueFull)
	}
	p.queue.push(r)
	p.watch(now, p.cfg.MaxWait)
	p.nudge(now)
	return None
}

// Resume is told when a request that [Client.Start] woke gets to run.
func (p *Policy) Resume(now time.Duration) {
	p.waking--
	p.bypass.noteStart(now, p.cfg.Cores)
	p.nudge(now)
}

// Leave refuses r if it is still in the queue.
func (p *Policy) Leave(now time.Duration, r *Request) {
	if r.queued {
		p.dismiss(now, r, ClientLeft)
	}
}

// Refuse counts a refusal, and returns its cause.
func (p *Policy) Refuse(now time.Duration, class Class, cause Cause) Cause {
	p.Counts.Refused[cause]++
	p.Counts.ByClass[class].Refused++
	p.queue.classes[class].refused = true
	if cause.Outranked() {
		p.limit.noteOverload(now)
		if class == Pass {
			p.price.raise(now)
		}
	}
	return cause
}

func (p *Policy) dismiss(now time.Duration, r *Request, cause Cause) {
	p.queue.remove(r)
	r.Client.Refuse(p.Refuse(now, r.Class, cause))
}

// Finish frees the slot of a page that has ended, and learns from how long it took.
// It reports whether that was past the deadline.
func (p *Policy) Finish(now time.Duration, r *Request) (late bool) {
	took := now - r.since
	if late = took >= p.cfg.Deadline; late && !r.overdue {
		p.Counts.Deadlines++
	}
	if r.rendering {
		p.Counts.RenderTime.Observe(now - r.loaded)
		p.gate.rendered += now - r.loaded
	}
	p.Counts.PageTime.Observe(took)
	if r.since >= p.gate.polled {
		p.gate.worked += took
	}
	p.queue.noteFinish(now, took)
	p.limit.noteFinish(now, r, p.active)
	p.learnPace(now, took)
	p.Release(now, r)
	return late
}

// Release frees r's slot without learning from it, as when nothing ran in it.
func (p *Policy) Release(now time.Duration, r *Request) {
	p.active--
	if r.overdue {
		p.Counts.Overdue--
	} else {
		p.running.remove(r)
	}
	p.gate.leave(r)
	p.limit.probe.drop(r)
	p.advance(now)
}

// Close refuses all waiting and later requests, and lets those that have a slot through the gates.
func (p *Policy) Close(now time.Duration) {
	p.closed = true
	for p.queue.len() > 0 {
		p.dismiss(now, p.queue.lowest(), Closed)
	}
	p.advance(now)
}

func (p *Policy) occupy(now time.Duration, r *Request, waited time.Duration) {
	p.active++
	if r.since = now; p.limit.probing(now) {
		p.limit.probe.noteStart(now, r)
	}
	p.pace.noteStart(now)
	p.running.push(r)
	p.watch(now, p.cfg.Deadline)
	p.Counts.QueueWait.Observe(waited)
}

// advance lets waiting work go on as far as the limit and the gates allow.
func (p *Policy) advance(now time.Duration) {
	for p.canRender(now) && p.openToViews(now) {
		p.gate.admitNext(now)
	}
	// Those who queued before a probe began may now have too long to wait.
	for p.limit.probing(now) && p.queue.len() > 0 && p.queue.overflows(now, p.queue.lowest().rank, p.outlook(now)) {
		p.dismiss(now, p.queue.lowest(), WaitTooLong)
	}
	for p.canStart(now) && (p.openToPages(now) || p.startsAheadOfPoll(now)) {
		r := p.queue.pop()
		p.occupy(now, r, now-r.since)
		p.Counts.ByClass[r.Class].Started++
		p.waking++
		r.Client.Start()
	}
	p.nudge(now)
}

// canStart as a rule lets no more requests wake than there are cores, since each may hold one for long.
func (p *Policy) canStart(now time.Duration) bool {
	if p.queue.len() == 0 || !p.hasRoom(now) {
		return false
	}
	return p.waking < p.cfg.Cores*p.bypass.wakesPerCore() || p.GatesLifted(now) || p.pace.interval(now) > 0
}

func (p *Policy) hasRoom(now time.Duration) bool {
	return p.active < p.Limit(now) && p.untilNextStart(now) <= 0
}

func (p *Policy) untilNextStart(now time.Duration) time.Duration {
	if p.limit.probing(now) {
		return max(p.pace.wait(now), p.limit.probe.next-now)
	}
	return p.pace.wait(now)
}

// nudge arranges for waiting work to move on when no page ends to do that.
func (p *Policy) nudge(now time.Duration) {
	switch {
	case p.canStart(now) || p.canRender(now):
		p.wakePacer(now)
	case p.queue.len() == 0:
	case p.untilNextStart(now) > 0:
		p.watch(now, p.untilNextStart(now))
	case p.active >= p.Limit(now) && p.active < p.cfg.Slots:
		p.watch(now, p.stallsAt()-now)
	}
}
