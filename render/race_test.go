//go:build race

package render

const raceAllocations = 150.0
