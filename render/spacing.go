package render

import "time"

// spacing spreads out the starts of pages that wait and then compute outside the CPU gate, as
// handlers behind the middleware do. Started together, they would wake together and hold off the
// poll until the last had ended; their successors would again start together, and leave the cores
// idle while they all waited. Spread out, they leave moments for a poll between them.
//
// It is on only while such pages are seen to end back to back.
type spacing struct {
	cost     average       // the time between them
	interval time.Duration // the last such time
	ended    time.Duration
	measured time.Duration
	next     time.Duration
}

const (
	minSpacing    = 250 * time.Microsecond // cheaper pages do not hold off the poll for long
	spacingMemory = time.Second
	headroom      = 1.03 // of the time between starts over a page's cost
	// longRun is how many pages per core may end back to back before all starts wait for the poll.
	longRun = 16
	// maxSlip is how many steps the starts may fall behind their rhythm, or be held back from it.
	maxSlip = 4
)

// spaceOut learns from a page that ended. The lock is held.
func (l *Limiter) spaceOut(now, took time.Duration) {
	if l.gate.nudged {
		l.gate.finished++
		l.spacing.observe(now, took, l.gate.finished)
	}
	// Only a poll that is being awaited shows whether pages end back to back.
	if took > crowdedWait && (l.active >= longRun*l.cores || l.spacing.step(now) > 0) {
		l.wakePacer(now)
	}
}

// keepsRhythm reports whether a spaced start may go ahead of the poll. The lock is held.
func (l *Limiter) keepsRhythm(now time.Duration) bool {
	return l.spacing.step(now) > 0 && l.active >= l.cores && l.gate.finished < longRun*l.cores
}

// observe takes the nth page to end while a poll is awaited. It uses the shorter of two intervals,
// since either may hold the work of some other goroutine.
func (s *spacing) observe(now, took time.Duration, nth int) {
	interval := now - s.ended
	if cost := min(interval, s.interval); nth >= 3 && took > 3*cost {
		if now-s.measured > spacingMemory {
			s.cost = average{}
		}
		s.cost.add(cost)
		s.measured = now
	}
	s.ended, s.interval = now, interval
	if nth >= 2 {
		// Pages are piling up before the poll, perhaps because refusals take more of the core.
		s.next += s.step(now) / 7
	}
}

// step returns the time between starts, or zero if spacing is off. It fades until pages end back
// to back again: ending at once would let a burst in.
func (s *spacing) step(now time.Duration) time.Duration {
	age := float64(now-s.measured) / float64(spacingMemory)
	if s.cost.mean < minSpacing || age >= 1 {
		return 0
	}
	return time.Duration(headroom * (1 - age*age*age) * float64(s.cost.mean))
}

// wait returns the time until the next page may start.
func (s *spacing) wait(now time.Duration) time.Duration { return min(s.next-now, maxSlip*s.step(now)) }

// started books a start. One that came late is made up for.
func (s *spacing) started(now time.Duration) {
	step := s.step(now)
	s.next = min(max(s.next, now-maxSlip*step), now) + step
}
