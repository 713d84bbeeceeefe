package admission

import "time"

const (
	// A probe times pages for at least probeTime. It takes roundPages of them, or fewestProbePages if
	// they are all much alike.
	probeTime        = 100 * time.Millisecond
	fewestProbePages = 8
)

// A probe measures the uncongested page time, by running the lane at half its throughput.
//
// The pages that were already running count towards that half, so none starts while a backlog
// inside the slots drains at full speed. The pages that start after the lowest point of that drain
// are the probe's cohort. Once it is large enough the lane goes back to normal, and the probe only
// waits for the rest of them to end.
type probe struct {
	step  time.Duration // between starts; zero once the cohort is complete
	next  time.Duration // when the next page may start
	begun time.Duration

	lowest   int // the fewest pages that have been running
	lowestAt time.Duration
	cohort   int // its number, which its pages carry
	running  int
	starts   time.Duration // the sum of the times at which those started
	pages    tally
}

func (p *probe) begin(now time.Duration, throughput float64, active int) {
	step := time.Duration(2 / throughput * float64(time.Second))
	*p = probe{step: step, next: now + step, begun: now, cohort: p.cohort}
	p.beginCohort(now, active)
}

func (p *probe) beginCohort(now time.Duration, active int) {
	p.lowest, p.lowestAt = active, now
	p.cohort, p.running, p.starts, p.pages = p.cohort+1, 0, 0, tally{}
}

// book counts one page towards the probe's rate. Little is carried over either way, so that the
// end of the drain shows soon and no burst follows it.
func (p *probe) book(now time.Duration) {
	p.next = min(max(p.next, now-max(p.step, pollBudget))+p.step, now+2*p.step)
}

func (p *probe) noteStart(now time.Duration, r *Request) {
	p.book(now)
	r.cohort, p.running, p.starts = p.cohort, p.running+1, p.starts+now
}

func (p *probe) noteFinish(now time.Duration, r *Request, active int) {
	if p.drop(r) {
		p.pages.add(now - r.since)
	}
	if p.step == 0 {
		return
	}
	if r.since <= p.begun {
		p.book(now)
	}
	if active < p.lowest {
		p.beginCohort(now, active)
	}
	alike := p.pages.pages >= fewestProbePages && p.pages.margin() < p.pages.mean()/10
	if now-p.lowestAt >= probeTime && p.pages.pages > 0 && (alike || p.pages.pages+p.running >= roundPages) {
		p.step = 0
	}
}

// drop takes r out of the running pages of the cohort, and reports whether it was one.
func (p *probe) drop(r *Request) bool {
	if r.cohort == 0 || r.cohort != p.cohort {
		return false
	}
	r.cohort, p.running, p.starts = 0, p.running-1, p.starts-r.since
	return true
}

// meanSoFar counts the pages that are still running as if they ended now.
func (p *probe) meanSoFar(now time.Duration) time.Duration {
	return (p.pages.sum + time.Duration(p.running)*now - p.starts) / time.Duration(p.pages.pages+p.running)
}
