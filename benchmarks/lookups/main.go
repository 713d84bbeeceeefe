// Command lookups compares Weir's Go API with go-i18n's: single lookups, and loading a large catalog.
package main

import (
	"flag"
	"fmt"
	"log"
	"runtime"
	"testing/fstest"
	"time"

	"github.com/weir/weir/benchmarks/internal/bigsite"
	"github.com/weir/weir/benchmarks/internal/sample"
)

var (
	messages = flag.Int("messages", 10_000, "messages in each of the 50 locales")
	runs     = flag.Int("runs", 5, "interleaved runs to take the median of")
)

// lookups are a plain, an interpolated and a plural message, looked up in German.
type lookups [3]func() string

func main() {
	flag.Parse()
	if *messages < 30 || *runs < 1 {
		log.Fatal("-messages must be at least 30, and -runs at least 1")
	}
	ours, theirs := bigsite.Catalogs(*messages, bigsite.ICU), bigsite.Catalogs(*messages, goI18nDialect)
	fmt.Printf("%d locales × %d messages; medians of %d runs on %d cores.\n\n", len(bigsite.Locales), *messages, *runs, runtime.GOMAXPROCS(0))
	fmt.Println("| Work | Weir | go-i18n | go-i18n ÷ Weir |\n|---|--:|--:|--:|")
	compareLookups(loadWeir(ours), loadGoI18n(theirs))
	compareLoading(ours, theirs)
}

func compareLookups(weir, peer lookups) {
	for i, name := range []string{"Plain", "Interpolated", "Plural"} {
		if a, b := weir[i](), peer[i](); a != b {
			log.Fatalf("the two differ: %q and %q", a, b)
		}
		var ours, theirs []float64
		for range *runs {
			ours, theirs = append(ours, nanoseconds(weir[i])), append(theirs, nanoseconds(peer[i]))
		}
		row(name+" lookup, ns", ours, theirs)
	}
}

func nanoseconds(lookup func() string) float64 {
	calls, start := 0, time.Now()
	for ; time.Since(start) < 200*time.Millisecond; calls += 1000 {
		for range 1000 {
			lookup()
		}
	}
	return float64(time.Since(start)) / float64(calls)
}

func compareLoading(ours, theirs fstest.MapFS) {
	tenth := bigsite.Catalogs(*messages/10, bigsite.ICU)
	var weir, peer, small cost
	for range *runs {
		weir.measure(loadWeir, ours)
		peer.measure(loadGoI18n, theirs)
		small.measure(loadWeir, tenth)
	}
	row("Load until serving, ms", weir.milliseconds, peer.milliseconds)
	row("Memory kept, MB", weir.megabytes, peer.megabytes)
	fmt.Printf("\nWeir loads a tenth of the messages in %.1f ms: ten times as many cost %.1f times the time.\n",
		sample.Median(small.milliseconds), sample.Median(weir.milliseconds)/sample.Median(small.milliseconds))
}

type cost struct{ milliseconds, megabytes []float64 }

func (c *cost) measure(load func(fstest.MapFS) lookups, files fstest.MapFS) {
	before, start := liveMegabytes(), time.Now()
	loaded := load(files)
	for _, lookup := range loaded {
		lookup()
	}
	c.milliseconds = append(c.milliseconds, time.Since(start).Seconds()*1e3)
	c.megabytes = append(c.megabytes, liveMegabytes()-before)
	runtime.KeepAlive(loaded)
	runtime.KeepAlive(files)
}

func liveMegabytes() float64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return float64(stats.HeapAlloc) / 1e6
}

func row(name string, ours, theirs []float64) {
	fmt.Printf("| %s | %.0f | %.0f | %.1f |\n", name, sample.Median(ours), sample.Median(theirs), sample.Median(theirs)/sample.Median(ours))
}
