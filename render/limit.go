package render

import "time"

const (
	crowdedWait   = 4 * time.Millisecond // the wait for a core beyond which slots are held back
	crowdedMemory = time.Second
)

// limit knows how many slots keep the cores busy. More pages than that would only wait inside
// their slots, where they can no longer be refused.
type limit struct {
	load, render average
	crowdedUntil time.Duration
}

// noteLine is told when pages stand in line for the cores. A long wait brings the limit in, and
// any line keeps it.
func (m *limit) noteLine(now, waited time.Duration) {
	if waited > crowdedWait || now < m.crowdedUntil {
		m.crowdedUntil = now + crowdedMemory
	}
}

// slots returns how many slots are handed out. The lock is held.
func (l *Limiter) slots(now time.Duration) int {
	m := &l.limit
	if now >= m.crowdedUntil || m.render.mean <= 0 {
		return l.cfg.Slots
	}
	// For each core: one page renders, two wait for it, and enough load to replace them in time.
	perCore := 3 + float64(m.load.mean)/float64(m.render.mean)
	return int(min(perCore*float64(l.cores), float64(l.cfg.Slots)))
}
