package admission

import "time"

// Class decides who waits and who is refused first.
type Class uint8

// The classes, lowest first. Headers can claim all but Pass.
const (
	Low Class = iota
	Normal
	High
	Pass

	Classes = 4
)

// Cause is why a request was refused.
type Cause uint8

// The causes. A policy arrives at the first four and the last by itself; its host reports the others.
const (
	None Cause = iota
	QueueFull
	WaitTooLong
	Displaced
	TimedOut
	ClientLeft
	Overloaded
	FleetFull
	Closed

	Causes = 9
)

// Outranked reports whether a higher class would have fared better.
func (c Cause) Outranked() bool { return c >= QueueFull && c <= TimedOut }

// Client hears what becomes of a request. Its methods must not block or call the policy.
type Client interface {
	// Start gives a queued request its slot. The host calls [Policy.Resume] once it runs.
	Start()
	// Refuse ends a queued request's wait.
	Refuse(Cause)
	// Render ends a wait for a core: with one, or without because the deadline has passed.
	Render(granted bool)
	// Expire says that the deadline has passed. The request keeps its slot until it finishes.
	Expire()
}

// Request is the policy's record of one request. The host sets the exported fields.
type Request struct {
	Client Client
	Class  Class

	prev, next *Request
	rank       Class         // where it queues: above Class if that was owed a turn
	since      time.Duration // when it joined the queue, and then when it got its slot
	loaded     time.Duration // when it got a core
	cohort     int           // of the probe that it is part of
	queued     bool
	rendering  bool
	overdue    bool
}

// Since returns when the request got its slot.
func (r *Request) Since() time.Duration { return r.since }

// Overdue reports whether its client was told that the deadline has passed.
func (r *Request) Overdue() bool { return r.overdue }

// list is a FIFO of requests. Unlike container/list, it allocates nothing.
type list struct {
	first, last *Request
	len         int
}

func (s *list) push(r *Request) {
	r.prev = s.last
	if s.last == nil {
		s.first = r
	} else {
		s.last.next = r
	}
	s.last = r
	s.len++
}

func (s *list) remove(r *Request) {
	if r.prev == nil {
		s.first = r.next
	} else {
		r.prev.next = r.next
	}
	if r.next == nil {
		s.last = r.prev
	} else {
		r.next.prev = r.prev
	}
	r.prev, r.next = nil, nil
	s.len--
}
