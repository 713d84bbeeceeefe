package capacity

import (
	"context"
	"maps"
	"net/http"
	"sync/atomic"
	"time"

	vegeta "github.com/tsenart/vegeta/v12/lib"
)

// minRequests stretches a trial at a low rate until it has something to judge by.
const minRequests = 5

// generator sends the load.
type generator struct {
	cfg    Config
	guard  *guard
	admin  *adminClient // nil without an admin address
	pages  []string
	header http.Header
	next   atomic.Uint64
	// overloaded is set while the server may still be clearing the backlog of a missed trial.
	overloaded bool
}

// browserHeader asks for what a browser would, since compression is part of a page's cost.
func browserHeader(extra http.Header) http.Header {
	header := http.Header{"Accept": {"text/html,*/*"}, "Accept-Encoding": {"gzip, br"}, "User-Agent": {"weir-capacity"}}
	maps.Copy(header, extra)
	return header
}

func (g *generator) target(t *vegeta.Target) error {
	*t = vegeta.Target{Method: http.MethodGet, URL: g.pages[g.next.Add(1)%uint64(len(g.pages))], Header: g.header}
	return nil
}

// try runs one trial. It fails only if the measurement has been stopped.
func (g *generator) try(rate int, probe bool) (Trial, error) {
	if g.overloaded {
		g.settle()
	}
	length := g.cfg.Step
	if probe {
		length /= 3
	}
	g.guard.exhausted.Store(false)
	serverLoad := g.admin.watch()
	began, used := time.Now(), g.cfg.machine.cpuUsed()
	tally := g.send(timetable{rate, min(max(int(float64(rate)*length.Seconds()), minRequests), maxPerTrial)})
	cores := float64(g.cfg.machine.cpuUsed()-used) / float64(time.Since(began))
	server := serverLoad()
	if err := g.guard.ctx.Err(); err != nil {
		return Trial{}, err
	}
	trial := tally.trial()
	trial.Probe, trial.Server = probe, server
	trial.Generator.Cores, trial.Generator.Exhausted = cores, g.guard.exhausted.Load()
	g.overloaded = trial.Miss != ""
	g.cfg.Progress(trial)
	return trial, nil
}

// send cuts a lost trial short, once it has run long enough to show what the overload looks like.
func (g *generator) send(plan timetable) *tally {
	attacker := vegeta.NewAttacker(vegeta.Client(g.guard.client(g.cfg.timeLimit())), vegeta.MaxWorkers(maxInFlight), vegeta.MaxBody(0))
	t := &tally{timetable: plan, cfg: g.cfg, failures: map[string]int{}}
	sending, stop := context.WithCancel(g.guard.ctx)
	defer stop()
	began := time.Now()
	for result := range attacker.Attack(g.target, pacer{plan, sending}, 0, "") {
		left := result.Timestamp.Sub(began)
		t.add(result, left)
		if t.lost() && left >= g.cfg.Step/3 {
			stop()
		}
	}
	return t
}

// pacer keeps a [vegeta.Attacker] to a timetable until ctx ends. After the attacker's own Stop,
// a random number of requests would still leave.
type pacer struct {
	timetable
	ctx context.Context
}

func (p pacer) Pace(elapsed time.Duration, sent uint64) (wait time.Duration, stop bool) {
	if sent >= uint64(p.total) {
		return 0, true
	}
	time.Sleep(p.due(sent) - elapsed)
	return 0, p.ctx.Err() != nil
}

func (p pacer) Rate(time.Duration) float64 { return float64(p.rate) }

// settle waits until a lone request meets the target again, so that one trial's backlog is not charged to the next.
func (g *generator) settle() {
	const attempts = 3
	for range attempts {
		select {
		case <-time.After(g.cfg.Step / 3):
		case <-g.guard.ctx.Done():
			return
		}
		if g.send(timetable{rate: 1, total: 1}).trial().Miss == "" {
			return
		}
	}
}
