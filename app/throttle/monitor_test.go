package throttle

import (
	"context"
	"fmt"
	"runtime"
	"testing"
	"testing/fstest"
	"testing/synctest"
	"time"

	"github.com/weir/weir/internal/metrics"
	"github.com/weir/weir/internal/testenv"
	"github.com/weir/weir/render"
)

const meminfo = "MemTotal: 1000 kB\nMemFree: 10 kB\nMemAvailable: 900 kB\n"

func files(namesAndTexts ...string) fstest.MapFS {
	root := fstest.MapFS{"proc/meminfo": {Data: []byte(meminfo)}}
	for i := 0; i < len(namesAndTexts); i += 2 {
		root[namesAndTexts[i]] = &fstest.MapFile{Data: []byte(namesAndTexts[i+1] + "\n")}
	}
	return root
}

func TestLimitsAreTheContainers(t *testing.T) {
	const top = "sys/fs/cgroup/"
	for name, c := range map[string]struct {
		root          fstest.MapFS
		memory, quota float64
	}{
		"version 2, limited by a parent": {files(
			"proc/self/cgroup", "0::/pod/app",
			top+"pod/app/memory.max", "max", top+"pod/app/memory.current", "100", top+"pod/app/cpu.max", "max 100000",
			top+"pod/memory.max", "1000", top+"pod/memory.current", "700", top+"pod/memory.stat", "active_file 5\ninactive_file 200",
			top+"pod/cpu.max", "50000 100000", top+"pod/cpu.stat", "usage_usec 3000000\nuser_usec 1",
		), 0.5, 0.5},
		"version 1, mounted as the top": {files(
			"proc/self/cgroup", "4:memory:/docker/abc\n2:cpu,cpuacct:/docker/abc\n0::/",
			top+"memory/memory.limit_in_bytes", "1000", top+"memory/memory.usage_in_bytes", "900",
			top+"memory/memory.stat", "inactive_file 1\ntotal_inactive_file 150",
			top+"cpu/cpu.cfs_quota_us", "200000", top+"cpu/cpu.cfs_period_us", "100000", top+"cpuacct/cpuacct.usage", "3000000000",
		), 0.75, 2},
		"version 1, unlimited": {files(
			"proc/self/cgroup", "4:memory:/\n1:cpu:/",
			top+"memory/memory.limit_in_bytes", "9223372036854771712", top+"memory/memory.usage_in_bytes", "900",
			top+"cpu/cpu.cfs_quota_us", "-1", top+"cpu/cpu.cfs_period_us", "100000",
		), 0.1, 0},
	} {
		m := metrics.FindMachine(c.root)
		memory, _ := m.MemoryShare()
		used, quota, limited := m.CPU()
		if memory != c.memory || quota != c.quota || limited != (c.quota > 0) || limited && used != 3*time.Second {
			t.Errorf("%s: memory %v, quota %v, used %v", name, memory, quota, used)
		}
	}
	if _, err := newMonitor(Thresholds{Memory: 80}, fstest.MapFS{}, quiet); err == nil {
		t.Error("a memory threshold that cannot be read was accepted")
	}
}

func TestMemoryThresholdHasHysteresis(t *testing.T) {
	root := files("sys/fs/cgroup/memory.max", "100")
	m, err := newMonitor(Thresholds{Memory: 80}, root, quiet)
	if err != nil {
		t.Fatal(err)
	}
	for _, step := range []struct {
		used       string
		overloaded bool
	}{{"79", false}, {"81", true}, {"75", true}, {"71", false}, {"79", false}} {
		root["sys/fs/cgroup/memory.current"] = &fstest.MapFile{Data: []byte(step.used)}
		m.sample()
		want(t, "overloaded at "+step.used, m.Overloaded(), step.overloaded)
	}
}

func TestCPUThresholdFollowsTheQuota(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		root := files("sys/fs/cgroup/cpu.max", "50000 100000")
		m, err := newMonitor(Thresholds{CPU: 80}, root, quiet)
		if err != nil {
			t.Fatal(err)
		}
		var used time.Duration
		for _, step := range []struct {
			cores      float64
			overloaded bool
		}{{0.38, false}, {0.45, true}, {0.38, true}, {0.3, false}} {
			for range 30 {
				time.Sleep(time.Second)
				used += time.Duration(step.cores * float64(time.Second))
				root["sys/fs/cgroup/cpu.stat"] = &fstest.MapFile{Data: fmt.Append(nil, "usage_usec ", used.Microseconds())}
				m.sample()
			}
			want(t, fmt.Sprint("overloaded at ", step.cores, " cores"), m.Overloaded(), step.overloaded)
		}
	})
}

func TestBusyProcessIsRefusedAndRecovers(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	s := newSite(t, Config{Resources: Thresholds{CPU: 4}})
	limiter := newLane(t, s)
	refused := func() bool { return limiter.Do(t.Context(), func(context.Context) error { return nil }) != nil }
	for begun := time.Now(); !refused(); {
		if time.Since(begun) > time.Minute {
			t.Fatalf("never refused: %+v", s.Stats())
		}
	}
	want(t, "refusals", limiter.Stats().Refused[render.Overloaded], 1)
	testenv.Eventually(t, "an idle process serves again", func() bool {
		time.Sleep(200 * time.Millisecond)
		return !refused()
	})
}
