package metrics

import (
	"time"

	"golang.org/x/sys/windows"
)

// CPUTime returns the user and system time of all threads since the process started.
func CPUTime() time.Duration {
	var created, exited, kernel, user windows.Filetime
	_ = windows.GetProcessTimes(windows.CurrentProcess(), &created, &exited, &kernel, &user) // fails only for a bad handle
	return elapsed(kernel) + elapsed(user)
}

func elapsed(t windows.Filetime) time.Duration {
	return (time.Duration(t.HighDateTime)<<32 | time.Duration(t.LowDateTime)) * 100
}
