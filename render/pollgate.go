package render

import (
	"runtime"
	"time"
)

const (
	// pollBudget is how long pages may run before the network has to be polled.
	pollBudget    = time.Millisecond
	maxPollBudget = 10 * time.Millisecond
)

// pollGate knows how much has been done since the network was last known to be polled.
type pollGate struct {
	budget   time.Duration
	polled   time.Duration
	worked   time.Duration // by the pages that started and ended since
	rendered time.Duration // by the views that ended since

	signal   chan struct{} // wakes the pacer
	nudged   bool          // the pacer is on its way
	nudgedAt time.Duration
	finished int // pages that ended since nudgedAt
	arrivals int // requests that came during the poll
}

// openToPages reports whether a page may start. Idle time uses up no budget. The lock is held.
func (l *Limiter) openToPages(now time.Duration) bool {
	g := &l.gate
	return now-g.polled < g.budget || l.active == 0 && g.worked < g.budget || l.lifted(now)
}

func (l *Limiter) openToViews(now time.Duration) bool {
	return l.gate.rendered < l.gate.budget || l.lifted(now)
}

// nudge arranges for waiting work to move on when no page ends to do that. The lock is held.
func (l *Limiter) nudge(now time.Duration) {
	if l.canStart(now) || l.canRender(now) {
		l.wakePacer(now)
	} else if wait := l.spacing.wait(now); wait > 0 && l.queue.len() > 0 {
		l.watch(now, wait)
	}
}

func (l *Limiter) wakePacer(now time.Duration) {
	if g := &l.gate; !g.nudged && !l.closed {
		g.nudged, g.nudgedAt, g.finished = true, now, 0
		g.signal <- struct{}{}
	}
}

// pace starts waiting work, after a poll of the network if one is due. Being a goroutine, it gets
// its turn only when the page started before has blocked or ended, or when a core is free.
func (l *Limiter) pace() {
	var poller poller
	defer poller.close()
	for range l.gate.signal {
		l.mu.Lock()
		if now := l.now(); !l.openToPages(now) || !l.openToViews(now) {
			l.poll(&poller)
		}
		l.gate.nudged = false
		l.advance(l.now())
		l.mu.Unlock()
	}
}

// poll waits for the network to be polled, and renews the budget. It lets go of the lock meanwhile.
func (l *Limiter) poll(p *poller) {
	g := &l.gate
	g.arrivals = 0
	l.mu.Unlock()
	p.await()
	runtime.Gosched() // the connections that the same poll found go first
	l.mu.Lock()

	now := l.now()
	l.watchRivals(now)
	// If other goroutines delayed the poll, pages get a longer turn, or they would lose their share.
	g.budget = min(max(pollBudget, (now-g.nudgedAt-g.worked)/2), maxPollBudget)
	g.polled, g.worked, g.rendered = now, 0, 0
}

// pause stands in for a poll where none can be awaited. No page starts meanwhile, so the scheduler
// runs out of work, and that is when it polls.
func pause() { time.Sleep(100 * time.Microsecond) }
