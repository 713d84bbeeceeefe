// Package metrics holds the numbers that a server keeps about itself: histograms of durations that
// are cheap enough for every request, counts of traffic by route, the processor time used, and the
// limits of its container.
//
// Processor time comes from the operating system, since the figures in runtime/metrics move only
// at a garbage collection.
package metrics
