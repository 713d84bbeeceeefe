package sim

import (
	"math"
	"slices"
	"time"

	"github.com/weir/weir/internal/admission"
)

// Result is what some clients got. Set it to its zero value to start counting anew.
type Result struct {
	Refused int
	Served  []time.Duration // how long each page took
}

// Quantile returns the time within which the share q of the served pages came.
func (r *Result) Quantile(q float64) time.Duration {
	if len(r.Served) == 0 {
		return 0
	}
	slices.Sort(r.Served)
	return r.Served[min(int(q*float64(len(r.Served))), len(r.Served)-1)]
}

// Within returns the share of all requests that were served within d.
func (r *Result) Within(d time.Duration) float64 {
	slices.Sort(r.Served)
	n, _ := slices.BinarySearch(r.Served, d+1)
	return float64(n) / float64(len(r.Served)+r.Refused)
}

func (r *Result) add(served bool, took time.Duration) {
	if served {
		r.Served = append(r.Served, took)
	} else {
		r.Refused++
	}
}

// Arrivals calls arrive at Poisson times, so many a second, for d.
func (w *World) Arrivals(rate float64, d time.Duration, arrive func()) {
	end := w.now + d
	var next func()
	next = func() {
		if gap := seconds(w.Random.ExpFloat64() / rate); w.now+gap < end {
			w.After(gap, func() { arrive(); next() })
		}
	}
	next()
}

func seconds(s float64) time.Duration { return time.Duration(s * float64(time.Second)) }

// Offer sends requests for d, from clients that neither retry nor run a script.
func (w *World) Offer(rate float64, d time.Duration, class admission.Class, page func() Page) *Result {
	result := new(Result)
	w.Arrivals(rate, d, func() {
		sent := w.now
		w.Send(page(), class, Pass{}, func(a Answer) { result.add(a.Served, w.now-sent) })
	})
	return result
}

// Hashes a second: what we assume of a phone's browser, and of native code on a core with SHA instructions.
const (
	PhoneRate  = 1e6
	nativeRate = 20e6
)

// solve returns a pass, and the time that it takes. A puzzle has 16 parts.
func (w *World) solve(effort admission.Effort, rate float64) (Pass, time.Duration) {
	var work float64
	for range 16 {
		work += w.Random.ExpFloat64() / 16
	}
	return Pass{w.Random.Uint64(), effort}, seconds(math.Ldexp(work, int(effort)) / rate)
}

// Visitors sends people with phones for d. Each reads so many pages, for 2 to 10 s each, and gives
// up when the busy page does. A page's time runs from the click, through any puzzles and retries.
func (w *World) Visitors(rate float64, d time.Duration, pages int, page func() Page) (first, later *Result) {
	first, later = new(Result), new(Result)
	w.Arrivals(rate, d, func() {
		v := &visitor{world: w, page: page, class: admission.Normal, result: first, later: later, pagesLeft: pages}
		v.click()
	})
	return first, later
}

type visitor struct {
	world         *World
	page          func() Page
	class         admission.Class
	pass          Pass
	result, later *Result
	pagesLeft     int
	clicked       time.Duration
	waits, solves int
}

func (v *visitor) click() {
	v.clicked, v.waits, v.solves = v.world.now, 0, 0
	v.ask()
}

func (v *visitor) ask() { v.world.Send(v.page(), v.class, v.pass, v.answered) }

// answered follows render/busy.js.
func (v *visitor) answered(a Answer) {
	w := v.world
	var solving time.Duration
	if a.Puzzle > 0 {
		v.pass, solving = w.solve(a.Puzzle, PhoneRate)
	}
	switch {
	case a.Puzzle > 0 && v.solves < 3:
		w.After(solving, v.ask)
		v.solves++
	case !a.Served && v.waits < 4:
		w.After(solving+seconds(2+3*w.Random.Float64())<<v.waits, v.ask)
		v.waits++
	default:
		v.result.add(a.Served, w.now-v.clicked)
		if v.pagesLeft--; a.Served && v.pagesLeft > 0 {
			v.class, v.result = admission.High, v.later
			w.After(seconds(2+8*w.Random.Float64()), v.click)
		}
	}
}

// SolvingFlood sends requests for d, while so many cores solve the puzzles that it is asked. It
// takes turns among its passes, at a person's pace for each, and drops those that are worn out.
func (w *World) SolvingFlood(rate float64, d time.Duration, cores int, page func() Page) *Result {
	var (
		result = new(Result)
		end    = w.now + d
		asked  = admission.MinEffort
		rested []Pass
		solve  func()
	)
	solve = func() {
		if pass, took := w.solve(asked, nativeRate); w.now < end {
			w.After(took, func() { rested = append(rested, pass); solve() })
		}
	}
	for range cores {
		solve()
	}
	w.Arrivals(rate, d, func() {
		var pass Pass
		if len(rested) > 0 {
			pass, rested = rested[0], rested[1:]
		}
		sent := w.now
		w.Send(page(), admission.High, pass, func(a Answer) {
			if result.add(a.Served, w.now-sent); a.Puzzle > 0 {
				asked = a.Puzzle
			} else if pass.effort > 0 {
				w.After(time.Second/2, func() { rested = append(rested, pass) })
			}
		})
	})
	return result
}
