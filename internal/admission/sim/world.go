package sim

import (
	"cmp"
	"container/heap"
	"math/rand/v2"
	"time"

	"github.com/weir/weir/internal/admission"
)

// World is one server and its clients.
type World struct {
	Policy *admission.Policy
	Random *rand.Rand

	now    time.Duration
	events events
	serial uint64
	timer  uint64 // counts the policy's wishes, of which only the last holds
	ledger admission.Ledger

	idleCores int
	runnable  []task // what the scheduler knows of
	unpolled  []task // what it will find when it next polls the network
	polling   bool   // the pacer waits for that
}

// A task holds a core for its cost, and then does something.
type task struct {
	cost time.Duration
	then func()
}

// New returns an idle server. Zero fields of cfg are those of a default lane on one core.
func New(cfg admission.Config, seed uint64) *World {
	cfg.Slots, cfg.Queue, cfg.Cores = cmp.Or(cfg.Slots, 128), cmp.Or(cfg.Queue, 2048), cmp.Or(cfg.Cores, 1)
	cfg.Deadline, cfg.MaxWait = cmp.Or(cfg.Deadline, 10*time.Second), cmp.Or(cfg.MaxWait, 3*time.Second)
	w := &World{Random: rand.New(rand.NewPCG(seed, 1)), idleCores: cfg.Cores}
	w.Policy = admission.New(cfg, host{w})
	return w
}

// Now returns the simulated time.
func (w *World) Now() time.Duration { return w.now }

// After calls f when d has passed.
func (w *World) After(d time.Duration, f func()) {
	w.serial++
	heap.Push(&w.events, &event{w.now + max(d, 0), w.serial, f})
}

// Run advances the clock by d.
func (w *World) Run(d time.Duration) {
	end := w.now + d
	for w.schedule(); len(w.events) > 0 && w.events[0].at <= end; w.schedule() {
		e := heap.Pop(&w.events).(*event)
		w.now = e.at
		e.do()
	}
	w.now = end
}

// schedule gives work to idle cores, and like Go polls the network only when there is none.
func (w *World) schedule() {
	for w.idleCores > 0 {
		if len(w.runnable) == 0 {
			w.poll()
		}
		if len(w.runnable) == 0 {
			return
		}
		t := w.runnable[0]
		w.runnable = w.runnable[1:]
		w.compute(t.cost, t.then)
	}
}

func (w *World) poll() {
	for i := len(w.unpolled) - 1; i >= 0; i-- { // Go hands them over newest first
		w.runnable = append(w.runnable, w.unpolled[i])
	}
	if w.unpolled = w.unpolled[:0]; w.polling {
		w.polling = false
		w.ready(pollCost, func() { w.Policy.EndPoll(w.now) })
	}
}

// compute holds a core for cost. The caller runs on that core, or has seen that it is idle.
func (w *World) compute(cost time.Duration, then func()) {
	if cost == 0 {
		then()
		return
	}
	w.idleCores--
	w.After(cost, func() {
		w.idleCores++
		then()
	})
}

func (w *World) ready(cost time.Duration, then func()) {
	w.runnable = append(w.runnable, task{cost, then})
}

type host struct{ *World }

func (h host) WakePacer() { h.ready(0, func() { h.polling = h.Policy.BeginPoll(h.now) }) }

func (h host) SetTimer(d time.Duration) {
	h.timer++
	wish := h.timer
	h.After(d, func() {
		if wish == h.timer {
			h.ready(0, func() { h.Policy.Tick(h.now) })
		}
	})
}

type event struct {
	at     time.Duration
	serial uint64
	do     func()
}

type events []*event

func (e events) Len() int { return len(e) }

func (e events) Less(i, j int) bool {
	return e[i].at < e[j].at || e[i].at == e[j].at && e[i].serial < e[j].serial
}

func (e events) Swap(i, j int) { e[i], e[j] = e[j], e[i] }

func (e *events) Push(x any) { *e = append(*e, x.(*event)) }

func (e *events) Pop() any {
	last := (*e)[len(*e)-1]
	*e = (*e)[:len(*e)-1]
	return last
}
