package main

import "testing"

func TestTheHeapGrowsByItsHeadroomWithinBounds(t *testing.T) {
	for live, want := range map[uint64]int{0: mostPercent, headroom / 2: 200, headroom: 100, 2 * headroom: 50, 100 * headroom: leastPercent} {
		if got := gcPercent(live); got != want {
			t.Errorf("%d MiB: %d%%, want %d%%", live>>20, got, want)
		}
	}
}
