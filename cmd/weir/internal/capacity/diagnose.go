package capacity

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
)

// Limit is what kept the rate from going higher.
type Limit string

// The limits. Telling limitWorking from limitWaiting takes the server's statistics.
const (
	limitWorking   Limit = "working"
	limitWaiting   Limit = "waiting"
	limitRateLimit Limit = "rate_limit"
	limitErrors    Limit = "errors"
	limitUnknown   Limit = "unknown"
	limitGenerator Limit = "generator"
	limitMaxRate   Limit = "max_rate"
	limitStopped   Limit = "stopped"
)

// busy is the share of a resource above which it counts as used up.
const busy = 0.8

// explain fills in why the search ended. missed is the lowest rate that was not held, and stopped is set if it was cut short.
func (r *Result) explain(missed int, stopped error, c cores) {
	if stopped != nil {
		r.LowerBound = true
		if errors.Is(stopped, errOutOfTime) {
			r.warn("The time limit ended the search early. Raise --max-time, or start nearer the answer with --start-rate.")
		} else {
			r.warn("The search was interrupted.")
		}
	}
	miss := r.latest(missed)
	switch {
	case miss != nil:
		r.diagnose(miss, c)
	case stopped != nil:
		r.Limit, r.Diagnosis = limitStopped, "The search ended before it found the server's limit."
	default:
		r.LowerBound = true
		r.Limit, r.Diagnosis = limitMaxRate, "The server held the highest rate allowed. Raise --max-rate to find its limit."
	}
}

func (r *Result) diagnose(miss *Trial, c cores) {
	var cause string
	if why := r.generatorLimit(miss, c); why != "" {
		r.Limit, r.LowerBound, cause = limitGenerator, true, "That says little about the server."
		r.warn("The load generator was the limit: %s. Run it on a larger machine, or on one of its own.", why)
	} else {
		r.Limit, cause = r.serverLimit(miss, c)
	}
	r.Diagnosis = fmt.Sprintf("At %d/s %s. %s", miss.Rate, miss.symptom(), cause)
	if s := miss.Server; s != nil && s.Pages == 0 {
		r.warn("The admin listener counted no pages. It may belong to another server, or the URL may be a file or a plain route.")
	} else if s != nil {
		r.Diagnosis += fmt.Sprintf(" A page cost %v of CPU and %.1f Redis round trips.", s.CPUPerPage, s.RoundTrips)
		if s.CacheHits >= 50 {
			r.warn("%.0f%% of the pages came from the page cache. Pages that must be rendered will have a lower capacity.", s.CacheHits)
		}
	}
	if r.Limit == limitWorking && c.shared && miss.Generator.Cores > 0.1*float64(c.procs) {
		r.warn("The load generator used %.1f of this machine's %d cores. The server would manage more with the machine to itself.", miss.Generator.Cores, c.procs)
	}
	if !r.LowerBound && r.MaxSafeRate > 0 && r.Limit != limitRateLimit && r.Limit != limitErrors {
		r.Suggestion = r.suggest(miss)
	}
}

func (t *Trial) symptom() string {
	switch t.Miss {
	case missLatency:
		return fmt.Sprintf("p95 was %v", t.P95)
	case missBacklog:
		return "latency kept rising"
	}
	var causes []string
	for _, cause := range slices.Sorted(maps.Keys(t.Failures)) {
		causes = append(causes, fmt.Sprintf("%d × %s", t.Failures[cause], cause))
	}
	return fmt.Sprintf("%.1f%% of requests failed (%s)", t.Failed, strings.Join(causes, ", "))
}

// generatorLimit says how the generator fell short, if it did.
func (r *Result) generatorLimit(miss *Trial, c cores) string {
	switch g := miss.Generator; {
	case g.Exhausted:
		return "it ran out of open files or ports"
	case miss.Server != nil && miss.Server.CPU >= 100*busy:
		return ""
	case g.Cores >= busy*float64(c.procs):
		return fmt.Sprintf("it used %.1f of its %d cores", g.Cores, c.procs)
	case g.Lag > max(r.Target.P95, miss.P95)/4:
		return fmt.Sprintf("it sent one request in twenty at least %v late", g.Lag)
	case c.shared && g.Cores >= float64(c.procs)/2:
		return fmt.Sprintf("it took %.1f of the %d cores that it shares with the server", g.Cores, c.procs)
	}
	return ""
}

func (r *Result) serverLimit(miss *Trial, c cores) (Limit, string) {
	failedWith := func(causes ...string) (n int) {
		for _, cause := range causes {
			n += miss.Failures[cause]
		}
		return n
	}
	failed, s := failedWith(slices.Collect(maps.Keys(miss.Failures))...), miss.Server
	switch {
	case miss.Miss == missErrors && 2*failedWith("429") > failed:
		return limitRateLimit, "A rate limit refused them, so this is that limit and not the server's capacity."
	case miss.Miss == missErrors && 2*failedWith("502", "503", "504", noAnswer) < failed:
		return limitErrors, "Those are errors rather than refusals: look for broken pages, and in the server's log."
	case s == nil:
		return limitUnknown, "Give --admin to learn whether a Weir server was working or waiting."
	case s.CPU >= 100*busy, c.shared && miss.serverCores()+miss.Generator.Cores >= busy*float64(c.procs):
		return limitWorking, fmt.Sprintf("The server was working: it used %.0f%% of its CPU. More slots will not help; cheaper pages, caching or more cores will.", s.CPU)
	}
	return limitWaiting, fmt.Sprintf("The server was waiting: it used only %.0f%% of its CPU. %s", s.CPU, r.waitingFor(s.Lane))
}

func (r *Result) waitingFor(lane *LaneLoad) string {
	if lane == nil {
		return "No page reached its limiter, so look at middleware, a proxy or the network."
	}
	queue := fmt.Sprintf("Pages held %.1f of %d slots for %v each, after %v in a queue of %.1f.", lane.SlotsUsed, lane.Slots, lane.PageTime, lane.QueueWait, lane.Queued)
	switch unloaded := r.unloadedPageTime(); {
	case lane.PageTime > 2*unloaded:
		return queue + fmt.Sprintf(" Under light load they took %v, so what they wait for is saturated, and more slots will not help.", unloaded)
	case lane.SlotsUsed >= busy*float64(lane.Slots):
		return queue + " They were about as quick as under light load, so more slots should raise the capacity, if what they wait for can take it."
	}
	return queue + " Slots were free, so look at the pages' own time, other programs on the machine, a proxy or the network."
}

// unloadedPageTime is how long a page takes when it need not queue: the least that any trial saw.
// Means from the server's limiter are preferred to the client's medians, which include the network.
func (r *Result) unloadedPageTime() Millis {
	slot, client := Millis(math.Inf(1)), r.Target.P95
	for _, t := range r.Trials {
		if t.Server != nil && t.Server.Lane != nil {
			slot = min(slot, t.Server.Lane.PageTime)
		}
		if t.P50 > 0 {
			client = min(client, t.P50)
		}
	}
	if math.IsInf(float64(slot), 1) {
		return client
	}
	return slot
}
