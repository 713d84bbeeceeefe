package metrics

import (
	"testing"
	"time"
)

func TestBoundsAreInclusive(t *testing.T) {
	for d, want := range map[time.Duration]int{0: 0, Bound(0): 0, Bound(0) + 1: 1, Bound(5): 5, Bound(5) + 1: 6, time.Hour: Buckets - 1} {
		var h Histogram
		h.Observe(d)
		if got := h.Snapshot().Counts; got[want] != 1 {
			t.Errorf("%v: counts %v, want it in bucket %d", d, got, want)
		}
	}
}

func TestSummariesOfAnInterval(t *testing.T) {
	var h Histogram
	h.Observe(time.Minute)
	before := h.Snapshot()
	for i := range 1000 {
		h.Observe(time.Duration(i+1) * 8192 * time.Nanosecond)
	}
	s := h.Snapshot().Since(before)
	if s.Count != 1000 || s.Counts[Buckets-1] != 0 || s.Mean() != 1001*8192*time.Nanosecond/2 {
		t.Errorf("mean %v of %+v", s.Mean(), s)
	}
}
