//go:build unix

package metrics

import (
	"syscall"
	"time"
)

// CPUTime returns the user and system time of all threads since the process started.
func CPUTime() time.Duration {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage) // fails only for bad arguments
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}
