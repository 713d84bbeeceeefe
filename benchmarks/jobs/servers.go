//go:build unix

package main

import (
	"fmt"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/weir/weir/benchmarks/internal/rig"
	"github.com/weir/weir/internal/testenv"
	"github.com/weir/weir/internal/testenv/fleet"
)

const rate = 500

func during(d time.Duration, stop func() fleet.Outcome) fleet.Outcome {
	time.Sleep(d)
	return stop()
}

func acknowledgements(weir fleet.Binary, engines []engine) {
	rig.Heading(fmt.Sprintf("Signed deliveries to /hooks/messages at %d a second, each synced to disk before its answer, while the workers apply them.", rate),
		"Database", "Deliveries", "Failed", "p50", "p99")
	for _, e := range engines {
		testenv.Scoped(func(t testing.TB) {
			s := weir.Serve(t, "--database", e.create(t))
			got := during(*span, fleet.Load(rate, func(n int) error {
				return s.Deliver(fmt.Sprint(n), fleet.Key(n%fleet.Keys), fmt.Sprint("text ", n))
			}))
			fmt.Printf("| %s | %d | %d | %s | %s |\n", e.name, len(got.Latencies), len(got.Failures), ms(got.Quantile(0.5)), ms(got.Quantile(0.99)))
		})
	}
}

func idle(weir fleet.Binary, engines []engine) {
	rig.Heading("An idle server with Redis connected and the job workers on.", "Database", "Share of one core")
	testenv.Scoped(func(t testing.TB) {
		servers, before := make([]*fleet.Server, len(engines)), make([]float64, len(engines))
		for i, e := range engines {
			servers[i] = weir.Serve(t, "--database", e.create(t), "--redis", testenv.Redis(t).URL)
			rig.Must(servers[i].Page("de"))
		}
		time.Sleep(time.Second)
		for i, s := range servers {
			before[i] = s.Stats().Traffic.CPUSeconds
		}
		start := time.Now()
		time.Sleep(3 * *span)
		for i, s := range servers {
			fmt.Printf("| %s | %.2f%% |\n", engines[i].name, 100*(s.Stats().Traffic.CPUSeconds-before[i])/time.Since(start).Seconds())
		}
	})
}

func faults(weir fleet.Binary) {
	rig.Heading(fmt.Sprintf("Pages from two servers at %d a second, with an edit attempted in each phase. "+
		"Translations expire every second instead of every minute, so that each fault spans several expiries.", rate),
		"Fault", "Pages failed", "p99 before", "p99 during", "Ratio")
	for _, fault := range fleet.Faults {
		if strings.Contains(fault.Name, *filter) {
			testenv.Scoped(func(t testing.TB) {
				normal, broken := measureFault(t, weir, fault.Setup(t))
				before, after := normal.Quantile(0.99), broken.Quantile(0.99)
				fmt.Printf("| %s | %d of %d | %s | %s | %.2f |\n", fault.Name, len(broken.Failures), len(broken.Latencies), ms(before), ms(after), float64(after)/float64(before))
			})
		}
	}
}

func measureFault(t testing.TB, weir fleet.Binary, setup fleet.Rig) (normal, broken fleet.Outcome) {
	var editors sync.WaitGroup
	t.Cleanup(editors.Wait) // after the servers have ended, and with them an edit that hangs
	flags := append(setup.Flags(), "--cache-lifetime", "1s")
	a, b := weir.Serve(t, flags...), weir.Serve(t, flags...)
	phase := func(d time.Duration, begin func()) fleet.Outcome {
		stop := fleet.Browse(rate, a, b)
		begin()
		editors.Go(func() { _ = a.Edit(fleet.Key(0), time.Now().String()) }) // fails without the database
		return during(d, stop)
	}
	phase(300*time.Millisecond, func() {}) // warms up
	return phase(*span, func() {}), phase(*span, setup.Break)
}
