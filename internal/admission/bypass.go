package admission

import "time"

// bypass notices other goroutines, such as jobs, that keep every core busy. The scheduler then
// polls only on a timer, and each wait at a gate costs a whole time slice of theirs. The gates would
// protect nothing and starve the pages, so they are lifted for a while, provided that the pages
// are light: more of them were seen to start in an instant than there are cores.
type bypass struct {
	latePolls   int // in a row, and through no work of ours
	liftedUntil time.Duration
	testing     bool // a few extra pages may start, to show whether they are light
	nextTest    time.Duration

	instant    time.Duration
	starts     int // within that instant
	lightUntil time.Duration
}

const (
	latePoll    = 5 * time.Millisecond  // below the scheduler's time slice, above any brief task
	arrivalCost = 30 * time.Microsecond // ample to read a request and refuse it
	// liftFor is long beside the three late polls that it takes to lift the gates again.
	liftFor = 2 * time.Second
)

// watchForOtherWork learns from a poll that has just come.
func (p *Policy) watchForOtherWork(now time.Duration) {
	b, g := &p.bypass, &p.gate
	b.testing = false
	ours := time.Duration(g.arrivals)*arrivalCost + max(g.worked, g.rendered)
	if now-g.wokenAt-ours < latePoll || p.pace.interval(now) > 0 {
		b.latePolls = 0
		return
	}
	switch b.latePolls++; {
	case b.latePolls < 3:
	case now < b.lightUntil:
		b.liftedUntil = now + liftFor
	case now >= b.nextTest:
		b.testing, b.nextTest = true, now+liftFor
	}
}

// noteStart is told when a page that has waited gets to run.
func (b *bypass) noteStart(now time.Duration, cores int) {
	if now-b.instant > pollBudget/2 {
		b.instant, b.starts = now, 0
	}
	if b.starts++; b.starts > cores {
		b.lightUntil = now + 2*liftFor
	}
}

func (b *bypass) wakesPerCore() int {
	if b.testing {
		return 4
	}
	return 1
}

// GatesLifted reports whether the poll gate and the CPU gate let everything through.
func (p *Policy) GatesLifted(now time.Duration) bool {
	return p.closed || now < p.bypass.liftedUntil && p.pace.interval(now) == 0
}
