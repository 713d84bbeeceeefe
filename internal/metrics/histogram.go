package metrics

import (
	"math/bits"
	"sync/atomic"
	"time"
)

// Buckets is the number of buckets. Their upper bounds double from 16 µs to 34 s; the last has none.
const Buckets = 23

const firstBound = 16 * time.Microsecond

// Bound returns the inclusive upper bound of bucket i, which is not the last.
func Bound(i int) time.Duration { return firstBound << i }

// Histogram is safe for concurrent use. The zero value is empty.
type Histogram struct {
	counts [Buckets]atomic.Uint64
	sum    atomic.Int64
}

// Observe counts one duration.
func (h *Histogram) Observe(d time.Duration) {
	bucket := bits.Len64(uint64(max(d-1, 0) / firstBound))
	h.counts[min(bucket, Buckets-1)].Add(1)
	h.sum.Add(int64(d))
}

// Snapshot returns the counts so far.
func (h *Histogram) Snapshot() Snapshot {
	s := Snapshot{Sum: time.Duration(h.sum.Load())}
	for i := range h.counts {
		s.Counts[i] = h.counts[i].Load()
		s.Count += s.Counts[i]
	}
	return s
}

// Snapshot is a histogram at one moment. Counts are per bucket, not cumulative.
type Snapshot struct {
	Count  uint64          `json:"count"`
	Sum    time.Duration   `json:"sum_ns"`
	Counts [Buckets]uint64 `json:"buckets"`
}

// Since returns what was observed after the earlier snapshot.
func (s Snapshot) Since(earlier Snapshot) Snapshot {
	s.Count -= earlier.Count
	s.Sum -= earlier.Sum
	for i, n := range earlier.Counts {
		s.Counts[i] -= n
	}
	return s
}

// Mean returns the average duration, or zero if there is none.
func (s Snapshot) Mean() time.Duration {
	if s.Count == 0 {
		return 0
	}
	return s.Sum / time.Duration(s.Count)
}
