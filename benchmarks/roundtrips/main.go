// Command roundtrips measures what translations cost a page in trips to a real Redis, and how
// fast an edit reaches another server. It prints Markdown tables.
//
//	go run ./roundtrips [-only pages,edits]
package main

import (
	"flag"

	"github.com/weir/weir/benchmarks/internal/rig"
)

var (
	rounds = flag.Int("rounds", 20, "cold starts, expiries and invalidations to measure")
	edits  = flag.Int("edits", 200, "edits to time on each site")
)

func main() {
	rig.Main(rig.Table{Name: "pages", Print: pages}, rig.Table{Name: "edits", Print: editLatency})
}
