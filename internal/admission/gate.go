package admission

import (
	"slices"
	"time"
)

const (
	// pollBudget is how long pages may run before the network has to be polled. It is about how late
	// a refusal comes; a poll costs some microseconds, so a tenth of it would show in throughput.
	pollBudget = time.Millisecond
	// maxPollBudget is the scheduler's time slice, after which it polls by itself.
	maxPollBudget = 10 * time.Millisecond
)

// gate holds work back from the cores.
type gate struct {
	// The poll gate knows how much has been done since the network was last known to be polled.
	budget   time.Duration
	polled   time.Duration
	worked   time.Duration // by the pages that started and ended since
	rendered time.Duration // by the views that ended since

	pacerWoken bool
	wokenAt    time.Duration
	finished   int // pages that ended since wokenAt
	arrivals   int // requests that came during the poll

	// The CPU gate lets one view per core render at a time, in order of arrival.
	rendering int
	waiting   []*Request
}

// openToPages reports whether a page may start. Idle time uses up no budget.
func (p *Policy) openToPages(now time.Duration) bool {
	g := &p.gate
	return now-g.polled < g.budget || p.active == 0 && g.worked < g.budget || p.GatesLifted(now)
}

func (p *Policy) openToViews(now time.Duration) bool {
	return p.gate.rendered < p.gate.budget || p.GatesLifted(now)
}

func (p *Policy) wakePacer(now time.Duration) {
	if g := &p.gate; !g.pacerWoken && !p.closed {
		g.pacerWoken, g.wokenAt, g.finished = true, now, 0
		p.host.WakePacer()
	}
}

// BeginPoll answers [Host.WakePacer]. If it returns true, the host waits until the network has
// been polled and the requests found there have arrived, and then calls [Policy.EndPoll].
func (p *Policy) BeginPoll(now time.Duration) bool {
	if !p.openToPages(now) || !p.openToViews(now) {
		p.gate.arrivals = 0
		return true
	}
	p.gate.pacerWoken = false
	p.advance(now)
	return false
}

// EndPoll renews the budget, and starts waiting work.
func (p *Policy) EndPoll(now time.Duration) {
	g := &p.gate
	p.watchForOtherWork(now)
	// If other goroutines delayed the poll, pages get a longer turn, or they would lose their share.
	g.budget = min(max(pollBudget, (now-g.wokenAt-g.worked)/2), maxPollBudget)
	g.polled, g.worked, g.rendered, g.pacerWoken = now, 0, 0, false
	p.advance(now)
}

// Loaded says that r's view is ready to render. If it returns true, r has to wait for
// [Client.Render]; otherwise r may render at once, unless it is late.
func (p *Policy) Loaded(now time.Duration, r *Request) (wait, late bool) {
	g := &p.gate
	switch {
	case now-r.since >= p.cfg.Deadline:
		return false, true
	case len(g.waiting) == 0 && p.hasCore(now) && p.openToViews(now):
		g.enter(now, r)
		return false, false
	}
	g.waiting = append(g.waiting, r)
	p.nudge(now)
	return true, false
}

func (p *Policy) hasCore(now time.Duration) bool {
	return p.gate.rendering < p.cfg.Cores || p.GatesLifted(now)
}

func (p *Policy) canRender(now time.Duration) bool { return len(p.gate.waiting) > 0 && p.hasCore(now) }

func (g *gate) enter(now time.Duration, r *Request) {
	g.rendering++
	r.rendering, r.loaded = true, now
}

func (g *gate) admitNext(now time.Duration) {
	r := g.waiting[0]
	g.waiting = slices.Delete(g.waiting, 0, 1)
	g.enter(now, r)
	r.Client.Render(true)
}

// leave takes r out of the CPU gate, or out of the line before it, if it is in either.
func (g *gate) leave(r *Request) {
	if r.rendering {
		g.rendering--
		r.rendering = false
	} else if i := slices.Index(g.waiting, r); i >= 0 {
		g.waiting = slices.Delete(g.waiting, i, i+1)
		r.Client.Render(false)
	}
}
