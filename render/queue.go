package render

import "time"

const (
	// A burst may queue for burstWait, or for burstPages page times if that is longer.
	burstWait  = 75 * time.Millisecond
	burstPages = 4
	// Once that overflows, the queue is a standing one and only adds delay. Until floodMemory after
	// the last overflow, the bound is floodWait or three quarters of a page time.
	floodWait   = 10 * time.Millisecond
	floodMemory = time.Second
	// A class that was passed over this many times is owed a turn.
	fairTurn = 16
)

// queue holds waiting visits, in one FIFO per priority, and predicts how long they will wait.
type queue struct {
	classes  [priorities]class
	pageTime average
	gap      average       // between starts, while there is a backlog
	popped   time.Duration // the last start from the queue
	backlog  bool          // whether that left others waiting
}

type class struct {
	list
	floodedUntil time.Duration
	turnedAway   bool // one of this class was refused since one last started
	passedOver   int
}

func (q *queue) class(p Priority) *class { return &q.classes[p-Low] }

func (q *queue) len() int { return q.ahead(Low) }

// ahead counts those who would go before a newcomer of the given rank.
func (q *queue) ahead(rank Priority) (n int) {
	for p := rank; p <= High; p++ {
		n += q.class(p).len
	}
	return n
}

// predictGap returns the time between the coming starts.
func (q *queue) predictGap(now time.Duration, slots int, atLeast time.Duration) time.Duration {
	if !q.backlog && now-q.popped > floodMemory {
		q.gap = average{} // the last backlog may have been of other pages
	}
	return max(q.gap.mean, q.pageTime.mean/time.Duration(slots), atLeast)
}

// sheds reports whether the wait at the given rank is past its bound, and if so tightens the bound.
func (q *queue) sheds(rank Priority, gap, now time.Duration) bool {
	c := q.class(rank)
	bound := max(burstWait, burstPages*q.pageTime.mean)
	if now < c.floodedUntil {
		bound = max(floodWait, q.pageTime.mean*3/4)
	}
	if time.Duration(q.ahead(rank))*gap <= bound {
		return false
	}
	c.floodedUntil = now + floodMemory
	return true
}

// rank returns where a newcomer queues: with its class or, if that cannot get in and is owed a
// turn, with the highest.
func (q *queue) rank(p Priority) Priority {
	if c := q.class(p); c.passedOver >= fairTurn && c.len == 0 {
		return High
	}
	return p
}

func (q *queue) push(v *visit) {
	if v.rank != v.priority {
		q.class(v.priority).passedOver = 0
	}
	q.class(v.rank).push(v)
	v.queued = true
}

func (q *queue) remove(v *visit) {
	q.class(v.rank).remove(v)
	v.queued = false
	q.backlog = q.backlog && q.len() > 0
}

// lowest returns the visit to shed first: the newest of the lowest class. It is nil if none waits.
func (q *queue) lowest() *visit {
	for i := range q.classes {
		if v := q.classes[i].last; v != nil {
			return v
		}
	}
	return nil
}

// pop takes the visit to start next. The queue is not empty.
func (q *queue) pop(now time.Duration) *visit {
	var v *visit
	for p := High; p >= Low; p-- {
		if c := q.class(p); c.len > 0 && (v == nil || c.passedOver >= fairTurn) {
			v = c.first
		}
	}
	for p := Low; p < v.priority; p++ {
		if c := q.class(p); c.len > 0 || c.turnedAway {
			c.passedOver++
		}
	}
	served := q.class(v.priority)
	served.passedOver, served.turnedAway = 0, false

	if q.backlog {
		q.gap.add(now - q.popped)
	}
	q.remove(v)
	q.popped, q.backlog = now, q.len() > 0
	return v
}

// average is a moving mean that discounts a lone outlier, such as a pause of the whole process.
type average struct{ mean, last time.Duration }

func (a *average) add(sample time.Duration) {
	credible := 8*max(a.mean, a.last) + time.Millisecond
	a.mean += (min(sample, credible) - a.mean) / 16
	a.last = sample
}
