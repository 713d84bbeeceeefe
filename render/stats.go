package render

import (
	"sync/atomic"
	"time"

	"github.com/weir/weir/internal/metrics"
)

// Stats is a limiter's state now, and its counts since it was made.
type Stats struct {
	Lane    string `json:"lane"`
	Slots   int    `json:"slots"`
	Limit   int    `json:"limit"` // the slots handed out: fewer than Slots while pages wait for a core
	Queue   int    `json:"queue"`
	Active  int    `json:"active"` // includes Overdue
	Waiting int    `json:"waiting"`
	Overdue int    `json:"overdue"` // slots held by work past its deadline

	Started   uint64           `json:"started"` // requests that were given a slot
	Deadlines uint64           `json:"deadlines"`
	Panics    uint64           `json:"panics"`
	Refused   map[Cause]uint64 `json:"refused"` // has every cause

	QueueWait  metrics.Snapshot `json:"queue_wait"`
	PageTime   metrics.Snapshot `json:"page_time"`   // how long a slot was held
	RenderTime metrics.Snapshot `json:"render_time"` // the part of that in Work.Render
}

type counts struct {
	overdue                         int
	deadlines, panics               uint64
	refused                         map[Cause]uint64
	queueWait, pageTime, renderTime metrics.Histogram
	nextWarning                     atomic.Int64
}

// Stats returns the limiter's numbers.
func (l *Limiter) Stats() Stats {
	l.mu.Lock()
	defer l.mu.Unlock()
	s := Stats{
		Lane: l.cfg.Name, Slots: l.cfg.Slots, Limit: l.slots(l.now()), Queue: l.cfg.Queue,
		Active: l.active, Waiting: l.queue.len(), Overdue: l.counts.overdue,
		Deadlines: l.counts.deadlines, Panics: l.counts.panics,
		Refused:    make(map[Cause]uint64, len(refusals)),
		QueueWait:  l.counts.queueWait.Snapshot(),
		PageTime:   l.counts.pageTime.Snapshot(),
		RenderTime: l.counts.renderTime.Snapshot(),
	}
	s.Started = s.QueueWait.Count
	for cause := range refusals {
		s.Refused[cause] = l.counts.refused[cause]
	}
	return s
}

// warnOfBacklog logs a refusal, at most once a minute. The lock is not held.
func (l *Limiter) warnOfBacklog(cause Cause) {
	if cause == Closed || cause == ClientLeft {
		return
	}
	now, next := l.now(), l.counts.nextWarning.Load()
	if int64(now) < next || !l.counts.nextWarning.CompareAndSwap(next, int64(now+time.Minute)) {
		return
	}
	s := l.Stats()
	l.cfg.Logger.Warn("page backlog: refusing requests", "lane", s.Lane, "cause", string(cause),
		"active", s.Active, "limit", s.Limit, "waiting", s.Waiting, "overdue", s.Overdue)
}
