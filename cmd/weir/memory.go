package main

import (
	"os"
	"runtime/debug"

	"github.com/weir/weir/internal/metrics"
)

// followContainerMemory makes the garbage collector work harder near the container's limit, where the
// heap would otherwise double and the process be killed. GOMEMLIMIT overrides it.
func followContainerMemory() {
	// The container also counts the program's code, SQLite's memory and the kernel's buffers for sockets.
	const heapPercent = 80
	if limit := metrics.ContainerMemory(); limit > 0 && os.Getenv("GOMEMLIMIT") == "" {
		debug.SetMemoryLimit(limit / 100 * heapPercent)
	}
}
