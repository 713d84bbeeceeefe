package main

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/weir/weir/benchmarks/internal/load"
	"github.com/weir/weir/benchmarks/internal/rig"
	"github.com/weir/weir/internal/admission"
	"github.com/weir/weir/internal/admission/sim"
)

// changes sends what an adaptive limit could mistake for overload.
func changes(t testing.TB) {
	rig.Heading("Weir at 0.8 times capacity, when pages differ or change", "Traffic", "Requests", "Not served", "Target")
	report := func(traffic string, sent, served int) {
		row(traffic, sent, sent-served, verdict("none", sent == served))
	}
	p := pages[0]
	s := start(t, "weir", p)
	defer s.Stop()

	// Four in five pages take the CPU, so 0.8 of the core's capacity needs a rate of all of it.
	mix := slices.Concat(slices.Repeat(get(pagePath), 4), get("/en/sleep/250ms"))
	got := s.run(load.Config{Requests: mix, Rate: capacity(t, p), Conns: 128, Duration: 2 * *duration})
	report("2 ms of CPU, and every fifth page waits 250 ms", got.Sent, got.OK)

	// The default slots allow 512 pages a second of 250 ms each.
	const rate = 410
	stretch := int(rate * duration.Seconds())
	slowing := slices.Concat(slices.Repeat(get("/en/sleep/50ms"), stretch), slices.Repeat(get("/en/sleep/250ms"), 2*stretch))
	got = s.run(load.Config{Requests: slowing, Rate: rate, Conns: 128, Duration: 2 * *duration})
	report("An unbounded back end slows from 50 to 250 ms", got.Sent, got.OK)

	world, database := sim.New(admission.Config{}, 1), &sim.Pool{Size: 4}
	world.Offer(500, 10*time.Second, admission.Normal, func() sim.Page { return sim.Page{Wait: 80 * milli, Pool: database} })
	world.Run(time.Hour)
	burst := world.Offer(200_000, milli, admission.Normal, func() sim.Page { return sim.Page{Wait: 250 * milli} })
	world.Run(time.Minute)
	report("Simulated: a flood, an idle hour, then a burst of 250 ms pages", burst.Refused+len(burst.Served), len(burst.Served))
}

// refusals measures a refusal alone, on a lane whose loaders never return.
func refusals(t testing.TB) {
	rig.Heading("CPU time of one refusal, with a browser's headers", "Answer", "µs, in a closed loop")
	for _, c := range []struct {
		title, stack, path string
		headers            []string
	}{
		{"Weir's busy page", "weir", stalledPath, firstVisit},
		{"The same, with a false pass", "weir", stalledPath, append(slices.Clip(firstVisit), fmt.Sprintf("Cookie: weir_pass=%08x12%0166x", time.Now().Unix()/60, 0))},
		{"Fixed bytes from Fiber", "fixed", refusedPath, firstVisit},
	} {
		s := start(t, c.stack, pages[0])
		filling := s.background(load.Config{Requests: get(c.path), Conns: 2 * stalledPlaces, Timeout: *duration})
		time.Sleep(100 * milli)
		before := rig.Must(s.CPUTime())
		got := s.run(load.Config{Requests: get(c.path, c.headers...), Conns: 32, Duration: *duration / 2})
		row(c.title, fmt.Sprintf("%.1f", (rig.Must(s.CPUTime())-before).Seconds()*1e6/float64(got.Refused)))
		s.Stop()
		<-filling
	}
}
