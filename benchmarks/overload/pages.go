package main

import (
	"log"
	"os"
	"slices"
	"strings"
	"time"

	"golang.org/x/sys/unix"

	"github.com/weir/weir/benchmarks/internal/rig"
)

const (
	pagePath      = "/en/page"
	referencePath = "/en/catalogue"
	stalledPath   = "/en/stalled"
	refusedPath   = "/refused"

	// stalledPlaces is both the slots and the queue of the lane behind stalledPath.
	stalledPlaces = 128
)

// A page is the work behind pagePath.
type page struct {
	name, title              string
	wait, loaderCPU, viewCPU time.Duration
	polled                   bool          // the wait ends as one on a socket does, through the network poller
	connections              int           // if set, the wait holds one of so many
	slots                    int           // Weir's, if not the default
	reconnect                bool          // each request of a flood opens a connection
	settle                   time.Duration // how long a flood runs before it is measured, if not a second
	peers                    []string      // the stacks that are flooded beside Weir unless -stacks names others
	peerSlots                int           // what keeps the core or the connections just busy

	floods                  []float64 // multiples of capacity
	share                   float64   // of capacity, to be delivered in a flood
	pagesP99, refusalsP99   time.Duration
	calmRefusals, calmScale float64 // the share allowed below capacity, and that run's length
}

const milli = time.Millisecond

var (
	tuned    = []string{"middleware", "none", "semaphore", "gosched", "chi", "failsafe"}
	adaptive = []string{"middleware", "failsafe-default"}
)

var pages = []page{
	{name: "view", title: "2 ms of CPU in the view", viewCPU: 2 * milli, peerSlots: 2, peers: tuned,
		floods: []float64{2, 10}, share: 0.92, pagesP99: 30 * milli, refusalsP99: 6 * milli, calmScale: 2},
	{name: "loader", title: "2 ms of CPU in the loader", loaderCPU: 2 * milli, peerSlots: 2,
		floods: []float64{2, 10}, share: 0.92, pagesP99: 30 * milli, refusalsP99: 6 * milli, calmScale: 2},
	{name: "mixed", title: "10 ms wait, then 2 ms of CPU in the view", wait: 10 * milli, viewCPU: 2 * milli, peerSlots: 8, peers: tuned,
		floods: []float64{10}, share: 0.90, pagesP99: 45 * milli, refusalsP99: 8 * milli, calmScale: 2},
	// This one has no gate between its wait and its computing, as in any handler behind middleware.
	{name: "mixed-loader", title: "10 ms wait, then 2 ms of CPU in the loader", wait: 10 * milli, loaderCPU: 2 * milli, peerSlots: 8,
		peers:  []string{"failsafe"}, // to the other stacks it is the same page as "mixed"
		floods: []float64{10}, share: 0.90, pagesP99: 45 * milli, refusalsP99: 8 * milli, calmScale: 2},
	{name: "query", title: "10 ms on a socket, then 2 ms of CPU in the loader", wait: 10 * milli, polled: true, loaderCPU: 2 * milli, peerSlots: 8, peers: tuned,
		floods: []float64{10}, share: 0.90, pagesP99: 45 * milli, refusalsP99: 8 * milli, calmScale: 2},
	{name: "pool", title: "20 ms on one of 10 connections", wait: 20 * milli, connections: 10, slots: 10, peerSlots: 10, peers: tuned,
		floods: []float64{10}, share: 0.98, pagesP99: 60 * milli, refusalsP99: 3 * milli, calmScale: 2},
	{name: "pool-8x16", title: "16 ms on one of 8 connections, default slots", wait: 16 * milli, connections: 8, peerSlots: 8,
		peers: adaptive, settle: 5 * time.Second, floods: []float64{10}, share: 0.95, pagesP99: 80 * milli, calmScale: 1},
	{name: "pool-4x80", title: "80 ms on one of 4 connections, default slots", wait: 80 * milli, connections: 4, peerSlots: 4,
		peers: adaptive, settle: 5 * time.Second, floods: []float64{10}, share: 0.95, pagesP99: 400 * milli, calmScale: 2},
	{name: "quick", title: "1 ms of CPU in the view", viewCPU: milli, peerSlots: 2,
		peers: []string{"failsafe", "fixed"}, floods: []float64{10}, share: 0.92, calmScale: 1},
	{name: "reconnect", title: "1 ms of CPU, a new connection for each request", viewCPU: milli, peerSlots: 2, reconnect: true,
		peers: []string{"failsafe", "fixed"}, floods: []float64{10}},
	{name: "slow", title: "250 ms on one of 10 connections", wait: 250 * milli, connections: 10, slots: 10, peerSlots: 10,
		calmRefusals: 0.01, calmScale: 7},
}

func pageNamed(name string) page {
	for _, p := range pages {
		if p.name == name {
			return p
		}
	}
	log.Fatalf("-pages: no page is named %q", name)
	return page{}
}

func chosenPages() (list []page) {
	if *onlyPages == "" {
		return pages
	}
	for name := range strings.SplitSeq(*onlyPages, ",") {
		list = append(list, pageNamed(name))
	}
	return list
}

func floodedPages() []page {
	return slices.DeleteFunc(slices.Clone(chosenPages()), func(p page) bool { return p.floods == nil })
}

// loader returns the first step of the page.
func (p page) loader() func() {
	pool := make(chan struct{}, p.connections)
	return func() {
		if p.connections > 0 {
			pool <- struct{}{}
			defer func() { <-pool }()
		}
		if p.polled {
			awaitAnswer(p.wait)
		} else {
			time.Sleep(p.wait)
		}
		compute(p.loaderCPU)
	}
}

// awaitAnswer stands in for a query to another machine: a descriptor becomes readable after d.
func awaitAnswer(d time.Duration) {
	fd := rig.Must(unix.TimerfdCreate(unix.CLOCK_MONOTONIC, unix.TFD_NONBLOCK))
	timer := os.NewFile(uintptr(fd), "timer")
	defer timer.Close()
	rig.Check(unix.TimerfdSettime(fd, 0, &unix.ItimerSpec{Value: unix.NsecToTimespec(d.Nanoseconds())}, nil))
	rig.Must(timer.Read(make([]byte, 8)))
}

// view is the second step.
func (p page) view() string {
	compute(p.viewCPU)
	return "Hello"
}

// compute spins until it has had d of the core. Time for which it was preempted does not count.
func compute(d time.Duration) {
	for last := time.Now(); d > 0; {
		now := time.Now()
		d -= min(now.Sub(last), 20*time.Microsecond)
		last = now
	}
}
