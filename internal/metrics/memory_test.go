package metrics

import (
	"runtime/debug"
	"testing"
	"testing/fstest"
)

func TestTheLowestLimitOfTheGroupsCounts(t *testing.T) {
	for want, files := range map[int64]map[string]string{
		500: {"proc/self/cgroup": "0::/pod/app", "sys/fs/cgroup/pod/app/memory.max": "900", "sys/fs/cgroup/pod/memory.max": "500", "sys/fs/cgroup/memory.max": "max"},
		700: {"proc/self/cgroup": "4:memory:/docker/abc", "sys/fs/cgroup/memory/memory.limit_in_bytes": "700"},
		0:   {"proc/self/cgroup": "4:memory:/", "sys/fs/cgroup/memory/memory.limit_in_bytes": "9223372036854771712"},
	} {
		root := fstest.MapFS{}
		for name, text := range files {
			root[name] = &fstest.MapFile{Data: []byte(text + "\n")}
		}
		if got := FindMachine(root).memoryLimit(); got != want {
			t.Errorf("got %d, want %d", got, want)
		}
	}
}

func TestBudgetsFollowTheLimit(t *testing.T) {
	defer debug.SetMemoryLimit(debug.SetMemoryLimit(64 << 20))
	if large, small := MemoryBudget(128<<20, 8), MemoryBudget(2<<20, 8); large != 8<<20 || small != 2<<20 {
		t.Errorf("the budgets are %d and %d", large, small)
	}
}
