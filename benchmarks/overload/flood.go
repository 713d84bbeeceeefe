package main

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/weir/weir/benchmarks/internal/load"
	"github.com/weir/weir/benchmarks/internal/rig"
)

var capacities = make(map[string]float64)

// capacity is the pages a second that bare Fiber delivers in a closed loop. It counts the time in
// which the connections were busy, so that the pages in flight at either end do not skew it.
func capacity(t testing.TB, p page) float64 {
	if cpu := p.loaderCPU + p.viewCPU; p.connections == 0 {
		// Only its CPU time bounds the page, and a wait would make a closed loop bunch up.
		p = pages[slices.IndexFunc(pages, func(other page) bool { return other.viewCPU == cpu })]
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
	peers := p.peers
	if *onlyStacks != "" {
		peers = strings.Split(*onlyStacks, ",")
	} else if times < 10 {
		peers = nil
	}
	results := map[string]load.Result{}
	for _, stack := range stacks {
		if slices.Contains(peers, stack.name) || stack.name == "weir" && *onlyStacks == "" {
			s := start(t, stack.name, p)
			results[stack.name] = s.run(p.flood(times * capacity(t, p)))
			s.Stop()
		}
	}
	weir := results["weir"]
	for _, stack := range stacks {
		got, ran := results[stack.name]
		if !ran {
			continue
		}
		pagesP99, target := got.Pages.Quantile(0.99), ""
		if stack.name == "weir" {
			target = p.floodVerdict(got, capacity(t, p), results["fixed"])
		}
		row(p.title, fmt.Sprintf("%v× %.0f/s", times, capacity(t, p)), stack.title, percent(got.Rate(), capacity(t, p)),
			ms(pagesP99), ms(got.Refusals.Quantile(0.99)), ratio(weir.Delivered, got.Delivered), ratio(pagesP99, weir.Pages.Quantile(0.99)), target)
	}
}

func (p page) flood(rate float64) load.Config {
	cfg := load.Config{Rate: rate, Conns: 256, Warm: max(time.Second, p.settle), Duration: *duration, Reconnect: p.reconnect}
	if *browser {
		cfg.Requests = get(pagePath, firstVisit...)
	}
	return cfg
}

func (p page) floodVerdict(got load.Result, capacity float64, fixed load.Result) string {
	if p.reconnect {
		return verdict("within 5 points of fixed bytes", fixed.Sent > 0 && got.Rate() >= fixed.Rate()-0.05*capacity)
	}
	target, met := fmt.Sprintf("%.0f%%", 100*p.share), got.Rate() >= p.share*capacity
	if p.pagesP99 > 0 {
		target, met = fmt.Sprint(target, ", ", p.pagesP99), met && got.Pages.Quantile(0.99) <= p.pagesP99
	}
	if p.refusalsP99 > 0 {
		target, met = fmt.Sprint(target, ", ", p.refusalsP99), met && got.Refusals.Quantile(0.99) <= p.refusalsP99
	}
	return verdict(target, met)
}

func calm(t testing.TB) {
	rig.Heading("Weir at 0.8 times capacity", "Page", "Requests", "Not served", "p99", "Target")
	for _, p := range chosenPages() {
		if p.calmScale == 0 {
			continue
		}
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
		if p.reconnect || p.settle > 0 {
			continue // the first adds nothing, and the second's flood would end before its limit is found
		}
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
