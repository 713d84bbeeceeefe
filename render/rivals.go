package render

import "time"

// rivals notices other goroutines, such as jobs, that keep every core busy. The scheduler then
// polls only on a timer, and each wait at a gate costs a rival's whole time slice. The gates would
// protect nothing and starve the pages, so they are lifted for a while, provided that the pages
// are light: more of them were seen to start in an instant than there are cores.
type rivals struct {
	sightings   int // polls in a row that were late through no work of ours
	liftedUntil time.Duration
	probing     bool // a few extra pages may start, to show whether they are light
	nextProbe   time.Duration

	instant    time.Duration
	starts     int // within that instant
	lightUntil time.Duration
}

const (
	rivalSlice  = 5 * time.Millisecond  // below the scheduler's time slice, above any brief task
	arrivalCost = 30 * time.Microsecond // ample to read a request and refuse it
	liftFor     = 2 * time.Second
)

// watchRivals learns from a poll that has just come. The lock is held.
func (l *Limiter) watchRivals(now time.Duration) {
	r, g := &l.rivals, &l.gate
	r.probing = false
	ours := time.Duration(g.arrivals)*arrivalCost + max(g.worked, g.rendered)
	if now-g.nudgedAt-ours < rivalSlice || l.spacing.step(now) > 0 {
		r.sightings = 0
		return
	}
	switch r.sightings++; {
	case r.sightings < 3:
	case now < r.lightUntil:
		r.liftedUntil = now + liftFor
	case now >= r.nextProbe:
		r.probing, r.nextProbe = true, now+liftFor
	}
}

// noteStart is told when a page that has waited actually gets to run.
func (r *rivals) noteStart(now time.Duration, cores int) {
	if now-r.instant > pollBudget/2 {
		r.instant, r.starts = now, 0
	}
	if r.starts++; r.starts > cores {
		r.lightUntil = now + 2*liftFor
	}
}

// lifted reports whether the poll gate and the CPU gate let everything through. The lock is held.
func (l *Limiter) lifted(now time.Duration) bool {
	return l.closed || now < l.rivals.liftedUntil && l.spacing.step(now) == 0
}
