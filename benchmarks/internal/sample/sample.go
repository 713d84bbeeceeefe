// Package sample summarizes repeated measurements.
package sample

import "slices"

// Median returns the middle value, or the upper of the two in the middle.
func Median(values []float64) float64 { return slices.Sorted(slices.Values(values))[len(values)/2] }
