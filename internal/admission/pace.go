package admission

import "time"

// pace spreads out the starts of pages that wait and then compute outside the CPU gate, as handlers
// behind the middleware do. Started together, they would wake together and hold off the poll until
// the last had ended; their successors would again start together, and leave the cores idle while
// they all waited.
//
// One rule sets the interval between starts: each page that ends in a run, with no poll since the
// two before it, pulls the interval up to a little more than a page's cost, and each start lets it
// slip back. It settles where the cores are busy and runs are short.
type pace struct {
	step     time.Duration // the interval between starts
	next     time.Duration // when the next page may start
	ended    time.Duration // when the last page did
	lastGap  time.Duration // between it and the one before
	measured time.Duration // when a page last ended in a run
	run      time.Duration // the length of recent runs
}

const (
	// A larger margin or a slower slip gives up throughput for shorter runs, which is how late
	// refusals come. The pages mixed-loader and query of "make bench-overload" show both.
	paceMargin = 1.1  // over a page's cost
	pacePull   = 16   // pages in a run that it takes to get there, more or less
	paceSlip   = 1024 // starts in which the interval would slip to a third

	minInterval = pollBudget / 4 // cheaper pages do not hold off the poll for long
	paceMemory  = time.Second
	// longRun is how many pages per core may end in a run before all starts wait for the poll.
	longRun = 16
	// maxLag is how many starts may be made up for. A start cannot happen while a page holds the core.
	maxLag = 4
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

// observe takes the nth page to end while a poll is awaited. Its cost is the shorter of two gaps,
// since either may hold the work of some other goroutine.
func (s *pace) observe(now, took time.Duration, nth int) {
	gap := now - s.ended
	if cost := min(gap, s.lastGap); nth >= 3 && took > 3*cost {
		if now-s.measured > paceMemory {
			s.step = 0
		}
		s.step += (time.Duration(paceMargin*float64(cost)) - s.step) / pacePull
		s.measured, s.run = now, max(s.run-s.run/64, time.Duration(nth)*cost)
	}
	s.ended, s.lastGap = now, gap
}

// interval returns the time between starts, or zero if they are not paced.
func (s *pace) interval(now time.Duration) time.Duration {
	if s.step < minInterval || now-s.measured > paceMemory {
		return 0
	}
	return s.step
}

// wait returns the time until the next page may start.
func (s *pace) wait(now time.Duration) time.Duration { return min(s.next-now, s.interval(now)) }

func (s *pace) noteStart(now time.Duration) {
	step := s.interval(now)
	s.next = min(max(s.next, now-maxLag*step), now) + step
	s.step -= s.step / paceSlip
}

// queueTime returns how much work the queue must hold to last through a run, in which no request arrives.
func (s *pace) queueTime(now time.Duration) time.Duration {
	return min(s.run, longRun*s.interval(now)) * 7 / 10
}
