package main

import (
	"fmt"
	"net/http"
	"testing"
	"time"

	"github.com/weir/weir/benchmarks/internal/bigsite"
	"github.com/weir/weir/benchmarks/internal/rig"
	"github.com/weir/weir/internal/testenv"
)

const (
	cacheMB = 128
	samples = 5
)

func mib(bytes uint64) float64 { return float64(bytes) / (1 << 20) }

func item(i int) string { return fmt.Sprint("/de/item/", i) }

// distinctURLs has a control with next to no cache, since under load the collector also takes
// headroom for the site's own heap.
func distinctURLs(t testing.TB) {
	start := func(mb int) *rig.Server {
		s := rig.Start(t, rig.Setup{Big: true, Redis: testenv.Redis(t).URL, DataDir: t.TempDir(), CacheMB: mb})
		rig.Must(s.Get(item(-1)))
		return s
	}
	s, control := start(cacheMB), start(1)
	rig.Heading(fmt.Sprintf("Distinct URLs of a cached page, with page-cache-mb at %d, and at 1 in the control.", cacheMB),
		"URLs", "Live heap, MiB", "Held from the system, MiB", "Held by the control, MiB", "Growth ÷ the bound", "Excess over the control ÷ the bound")
	first, step := s.Memory(), *urls/samples
	for n := 0; ; n++ {
		now, without := s.Memory(), control.Memory()
		fmt.Printf("| %d | %.0f | %.0f | %.0f | %.2f | %.2f |\n", n*step, mib(now.Heap), mib(now.Held), mib(without.Held),
			(mib(now.Held)-mib(first.Held))/cacheMB, (mib(now.Held)-mib(without.Held))/cacheMB)
		if n == samples {
			return
		}
		for _, server := range []*rig.Server{s, control} {
			rig.Must(visit(server, func(i int) string { return item(n*step + i) }, func(i int) bool { return i < step }))
		}
	}
}

// soak mixes rendered and cached pages with edits and purges. The first row comes after as long a run as the others.
func soak(t testing.TB) {
	a, b := rig.Pair(t, true)
	path := func(i int) string {
		if i%2 == 0 {
			return item(i / 2 % 1000)
		}
		return rig.BigPath(i / 2)
	}
	rig.Heading("Server B under steady load while A takes ten edits and a purge a second: "+rig.BigName+".",
		"After", "Pages", "Edits", "Live heap, MiB", "÷ the first row", "Held from the system, MiB", "Goroutines")
	var first rig.Status
	served, edits, start := 0, 0, time.Now()
	for n := range samples {
		served += keepBusy(b, *length/samples, path, func() {
			for range 10 {
				a.Edit(bigsite.Locales[edits%len(bigsite.Locales)], bigsite.Key(edits%7*20), fmt.Sprintf("Edit number %d.", edits))
				edits++
			}
			a.Call(http.MethodPost, "/api/purge", fmt.Sprintf(`{"paths":[%q]}`, item(edits)))
		})
		now := b.Memory()
		if n == 0 {
			first = now
		}
		fmt.Printf("| %v | %d | %d | %.0f | %.2f | %.0f | %d |\n", time.Since(start).Round(time.Second), served, edits,
			mib(now.Heap), mib(now.Heap)/mib(first.Heap), mib(now.Held), now.Goroutines)
	}
}
