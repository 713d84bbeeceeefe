package main

import (
	"fmt"
	"testing"
	"time"

	"github.com/weir/weir/benchmarks/internal/load"
	"github.com/weir/weir/benchmarks/internal/rig"
)

var capacities = make(map[string]float64)

// capacity is the pages a second that bare Fiber delivers in a closed loop. It counts the time in
// which the connections were busy, so that the pages in flight at either end do not skew it.
func capacity(t testing.TB, p page) float64 {
	if p.connections == 0 {
		p = pages[0] // all are bound by the same CPU time, and a wait would only make a closed loop bunch up
	}
	if capacities[p.name] == 0 {
		s := start(t, "none", p)
		defer s.Stop()
		conns := 2 * p.peerSlots
		got := s.run(load.Config{Conns: conns, Warm: max(200*milli, 2*p.wait), Duration: 1500 * milli, Timeout: 5 * time.Second})
		var busy time.Duration
		for _, took := range got.Pages {
			busy += took
		}
		capacities[p.name] = float64(got.OK*conns) / busy.Seconds()
	}
	return capacities[p.name]
}

func flood(t testing.TB) {
	rig.Heading("Floods", "Page", "Offered", "Stack", "Delivered, of capacity", "p99 of pages", "p99 of refusals",
		"Weir's pages ÷ these", "This p99 ÷ Weir's", "Target")
	for _, p := range floodedPages() {
		for _, times := range p.floods {
			floodStacks(t, p, times)
		}
	}
}

func floodStacks(t testing.TB, p page, times float64) {
	var weir load.Result
	for _, stack := range stacks {
		// The other stacks have one step, so for them this page is the same as "view".
		if !chosen(*onlyStacks, stack.name) || p.name == "loader" && stack.name != "weir" {
			continue
		}
		rate := times * capacity(t, p)
		s := start(t, stack.name, p)
		got := s.run(load.Config{Rate: rate, Conns: 256, Warm: time.Second, Duration: *duration})
		s.Stop()
		pagesP99, refusalsP99, target := got.Pages.Quantile(0.99), got.Refusals.Quantile(0.99), ""
		if stack.name == "weir" {
			weir = got
			target = verdict(fmt.Sprintf("%.0f%%, %v, %v", 100*p.share, p.pagesP99, p.refusalsP99),
				got.Rate() >= p.share*capacity(t, p) && pagesP99 <= p.pagesP99 && refusalsP99 <= p.refusalsP99)
		}
		row(p.title, fmt.Sprintf("%v× %.0f/s", times, capacity(t, p)), stack.title, percent(got.Rate(), capacity(t, p)),
			ms(pagesP99), ms(refusalsP99), ratio(weir.Delivered, got.Delivered), ratio(pagesP99, weir.Pages.Quantile(0.99)), target)
	}
}

func calm(t testing.TB) {
	rig.Heading("Weir at 0.8 times capacity", "Page", "Requests", "Not served", "p99", "Target")
	for _, p := range chosenPages() {
		rate := 0.8 * capacity(t, p)
		s := start(t, "weir", p)
		got := s.run(load.Config{Rate: rate, Duration: time.Duration(p.calmScale) * *duration, Timeout: time.Second + 4*p.wait})
		s.Stop()
		failed, target := got.Sent-got.OK, "none"
		if p.calmRefusals > 0 {
			target = fmt.Sprintf("under %.0f%%", 100*p.calmRefusals)
		}
		row(p.title, got.Sent, failed, ms(got.Pages.Quantile(0.99)),
			verdict(target, failed == 0 || float64(failed) < p.calmRefusals*float64(got.Sent)))
	}
}

// recovery sends the same arrivals at half of capacity before a flood, and a second after it.
func recovery(t testing.TB) {
	rig.Heading("Weir a second after a 10× flood", "Page", "Median before", "Median after", "p99 before", "p99 after", "Not served", "Target")
	for _, p := range floodedPages() {
		normal := load.Config{Rate: capacity(t, p) / 2, Warm: 200 * milli, Duration: *duration / 2}
		s := start(t, "weir", p)
		before := s.run(normal)
		s.run(load.Config{Rate: 10 * capacity(t, p), Conns: 256, Duration: *duration / 2})
		time.Sleep(750 * milli) // connecting and the lead-in make up the second
		after := s.run(normal)
		s.Stop()
		was, is := before.Pages.Quantile(0.5), after.Pages.Quantile(0.5)
		row(p.title, ms(was), ms(is), ms(before.Pages.Quantile(0.99)), ms(after.Pages.Quantile(0.99)), after.Sent-after.OK,
			verdict("all served, median within 20%", after.OK == after.Sent && is < was*6/5))
	}
}
