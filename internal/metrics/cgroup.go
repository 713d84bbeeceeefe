package metrics

import (
	"io/fs"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"
)

const cgroupMount = "sys/fs/cgroup"

// A Machine reads limits and use from Linux's cgroups, version 1 or 2. A limit may be set on any
// group above the process's own, and may change, so each reading looks at them all.
type Machine struct {
	root                    fs.FS
	cpuGroups, memoryGroups []string
	cpuV1, memoryV1         bool
}

// FindMachine finds the process's groups, given the root of the file system.
func FindMachine(root fs.FS) Machine {
	m := Machine{root: root}
	m.cpuGroups, m.cpuV1 = m.groups("cpu")
	m.memoryGroups, m.memoryV1 = m.groups("memory")
	return m
}

// groups lists the process's group and those above it. In a container the deeper ones may not
// exist, since its own group is mounted as the top.
func (m Machine) groups(controller string) (groups []string, v1 bool) {
	own := "/"
	for line := range strings.Lines(m.read("proc/self/cgroup")) {
		_, rest, _ := strings.Cut(strings.TrimSpace(line), ":")
		controllers, group, _ := strings.Cut(rest, ":")
		if slices.Contains(strings.Split(controllers, ","), controller) {
			own, v1 = group, true
		} else if controllers == "" && !v1 {
			own = group
		}
	}
	for own = path.Join("/", own); own != "/"; own = path.Dir(own) {
		groups = append(groups, own)
	}
	return append(groups, "/"), v1
}

// CPU returns the CPU time used by the group with the tightest quota, and that quota in cores.
func (m Machine) CPU() (used time.Duration, quota float64, ok bool) {
	for _, group := range m.cpuGroups {
		if groupUsed, cores := m.groupCPU(group); cores > 0 && (!ok || cores < quota) {
			used, quota, ok = groupUsed, cores, true
		}
	}
	return used, quota, ok
}

func (m Machine) groupCPU(group string) (used time.Duration, cores float64) {
	if m.cpuV1 {
		dir := path.Join(cgroupMount, "cpu", group)
		return time.Duration(number(m.read(cgroupMount, "cpuacct", group, "cpuacct.usage"))),
			ratio(number(m.read(dir, "cpu.cfs_quota_us")), number(m.read(dir, "cpu.cfs_period_us")))
	}
	quota, period, _ := strings.Cut(m.read(cgroupMount, group, "cpu.max"), " ")
	return time.Duration(field(m.read(cgroupMount, group, "cpu.stat"), "usage_usec")) * time.Microsecond,
		ratio(number(quota), number(period))
}

// MemoryShare returns how full the fullest limited group is or, if none is limited, the machine.
// Idle file cache does not count, since the kernel gives it up on demand.
func (m Machine) MemoryShare() (share float64, ok bool) {
	info := m.read("proc/meminfo")
	total := field(info, "MemTotal:")
	for _, group := range m.memoryGroups {
		if used, limit := m.groupMemory(group); isLimit(limit, total*1024) {
			share, ok = max(share, used/limit), true
		}
	}
	if ok {
		return share, true
	}
	return ratio(total-field(info, "MemAvailable:"), total), total > 0
}

func (m Machine) groupMemory(group string) (used, limit float64) {
	dir, limitFile, usageFile, idleCache := path.Join(cgroupMount, group), "memory.max", "memory.current", "inactive_file"
	if m.memoryV1 {
		dir = path.Join(cgroupMount, "memory", group)
		limitFile, usageFile, idleCache = "memory.limit_in_bytes", "memory.usage_in_bytes", "total_inactive_file"
	}
	return number(m.read(dir, usageFile)) - field(m.read(dir, "memory.stat"), idleCache), number(m.read(dir, limitFile))
}

// read returns "" for a file that is not there, which like "max" is the number zero: no limit.
func (m Machine) read(elements ...string) string {
	text, _ := fs.ReadFile(m.root, path.Join(elements...))
	return string(text)
}

func number(text string) float64 {
	n, _ := strconv.ParseFloat(strings.TrimSpace(text), 64)
	return n
}

// field returns the number after a name, in a file of names and numbers.
func field(text, name string) float64 {
	words := strings.Fields(text)
	if i := slices.Index(words, name); i >= 0 && i+1 < len(words) {
		return number(words[i+1])
	}
	return 0
}

func ratio(part, whole float64) float64 {
	if whole <= 0 {
		return 0
	}
	return part / whole
}
