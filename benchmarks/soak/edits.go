package main

import (
	"fmt"
	"testing"

	"github.com/weir/weir/benchmarks/internal/bigsite"
	"github.com/weir/weir/benchmarks/internal/rig"
	"github.com/weir/weir/benchmarks/internal/sample"
)

func editThroughput(t testing.TB) {
	a, b := rig.Pair(t, true)
	cases := []struct {
		name string
		key  string
	}{{"None", ""}, {"One a second, of a message in one view", bigsite.Key(rig.BigMessages / 2)}, {"One a second, of a message in every view", bigsite.Key(0)}}
	rates, edit := make([][]float64, len(cases)), 0
	for range 3 {
		for i, c := range cases {
			rates[i] = append(rates[i], pagesPerCPUSecond(b, func() {
				if c.key != "" {
					a.Edit(bigsite.Locales[edit%len(bigsite.Locales)], c.key, fmt.Sprintf("Edit number %d.", edit))
					edit++
				}
			}))
		}
	}
	rig.Heading("Server B rendering every page in turn while A takes edits: "+rig.BigName+"; medians of 3 interleaved runs.", "Edits", "Pages per CPU-second", "÷ no edits")
	for i, c := range cases {
		fmt.Printf("| %s | %.0f | %.2f |\n", c.name, sample.Median(rates[i]), sample.Median(rates[i])/sample.Median(rates[0]))
	}
}

func pagesPerCPUSecond(s *rig.Server, eachSecond func()) float64 {
	before := s.Status().CPU
	served := keepBusy(s, *span, rig.BigPath, eachSecond)
	return float64(served) / (s.Status().CPU - before).Seconds()
}
