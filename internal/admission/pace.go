package admission

import "time"

// pace spreads out the starts of pages that wait and then compute outside the CPU gate, as handlers
// behind the middleware do. Started together, they would wake together and hold off the poll until
// the last had ended; their successors would again start together, and leave the cores idle while
// they all waited.
//
// Pages that end with no poll between them are a run. The time between them is what a page costs,
// and starts are that far apart. When a run grows long, one start is left out: a page's wait later
// that leaves a core with nothing to do, which is when Go polls.
type pace struct {
	cost     time.Duration // of a page, as a moving mean; it fades with every start
	next     time.Duration // when the next page may start
	run      time.Duration // the length of the longest recent run
	ended    time.Duration // when the last page did
	lastGap  time.Duration // between it and the one before
	measured time.Duration // when a page last ended in a run
}

// These trade throughput for the length of runs, which is how late refusals come. They are from a
// sweep in the simulator; the pages mixed-loader and query of "make bench-overload" show both sides.
const (
	refusalsShare = 0.07 // of a page's cost, which is added to it
	skipAt        = 4    // the page of a run after which a start is left out
	skipEvery     = 8    // and from then on, since a start that was left out shows only a wait later
	maxLag        = 2    // starts that may be made up for; none can happen while a page holds the core
	longRun       = 16   // pages per core in a run, after which all starts wait for the poll
	fadeStarts    = 1024 // starts without a run, in which the cost falls to a third

	minInterval = pollBudget / 4 // cheaper pages do not hold off the poll for long
	paceMemory  = time.Second
)

// learnPace is told of a page that ended.
func (p *Policy) learnPace(now, took time.Duration) {
	if p.gate.pacerWoken {
		p.gate.finished++
		p.pace.observe(now, took, p.gate.finished)
	}
	// Only a poll that is being awaited shows whether pages end in a run.
	if took > 4*pollBudget && (p.active >= longRun*p.cfg.Cores || p.Paced(now)) {
		p.wakePacer(now)
	}
}

// Paced reports whether starts are being spread out.
func (p *Policy) Paced(now time.Duration) bool { return p.pace.interval(now) > 0 }

// startsAheadOfPoll reports whether a paced start may skip the poll gate.
func (p *Policy) startsAheadOfPoll(now time.Duration) bool {
	return p.Paced(now) && p.active >= p.cfg.Cores && p.gate.finished < longRun*p.cfg.Cores
}

// observe takes the nth page of a run. Its cost is the shorter of two gaps, since either may hold
// the work of some other goroutine. A page that took little longer than that did not wait.
func (s *pace) observe(now, took time.Duration, nth int) {
	gap := now - s.ended
	if cost := min(gap, s.lastGap); nth >= 3 && took > 3*cost {
		if now-s.measured > paceMemory {
			s.cost, s.run = 0, 0
		}
		s.cost += (cost - s.cost) / 16
		s.measured, s.run = now, max(s.run-s.run/64, time.Duration(nth)*cost)
	}
	if s.ended, s.lastGap = now, gap; nth%skipEvery == skipAt {
		s.next = max(s.next, now+s.interval(now)/2)
	}
}

// interval returns the time between starts, or zero if they are not paced.
func (s *pace) interval(now time.Duration) time.Duration {
	if s.cost < minInterval || now-s.measured > paceMemory {
		return 0
	}
	return time.Duration((1 + refusalsShare) * float64(s.cost))
}

// wait returns the time until the next page may start.
func (s *pace) wait(now time.Duration) time.Duration { return min(s.next-now, s.interval(now)) }

func (s *pace) noteStart(now time.Duration) {
	interval := s.interval(now)
	s.next = min(max(s.next, now-maxLag*interval), now) + interval
	s.cost -= s.cost / fadeStarts
}

// queueTime returns how much work the queue must hold to last through most of a run, in which no
// request arrives.
func (s *pace) queueTime(now time.Duration) time.Duration {
	return min(s.run, longRun*s.interval(now)) * 7 / 10
}
