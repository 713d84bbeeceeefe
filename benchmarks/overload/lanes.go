package main

import (
	"fmt"
	"testing"
	"time"

	"github.com/weir/weir/benchmarks/internal/load"
	"github.com/weir/weir/benchmarks/internal/rig"
	"github.com/weir/weir/benchmarks/internal/sample"
)

// lanes sends the same arrivals to one lane, alone and beside a lane whose loaders never return.
func lanes(t testing.TB) {
	p := pages[0]
	normal := load.Config{Rate: capacity(t, p) / 2, Warm: 500 * milli, Duration: *duration}
	var alone, beside, ratios []float64
	failed := 0
	for range 3 {
		s := start(t, "weir", p)
		before := s.run(normal)
		stalled := s.background(load.Config{Requests: get(stalledPath), Rate: normal.Rate, Conns: 256, Duration: normal.Warm + normal.Duration, Seed: 1})
		during := s.run(normal)
		<-stalled
		s.Stop()
		a, b := float64(before.Pages.Quantile(0.99)), float64(during.Pages.Quantile(0.99))
		alone, beside, ratios = append(alone, a), append(beside, b), append(ratios, b/a)
		failed += during.Sent - during.OK
	}
	rig.Heading("A lane at half of capacity, beside a stalled one that gets as many requests",
		"p99 alone", "p99 beside it", "Ratio (median of pairs)", "Not served", "Target")
	row(ms(time.Duration(sample.Median(alone))), ms(time.Duration(sample.Median(beside))), fmt.Sprintf("%.2f×", sample.Median(ratios)), failed,
		verdict("within 20%", sample.Median(ratios) <= 1.2 && failed == 0))
}
