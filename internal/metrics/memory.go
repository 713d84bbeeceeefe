package metrics

import (
	"math"
	"os"
	"runtime/debug"
	"sync"
)

// ContainerMemory returns the bytes that the process's cgroups allow it, or 0 if they set no limit.
var ContainerMemory = sync.OnceValue(func() int64 { return FindMachine(os.DirFS("/")).memoryLimit() })

// MemoryBudget returns the default size of a cache or a buffer: usual, or one part in so many of the
// process's memory limit if that is less. The limit is the container's or GOMEMLIMIT, whichever is lower.
func MemoryBudget(usual, parts int64) int64 {
	limit := debug.SetMemoryLimit(-1) // which only reads it
	if container := ContainerMemory(); container > 0 {
		limit = min(limit, container)
	}
	return min(usual, max(limit/parts, 1<<20))
}

func (m Machine) memoryLimit() int64 {
	total, lowest := field(m.read("proc/meminfo"), "MemTotal:")*1024, math.Inf(1)
	for _, group := range m.memoryGroups {
		if _, limit := m.groupMemory(group); isLimit(limit, total) {
			lowest = min(lowest, limit)
		}
	}
	if math.IsInf(lowest, 1) {
		return 0
	}
	return int64(lowest)
}

// isLimit tells a real limit from version 1's way to write "none", which is a huge number.
func isLimit(limit, machineTotal float64) bool {
	return limit > 0 && limit < 1<<62 && (machineTotal == 0 || limit < machineTotal)
}
