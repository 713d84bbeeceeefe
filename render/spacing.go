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
	// longRun is how many pages per core may end back to back before all starts wait for the poll.
	longRun = 16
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
}

// step returns the time between starts, which leaves a tenth free, or zero if spacing is off.
func (s *spacing) step(now time.Duration) time.Duration {
	if s.cost.mean < minSpacing || now-s.measured > spacingMemory {
		return 0
	}
	return s.cost.mean + s.cost.mean/10
}

// wait returns the time until the next page may start.
func (s *spacing) wait(now time.Duration) time.Duration { return min(s.next-now, s.step(now)) }

// started books a start. One that came late is made up for, by a few places at most.
func (s *spacing) started(now time.Duration) {
	step := s.step(now)
	s.next = min(max(s.next, now-4*step), now) + step
}
