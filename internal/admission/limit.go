package admission

import (
	"math"
	"time"
)

// By Little's law, throughput times the uncongested page time (the baseline) is the number of
// pages that keeps the bottleneck just busy. More would only wait inside their slots, where they
// can no longer be refused. So under overload
//
//	limit = headroom × throughput × baseline + spareSlots
//
// Where more slots raise throughput, that raises the limit, by half each round; where they do not,
// it stays. Throughput is counted in rounds. The baseline shows only without congestion, so now
// and then a probe measures it.
const (
	// headroom and spareSlots trade latency, which they multiply, for throughput when page times
	// vary or the baseline is off. TestLimitFindsTheBottleneck shows both.
	headroom   = 1.5
	spareSlots = 2

	// A round takes at least this many pages, which gives a rate within a fifth even if they end at
	// random, and this long, so that a fast lane averages over more of them.
	roundPages = 24
	roundTime  = 250 * time.Millisecond
	// A probe costs about half a round's pages, so one in this many costs under 1%.
	roundsPerProbe = 80
	// roundsToRecheck is how soon a probe follows a baseline that was only assumed.
	roundsToRecheck = 3

	// The limit is kept for floodMemory after it was last needed, or for this many page times if
	// that is longer. A slight overload refuses only now and then, and must not be forgotten.
	memoryPages = 50
)

// limit finds how many slots are worth handing out.
type limit struct {
	ceiling      int
	value        int
	overloadedAt time.Duration
	until        time.Duration // when the ceiling applies again

	round      tally
	roundBegun time.Duration
	throughput float64 // pages a second; zero until the first round has ended
	lastRound  float64 // the same, of the last round alone
	low        bool    // the last round fell well short of that
	baseline   time.Duration
	fastest    time.Duration // of all pages so far

	probe      probe
	untilProbe int // rounds

	progressAt time.Duration // when a page last ended, or a stall was eased
	floor      int           // what stalls have raised the limit to in this round
}

func (m *limit) searching(now time.Duration) bool { return now < m.until }

func (m *limit) slots(now time.Duration) int {
	if !m.searching(now) {
		return m.ceiling
	}
	return min(max(m.value, m.floor), m.ceiling)
}

// probing reports whether a probe is holding back starts.
func (m *limit) probing(now time.Duration) bool { return m.searching(now) && m.probe.step > 0 }

// uncongested returns the baseline if it is known and below the given page time.
func (m *limit) uncongested(now, pageTime time.Duration) time.Duration {
	if !m.searching(now) {
		return pageTime
	}
	return min(m.baseline, pageTime)
}

// noteOverload starts the search, or keeps it going.
func (m *limit) noteOverload(now time.Duration) {
	if !m.searching(now) {
		m.value, m.throughput, m.low, m.baseline, m.untilProbe = m.ceiling, 0, false, m.fastest, 0
		m.probe = probe{cohort: m.probe.cohort + 1}
		m.beginRound(now)
	}
	m.overloadedAt = now
	m.remember(now)
}

func (m *limit) remember(now time.Duration) { m.until = now + max(floodMemory, memoryPages*m.baseline) }

func (m *limit) beginRound(now time.Duration) { m.round, m.roundBegun, m.floor = tally{}, now, 0 }

func (m *limit) noteFinish(now time.Duration, r *Request, active int) {
	took := now - r.since
	if m.progressAt = now; took < m.fastest || m.fastest == 0 {
		m.fastest = max(took, 1)
	}
	if !m.searching(now) {
		return
	}
	if m.probe.step > 0 || m.probe.running > 0 {
		m.followProbe(now, r, active)
	}
	if m.probe.step > 0 {
		return
	}
	// Two page times, since pages that started together also end together.
	if m.round.add(took); m.round.pages >= roundPages && now-m.roundBegun >= max(roundTime, 2*min(m.baseline, m.round.mean())) {
		m.endRound(now, active)
	}
}

func (m *limit) followProbe(now time.Duration, r *Request, active int) {
	wasHolding := m.probe.step > 0
	m.probe.noteFinish(now, r, active)
	switch {
	case m.probe.step > 0:
		return
	case m.probe.running == 0:
		m.baseline = m.probe.pages.mean() + m.probe.pages.margin()
	default:
		// The pages that are still running are the slowest, so the baseline can only turn out higher.
		m.baseline = max(m.baseline, m.probe.meanSoFar(now))
	}
	if m.value = m.target(m.throughput); wasHolding {
		m.beginRound(now)
	}
}

func (m *limit) endRound(now time.Duration, active int) {
	round, length := m.round, now-m.roundBegun
	m.beginRound(now)
	pages, first := float64(round.pages), m.throughput == 0
	throughput, last := pages/length.Seconds(), m.lastRound
	m.lastRound = throughput
	if active >= m.slots(now) {
		m.remember(now)
	}
	if now-m.overloadedAt > length/2 {
		// Demand may be what bounds throughput now, which is no reason to lower the limit.
		m.value = max(m.value, m.target(throughput))
		return
	}
	if throughput < last*5/4 {
		m.untilProbe-- // no probe interrupts a limit whose growth still pays
	}
	// A count may be off by twice its square root, and a tenth of the throughput is not worth a reaction.
	wasLow := m.low
	if m.low = pages+2*math.Sqrt(pages) < 0.9*m.throughput*length.Seconds(); m.low && !wasLow {
		return // one such round may be chance
	}
	if first || m.low {
		// The limit may be too low, or pages have become slower. Assume that they are not congested,
		// which raises the limit, until a probe has checked.
		m.throughput, m.untilProbe = throughput, min(m.untilProbe, roundsToRecheck)
		m.baseline = max(round.mean(), time.Duration(float64(active)/throughput*float64(time.Second)))
	}
	m.throughput += (throughput - m.throughput) / 8
	m.value = m.target(max(m.throughput, throughput))

	// If no page was ever much faster than these, a probe could not lower the limit.
	if m.untilProbe <= 0 && m.probe.running == 0 && float64(round.mean()) > headroom*float64(m.fastest) {
		m.probe.begin(now, m.throughput, active)
		m.untilProbe = roundsPerProbe
		if first {
			m.baseline = m.fastest
		}
	}
}

// target counts a page as at least pollBudget long, since that is how late its slot may be refilled.
func (m *limit) target(throughput float64) int {
	busy := throughput * max(m.baseline, pollBudget).Seconds()
	return int(min(math.Round(headroom*busy)+spareSlots, float64(m.ceiling)))
}

// stallsAt returns when a lane in which no page ends counts as stalled: the slots are then held
// by pages far slower than those that the limit was found for.
func (p *Policy) stallsAt() time.Duration {
	return p.limit.progressAt + max(floodWait, 2*p.queue.pageTime.mean)
}

func (m *limit) noteStall(now time.Duration, active int) {
	m.progressAt, m.floor = now, active+max(active/4, spareSlots)
}

// tally sums up page times.
type tally struct {
	pages   int
	sum     time.Duration
	squares float64 // in seconds
}

func (t *tally) add(took time.Duration) {
	t.pages, t.sum, t.squares = t.pages+1, t.sum+took, t.squares+took.Seconds()*took.Seconds()
}

func (t tally) mean() time.Duration { return t.sum / time.Duration(max(t.pages, 1)) }

// margin returns how far the true mean may well lie above that of the sample: two standard errors.
func (t tally) margin() time.Duration {
	n, mean := float64(max(t.pages, 1)), t.mean().Seconds()
	return time.Duration(2 * math.Sqrt(max(t.squares/n-mean*mean, 0)/n) * float64(time.Second))
}
