// Https measures the reference page over TLS: from Weir alone, and from Weir behind nginx and behind Caddy, with
// the CPU time of both processes counted. It then measures connected visitors during a flood of handshakes.
package main

import (
	"flag"
	"fmt"
	"testing"
	"time"

	"github.com/weir/weir/benchmarks/internal/rig"
	"github.com/weir/weir/benchmarks/internal/sample"
)

const connections = 32

var (
	runs   = flag.Int("runs", 3, "runs of each stack, of which the median counts")
	length = flag.Duration("length", time.Second, "the length of a run")
	binary = flag.String("weir", "", "the weir command; built if not given")
)

func main() {
	rig.Main(rig.Table{Name: "pages", Print: printPages}, rig.Table{Name: "handshakes", Print: printHandshakes})
}

func printPages(t testing.TB) {
	stacks := startStacks(t, true)
	rig.Heading("Pages per CPU-second over TLS, with gzip", "Stack", "HTTP/1.1", "Weir alone ÷ this", "HTTP/2", "Weir alone ÷ this")
	samples := make([][2][]float64, len(stacks))
	for run := -1; run < *runs; run++ { // the first warms up
		for i, s := range stacks {
			for version, protocol := range []string{"http/1.1", "h2"} {
				if run < 0 {
					s.visit(protocol, connections, *length/3)
					continue
				}
				before := s.cpuTime()
				pages := len(s.visit(protocol, connections, *length))
				samples[i][version] = append(samples[i][version], float64(pages)/(s.cpuTime()-before).Seconds())
			}
		}
	}
	for i, s := range stacks {
		fmt.Printf("| %s |", s.name)
		for version := range 2 {
			own := sample.Median(samples[i][version])
			fmt.Printf(" %.0f | %.2f |", own, sample.Median(samples[0][version])/own)
		}
		fmt.Println()
	}
}

func printHandshakes(t testing.TB) {
	s := startStacks(t, false)[0]
	rig.Heading("Connected visitors on one core, over HTTP/1.1", "Meanwhile", "Pages/s", "p99, ms", "Handshakes answered/s")
	for _, flooders := range []int{0, 500} {
		clients := s.connect("http/1.1", 8)
		stop := s.floodWithHellos(flooders)
		d := 3 * *length
		times := run(clients, d)
		fmt.Printf("| %d clients repeat a hello | %.0f | %.1f | %.0f |\n", flooders,
			float64(len(times))/d.Seconds(), sample.Percentile(times, 99), float64(stop())/d.Seconds())
	}
}

func (s *stack) cpuTime() (total time.Duration) {
	for _, p := range s.processes {
		total += rig.Must(p.CPUTime())
	}
	return total
}
