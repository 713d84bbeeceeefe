// Package metrics holds the numbers that a server keeps about itself: histograms of durations that
// are cheap enough for every request, counts of traffic by route, and the processor time used.
//
// Processor time comes from the operating system, since the figures in runtime/metrics move only
// at a garbage collection.
package metrics
