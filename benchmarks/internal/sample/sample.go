// Package sample summarizes repeated measurements.
package sample

import (
	"slices"
	"time"
)

// Quantile returns the value below which the share q of sorted values lies, or zero if there is none.
func Quantile[T float64 | time.Duration](sorted []T, q float64) T {
	if len(sorted) == 0 {
		return 0
	}
	return sorted[min(int(q*float64(len(sorted))), len(sorted)-1)]
}

// Median returns the middle value, or the upper of the two in the middle.
func Median(values []float64) float64 { return Quantile(slices.Sorted(slices.Values(values)), 0.5) }

// Percentile returns a percentile of times in milliseconds.
func Percentile(times []time.Duration, p float64) float64 {
	return Quantile(slices.Sorted(slices.Values(times)), p/100).Seconds() * 1e3
}
