package proc

import (
	"errors"
	"os"
	"runtime"
	"strconv"
	"time"

	"golang.org/x/sys/unix"
)

// cores are those that this process was allowed when it started.
var cores = func() (allowed []int) {
	var set unix.CPUSet
	if err := unix.SchedGetaffinity(0, &set); err != nil {
		return []int{0}
	}
	for core := 0; len(allowed) < set.Count(); core++ {
		if set.IsSet(core) {
			allowed = append(allowed, core)
		}
	}
	return allowed
}()

// PinSelf confines this process, the load generator, to the first core, away from the servers.
func PinSelf() error {
	if len(cores) < 2 {
		return errors.New("proc: the server and the generator need a core each")
	}
	runtime.GOMAXPROCS(1)
	threads, err := numberedEntries("/proc/self/task")
	for _, thread := range threads {
		if err := pin(thread, cores[0]); err != nil && !errors.Is(err, unix.ESRCH) {
			return err
		}
	}
	return err
}

func pin(thread, core int) error {
	var set unix.CPUSet
	set.Set(core)
	return unix.SchedSetaffinity(thread, &set)
}

// CPUTime returns the user and system time used so far by the process and its living children,
// such as nginx's workers.
func (s *Server) CPUTime() (total time.Duration, err error) {
	pids, err := numberedEntries("/proc")
	for _, pid := range pids {
		if group, _ := unix.Getpgid(pid); group != s.cmd.Process.Pid {
			continue
		}
		var used unix.Timespec
		if err := unix.ClockGettime(int32(^pid<<3|2), &used); err != nil { // as clock_getcpuclockid makes it
			return 0, err
		}
		total += time.Duration(used.Nano())
	}
	return total, err
}

func numberedEntries(dir string) (numbers []int, err error) {
	entries, err := os.ReadDir(dir)
	for _, entry := range entries {
		if n, err := strconv.Atoi(entry.Name()); err == nil {
			numbers = append(numbers, n)
		}
	}
	return numbers, err
}
