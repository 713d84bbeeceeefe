package main

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// By default the heap doubles between garbage collections, however large it is. The command lets it grow by headroom
// instead, within two bounds. A large site's heap is mostly catalogs and cached pages, which stay, so doubling wastes
// memory (make bench-memory). A small site's would be collected so often that it costs CPU (make bench-https).
const (
	headroom     = 32 << 20
	leastPercent = 20
	mostPercent  = 400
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

func gcPercent(live uint64) int {
	return int(min(max(100*headroom/max(live, 1), leastPercent), mostPercent))
}
