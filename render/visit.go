package render

import "time"

// A visit is one request's stay in a limiter. Visits are pooled. While one is in a list, its
// fields belong to the limiter's lock.
type visit struct {
	prev, next *visit
	wake       chan error // the verdict on a wait, then the result of the work
	contexts   contextBlock
	stay
}

// stay is the part of a visit that is cleared between requests.
type stay struct {
	priority Priority // as classified
	rank     Priority // as queued: higher if its class was owed a turn
	since    time.Duration
	queued   bool
	overdue  bool
	ctx      *pageContext
	endLease func()

	// Only Serve uses the rest.
	work      Work
	worker    *worker
	rendering bool // it holds a place in the CPU gate
	loaded    time.Duration
	brisk     bool // it was quick, and ended right after another page
}

func newVisit() any {
	// Two places, because the deadline can pass before the grant of the slot has been received.
	return &visit{wake: make(chan error, 2)}
}

// recycle pools a visit that has ended. An overdue one may still have a message in its channel.
func (l *Limiter) recycle(v *visit) {
	if !v.overdue {
		v.stay = stay{}
		l.visits.Put(v)
	}
}

// list is a FIFO of visits. Unlike container/list, it allocates nothing.
type list struct {
	first, last *visit
	len         int
}

func (s *list) push(v *visit) {
	v.prev = s.last
	if s.last == nil {
		s.first = v
	} else {
		s.last.next = v
	}
	s.last = v
	s.len++
}

func (s *list) remove(v *visit) {
	if v.prev == nil {
		s.first = v.next
	} else {
		v.prev.next = v.next
	}
	if v.next == nil {
		s.last = v.prev
	} else {
		v.next.prev = v.prev
	}
	v.prev, v.next = nil, nil
	s.len--
}
