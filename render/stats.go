package render

import (
	"time"

	"github.com/weir/weir/internal/admission"
	"github.com/weir/weir/internal/metrics"
)

// Stats is a limiter's state now, and its counts since it was made.
type Stats struct {
	Lane    string `json:"lane"`
	Slots   int    `json:"slots"`
	Limit   int    `json:"limit"` // the slots handed out: under overload, only as many as raise throughput
	Queue   int    `json:"queue"`
	Active  int    `json:"active"` // includes Overdue
	Waiting int    `json:"waiting"`
	Overdue int    `json:"overdue"` // slots held by work past its deadline
	Effort  int    `json:"effort"`  // the hashes that a refused visitor is asked for; 0 if passes are off

	Started   uint64           `json:"started"` // requests that were given a slot
	Deadlines uint64           `json:"deadlines"`
	Panics    uint64           `json:"panics"`
	Refused   map[Cause]uint64 `json:"refused"` // has every cause
	// Classes has "pass", "high", "normal" and "low" for the requests that had to wait, and
	// "unranked" for those that started at once.
	Classes map[string]ClassStats `json:"classes"`

	QueueWait  metrics.Snapshot `json:"queue_wait"`
	PageTime   metrics.Snapshot `json:"page_time"`   // how long a slot was held
	RenderTime metrics.Snapshot `json:"render_time"` // the part of that in Work.Render
}

// ClassStats counts what became of the requests of one [Priority].
type ClassStats struct {
	Started uint64 `json:"started"`
	Refused uint64 `json:"refused"`
}

var classNames = [admission.Classes]string{"low", "normal", "high", "pass"}

// Stats returns the limiter's numbers.
func (l *Limiter) Stats() Stats {
	l.mu.Lock()
	defer l.mu.Unlock()
	now, counts := l.now(), &l.policy.Counts
	s := Stats{
		Lane: l.cfg.Name, Slots: l.cfg.Slots, Limit: l.policy.Limit(now), Queue: l.cfg.Queue,
		Active: l.policy.Active(), Waiting: l.policy.Waiting(), Overdue: counts.Overdue,
		Deadlines: counts.Deadlines, Panics: l.panics,
		Refused: map[Cause]uint64{}, Classes: map[string]ClassStats{},
		QueueWait: counts.QueueWait.Snapshot(), PageTime: counts.PageTime.Snapshot(), RenderTime: counts.RenderTime.Snapshot(),
	}
	if l.passes != nil {
		s.Effort = 1 << l.policy.Effort(now)
	}
	for cause, name := range causes {
		s.Refused[name] = counts.Refused[cause]
	}
	s.Started = s.QueueWait.Count
	unranked := s.Started
	for class, name := range classNames {
		s.Classes[name] = ClassStats(counts.ByClass[class])
		unranked -= counts.ByClass[class].Started
	}
	s.Classes["unranked"] = ClassStats{Started: unranked}
	return s
}

// warnOfBacklog logs a refusal, at most once a minute. The lock is not held.
func (l *Limiter) warnOfBacklog(cause Cause) {
	if cause == Closed || cause == ClientLeft {
		return
	}
	now, next := l.now(), l.nextWarning.Load()
	if int64(now) < next || !l.nextWarning.CompareAndSwap(next, int64(now+time.Minute)) {
		return
	}
	s := l.Stats()
	l.cfg.Logger.Warn("page backlog: refusing requests", "lane", s.Lane, "cause", string(cause),
		"active", s.Active, "limit", s.Limit, "waiting", s.Waiting, "overdue", s.Overdue)
}
