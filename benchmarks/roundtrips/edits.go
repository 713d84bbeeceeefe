package main

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/weir/weir/benchmarks/internal/bigsite"
	"github.com/weir/weir/benchmarks/internal/rig"
	"github.com/weir/weir/benchmarks/internal/sample"
	"github.com/weir/weir/internal/testenv"
)

const editTarget = 5 * time.Millisecond

func editLatency(testing.TB) {
	rig.Heading(fmt.Sprintf("From sending an edit to server A until server B's page shows it; %d edits of a message in the layout.", *edits),
		"Site", "On A's next request", "p50, ms", "p99, ms", "p99 ÷ 5 ms")
	testenv.Scoped(func(t testing.TB) {
		a, b := rig.Pair(t, false)
		timeEdits("The demo", a, b, "site.banner", func() string { return rig.ReferencePath })
	})
	testenv.Scoped(func(t testing.TB) {
		a, b := rig.Pair(t, true)
		random := rand.New(rand.NewPCG(1, 2))
		timeEdits(rig.BigName, a, b, bigsite.Key(0), func() string { return rig.BigPath(random.IntN(1 << 20)) })
	})
}

func timeEdits(name string, a, b *rig.Server, key string, nextPage func() string) {
	var times []time.Duration
	atOnce := 0
	for i := range *edits {
		path, text := nextPage(), fmt.Sprintf("Edit number %d.", i)
		rig.Must(b.Get(path))
		sent := time.Now()
		a.Edit(strings.Split(path, "/")[1], key, text)
		// A goes first, which counts against B, so that its request really is the very next.
		if strings.Contains(rig.Must(a.Get(path)), text) {
			atOnce++
		}
		for !strings.Contains(rig.Must(b.Get(path)), text) {
			if time.Since(sent) > time.Minute {
				panic("an edit never reached the other server")
			}
		}
		times = append(times, time.Since(sent))
	}
	p99 := sample.Percentile(times, 99)
	fmt.Printf("| %s | %d of %d | %.2f | %.2f | %.2f |\n", name, atOnce, *edits, sample.Percentile(times, 50), p99, p99/(editTarget.Seconds()*1e3))
}
