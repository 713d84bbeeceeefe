package main

import "testing"

func TestHeadroomShrinksOnlyForALargeHeap(t *testing.T) {
	for live, want := range map[uint64]int{0: 100, headroom: 100, 2 * headroom: 50, 100 * headroom: leastPercent} {
		if got := gcPercent(live); got != want {
			t.Errorf("%d MiB: %d%%, want %d%%", live>>20, got, want)
		}
	}
}
