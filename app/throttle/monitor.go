package throttle

import (
	"fmt"
	"io/fs"
	"log/slog"
	"runtime"
	"runtime/debug"
	"sync/atomic"
	"time"

	"github.com/weir/weir/internal/metrics"
)

const (
	sampleEvery  = 100 * time.Millisecond
	collectEvery = 5 * time.Second
	resumeShare  = 0.9 // of a threshold
)

// monitor compares the use of CPU and memory with the thresholds. It implements render.Pressure.
type monitor struct {
	thresholds Thresholds
	machine    metrics.Machine
	logger     *slog.Logger
	last       atomic.Pointer[reading]

	process, container cpuMeter
	collected          time.Time
}

type reading struct{ cpu, memory level }

func (r *reading) overloaded() bool { return r.cpu.high || r.memory.high }

type level struct {
	percent float64
	high    bool
}

func (l level) next(percent, threshold float64) level {
	if l.high {
		threshold *= resumeShare
	}
	return level{percent, percent >= threshold}
}

func newMonitor(thresholds Thresholds, root fs.FS, logger *slog.Logger) (*monitor, error) {
	m := &monitor{thresholds: thresholds, machine: metrics.FindMachine(root), logger: logger}
	m.last.Store(&reading{})
	if _, ok := m.machine.MemoryShare(); thresholds.Memory > 0 && !ok {
		return nil, fmt.Errorf("cannot watch Resources.Memory: this %s system shows neither a cgroup nor /proc/meminfo", runtime.GOOS)
	}
	return m, nil
}

func (m *monitor) Overloaded() bool { return m.last.Load().overloaded() }

func (m *monitor) sample() {
	now, before := time.Now(), m.last.Load()
	after := *before
	if m.thresholds.CPU > 0 {
		smoothed := before.cpu.percent + (100*m.cpuShare(now)-before.cpu.percent)/4
		after.cpu = before.cpu.next(smoothed, m.thresholds.CPU)
	}
	if m.thresholds.Memory > 0 {
		if share, ok := m.machine.MemoryShare(); ok {
			after.memory = before.memory.next(100*share, m.thresholds.Memory)
		}
	}
	m.last.Store(&after)

	// A server that refuses everything allocates little, so its garbage would stay for minutes.
	if after.memory.high && now.Sub(m.collected) > collectEvery {
		m.collected = now
		debug.FreeOSMemory()
	}
	if after.memory.high != before.memory.high {
		m.logger.Warn("memory crossed its threshold", "percent", int(after.memory.percent), "refusing", after.memory.high)
	}
}

// cpuShare is the larger of the process's share of its cores and the container's of its quota.
func (m *monitor) cpuShare(now time.Time) float64 {
	share := m.process.cores(now, metrics.CPUTime()) / float64(runtime.GOMAXPROCS(0))
	if used, quota, ok := m.machine.CPU(); ok {
		share = max(share, m.container.cores(now, used)/quota)
	}
	return share
}

// cpuMeter turns readings of CPU time into the cores that were busy between them.
type cpuMeter struct {
	at   time.Time
	used time.Duration
}

func (m *cpuMeter) cores(now time.Time, used time.Duration) float64 {
	before := *m
	*m = cpuMeter{now, used}
	if before.at.IsZero() || !now.After(before.at) {
		return 0
	}
	return float64(used-before.used) / float64(now.Sub(before.at))
}
