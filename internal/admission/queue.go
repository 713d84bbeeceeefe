package admission

import "time"

const (
	// A burst may queue for burstWait, or for burstPages page times if that is longer. Lower values
	// refuse chance clusters of ordinary traffic: see TestNothingIsRefusedBelowCapacity.
	burstWait  = 75 * time.Millisecond
	burstPages = 4
	// Once that overflows, the queue is a standing one and only adds delay. Until floodMemory after
	// the last overflow it holds just enough to refill the slots: floodWait, or three quarters of a
	// page time. Every millisecond more is one more in the p99 of a flood.
	floodWait   = 10 * time.Millisecond
	floodMemory = time.Second
	// passWait is the bound for pass holders. They have paid, and a refusal would cost them seconds.
	passWait = time.Second
	// A class that was passed over this many times is owed a turn.
	fairTurn = 16
)

// queue holds waiting requests, in one FIFO per class.
type queue struct {
	classes  [Classes]classQueue
	pageTime average
	gap      average       // between the ends of pages, while others wait
	finished time.Duration // the last such end
	backlog  bool          // whether the queue has been occupied ever since
}

type classQueue struct {
	list
	floodedUntil time.Duration
	refused      bool // one of this class was refused since one last started
	passedOver   int
}

// outlook is what a wait is predicted from.
type outlook struct {
	gap      time.Duration // between the coming starts
	pageTime time.Duration // without congestion, as far as that is known
	pollGap  time.Duration // how long the queue must last, since no request arrives between polls
}

func (p *Policy) outlook(now time.Duration) outlook {
	q, slots := &p.queue, p.Limit(now)
	if !q.backlog && now-q.finished > floodMemory {
		q.gap = average{} // the last backlog may have been of other pages
	}
	return outlook{
		gap:      max(q.gap.mean, q.pageTime.mean/time.Duration(max(slots, p.active)), p.pace.interval(now)),
		pageTime: p.limit.uncongested(now, q.pageTime.mean),
		pollGap:  p.pace.queueTime(now),
	}
}

// overflows reports whether the wait at the given rank is past its bound, and if so tightens the bound.
func (q *queue) overflows(now time.Duration, rank Class, o outlook) bool {
	c := &q.classes[rank]
	bound := max(burstWait, burstPages*q.pageTime.mean)
	if rank == Pass {
		bound = max(bound, passWait)
	} else if now < c.floodedUntil {
		bound = max(floodWait, o.pageTime*3/4, o.pollGap)
	}
	if time.Duration(q.ahead(rank))*o.gap <= bound {
		return false
	}
	c.floodedUntil = now + floodMemory
	return true
}

func (q *queue) noteFinish(now, took time.Duration) {
	q.pageTime.add(took)
	if q.backlog {
		q.gap.add(now - q.finished)
	}
	if q.backlog = q.len() > 0; q.backlog {
		q.finished = now
	}
}

func (q *queue) len() int { return q.ahead(Low) }

// ahead counts those who would go before a newcomer of the given rank.
func (q *queue) ahead(rank Class) (n int) {
	for c := rank; c < Classes; c++ {
		n += q.classes[c].len
	}
	return n
}

// rank returns where a newcomer queues: with its class or, if that cannot get in and is owed a
// turn, with the highest.
func (q *queue) rank(class Class) Class {
	if c := &q.classes[class]; c.passedOver >= fairTurn && c.len == 0 {
		return Pass
	}
	return class
}

func (q *queue) push(r *Request) {
	if r.rank != r.Class {
		q.classes[r.Class].passedOver = 0
	}
	q.classes[r.rank].push(r)
	r.queued = true
}

func (q *queue) remove(r *Request) {
	q.classes[r.rank].remove(r)
	r.queued = false
	q.backlog = q.backlog && q.len() > 0
}

// lowest returns the request to shed first: the newest of the lowest class. It is nil if none waits.
func (q *queue) lowest() *Request {
	for i := range q.classes {
		if r := q.classes[i].last; r != nil {
			return r
		}
	}
	return nil
}

// pop takes the request to start next. The queue is not empty.
func (q *queue) pop() (r *Request) {
	for i := Classes - 1; i >= 0; i-- {
		if c := &q.classes[i]; c.len > 0 && (r == nil || c.passedOver >= fairTurn) {
			r = c.first
		}
	}
	for i := range r.Class {
		if c := &q.classes[i]; c.len > 0 || c.refused {
			c.passedOver++
		}
	}
	served := &q.classes[r.Class]
	served.passedOver, served.refused = 0, false
	q.remove(r)
	return r
}

// average is a moving mean of about 16 samples. It discounts a lone outlier, such as a pause of
// the whole process.
type average struct{ mean, last time.Duration }

func (a *average) add(sample time.Duration) {
	credible := 8*max(a.mean, a.last) + time.Millisecond
	a.mean += (min(sample, credible) - a.mean) / 16
	a.last = sample
}
