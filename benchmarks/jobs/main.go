//go:build unix

// Command jobs measures webhook acknowledgements, job throughput beside bare River, an idle
// server's CPU, and page latency while Redis or the database fails. It prints Markdown tables.
//
//	go run ./jobs [-only acks,throughput,idle,faults] [-time 3s]
package main

import (
	"flag"
	"fmt"
	"log"
	"strings"
	"testing"
	"time"

	"github.com/weir/weir/benchmarks/internal/rig"
	"github.com/weir/weir/internal/testenv"
	"github.com/weir/weir/internal/testenv/fleet"
)

var (
	only   = flag.String("only", "acks,throughput,idle,faults", "the tables to print")
	span   = flag.Duration("time", 3*time.Second, "length of each load; the idle servers are watched three times as long")
	count  = flag.Int("jobs", 2000, "jobs in each throughput run")
	rounds = flag.Int("rounds", 3, "throughput runs of each contender")
	filter = flag.String("fault", "", "measure only the faults whose names contain this")
	binary = flag.String("weir", "", "a weir binary to use instead of building one")
)

// An engine makes an empty database, and returns its URL: none for SQLite.
type engine struct {
	name   string
	create func(testing.TB) string
}

func main() {
	flag.Parse()
	log.SetFlags(0)
	testenv.Scoped(func(t testing.TB) {
		weir := fleet.Binary(*binary)
		if weir == "" {
			weir = rig.Must(fleet.Build(t.TempDir()))
		}
		engines := []engine{
			{"SQLite", func(testing.TB) string { return "" }},
			{"PostgreSQL", testenv.PostgresServer(t).Database},
		}
		tables := map[string]func(){
			"acks":       func() { acknowledgements(weir, engines) },
			"throughput": func() { throughput(engines) },
			"idle":       func() { idle(weir, engines) },
			"faults":     func() { faults(weir) },
		}
		for name := range strings.SplitSeq(*only, ",") {
			if tables[name] == nil {
				t.Fatalf("-only: there is no table %q", name)
			}
			tables[name]()
		}
	})
}

func ms(d time.Duration) string { return fmt.Sprintf("%.1f ms", d.Seconds()*1000) }
