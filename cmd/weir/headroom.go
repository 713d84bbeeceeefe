package main

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// By default the heap doubles between garbage collections. A large site's is mostly catalogs and cached pages, which stay,
// so it grows by headroom instead, or by leastPercent if that is more. Less would cost CPU; make bench-memory shows the gain.
const (
	headroom     = 32 << 20
	leastPercent = 20
)

// limitHeadroom sets the collector's pace from the live heap, after each collection. GOGC overrides it.
func limitHeadroom() {
	if os.Getenv("GOGC") != "" {
		return
	}
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	var adjust func(current int)
	adjust = func(current int) {
		metrics.Read(live)
		percent := gcPercent(live[0].Value.Uint64())
		if percent != current {
			debug.SetGCPercent(percent) // it stops the world
		}
		runtime.AddCleanup(new(*byte), adjust, percent)
	}
	adjust(100)
}

func gcPercent(live uint64) int { return int(max(100*headroom/max(live, headroom), leastPercent)) }
