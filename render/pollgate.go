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
	worked   time.Duration // by the pages that ended since
	rendered time.Duration // the part of that spent in views

	signal   chan struct{} // wakes the pacer
	nudged   bool          // the pacer is on its way
	nudgedAt time.Duration
	finished int // pages that ended since nudgedAt
}

// open reports whether a page may start. Idle time uses up no budget.
func (g *pollGate) open(now time.Duration, active int) bool {
	return now-g.polled < g.budget || active == 0 && g.worked < g.budget
}

func (g *pollGate) openToViews() bool { return g.rendered < g.budget }

// nudge wakes the pacer if only it can move waiting work on. The lock is held.
func (l *Limiter) nudge(now time.Duration) {
	if g := &l.gate; !g.nudged && !l.closed && (l.canStart(now) || l.canRender()) {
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
		if now := l.now(); !l.gate.open(now, l.active) || !l.gate.openToViews() {
			l.mu.Unlock()
			poller.await()
			runtime.Gosched() // the connections that the same poll found go first
			l.mu.Lock()
			l.notePoll(l.now())
		}
		l.gate.nudged = false
		l.advance(l.now())
		l.mu.Unlock()
	}
}

func (l *Limiter) notePoll(now time.Duration) {
	g := &l.gate
	delay := now - g.nudgedAt
	// Pages that compute in their loaders crowd the run queue, not the CPU gate, and delay the poll.
	if excess := g.finished - 2*l.cores; excess > 0 && delay > 2*crowdedWait {
		l.limit.lower(now, l.active+g.finished, float64(excess)/4)
	}
	// If other goroutines delayed it, pages get a longer turn, or they would lose their share.
	g.budget = min(max(pollBudget, (delay-g.worked)/2), maxPollBudget)
	g.polled, g.worked, g.rendered = now, 0, 0
}

// pause stands in for a poll where none can be awaited. No page starts meanwhile, so the scheduler
// runs out of work, and that is when it polls.
func pause() { time.Sleep(100 * time.Microsecond) }
