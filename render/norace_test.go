//go:build !race

package render

const raceAllocations = 0.0
