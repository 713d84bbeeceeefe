// Command outage replays the outage that led to Weir: a site that asks Redis for every string, beside Weir under the same traffic.
//
//	go run ./outage [-plot outage.svg]
package main

import (
	"flag"
	"fmt"
	"net/http"
	"os"
	"testing"
	"time"

	vegeta "github.com/tsenart/vegeta/v12/lib"

	"github.com/weir/weir/benchmarks/internal/rig"
	"github.com/weir/weir/benchmarks/internal/sample"
	"github.com/weir/weir/internal/metrics/plot"
	"github.com/weir/weir/internal/testenv"
)

const (
	outageWorkers = 5
	outageDelay   = time.Millisecond
	outageTimeout = 2 * time.Second
)

var (
	span     = flag.Duration("time", 5*time.Second, "length of the traffic at each rate")
	plotFile = flag.String("plot", "", "write the plot to this SVG file")
)

func main() { rig.Main(rig.Table{Name: "outage", Print: outage}) }

// outage offers both designs the same open-loop traffic, with Redis as far away as in another rack.
func outage(t testing.TB) {
	link := testenv.NewLink(t, testenv.Redis(t).Addr)
	link.Delay(outageDelay)
	rig.Heading(fmt.Sprintf("The outage replayed: Redis %v away, %d workers, %v of traffic at each rate, visitors who give up after %v.",
		outageDelay, outageWorkers, *span, outageTimeout),
		"Offered, pages/s", "Per string: served", "Per string: p95, ms", "Weir: served", "Weir: p95, ms")
	series := []plot.Series{{Name: "Two commands per string"}, {Name: "Weir"}}
	for _, rate := range []int{5, 10, 20, 50, 200, 1000} {
		fmt.Printf("| %d |", rate)
		for i := range series {
			testenv.Scoped(func(t testing.TB) {
				// A new process each time, so that no rate inherits a backlog.
				s := rig.Start(t, rig.Setup{PerString: i == 0, Redis: "redis://" + link.Addr, DataDir: t.TempDir(), Workers: outageWorkers})
				served, p95 := offer(s, rate)
				series[i].Points = append(series[i].Points, plot.Point{X: float64(rate), Y: served})
				fmt.Printf(" %.1f%% | %s |", served, p95)
			})
		}
		fmt.Println()
	}
	if *plotFile != "" {
		chart := plot.Chart{
			Title: "The outage, replayed", Series: series,
			X: plot.Axis{Label: "Offered, pages a second", Log: true}, Y: plot.Axis{Label: fmt.Sprintf("Served within %v, %%", outageTimeout)},
		}
		rig.Check(os.WriteFile(*plotFile, []byte(chart.SVG()), 0o644))
	}
}

// offer returns the percentage of requests that got their page, and the p95 of them all.
func offer(s *rig.Server, rate int) (served float64, p95 string) {
	attacker := vegeta.NewAttacker(vegeta.Timeout(outageTimeout), vegeta.MaxBody(0), vegeta.Proxy(nil))
	target := vegeta.NewStaticTargeter(vegeta.Target{Method: http.MethodGet, URL: s.Origin + rig.ReferencePath})
	var times []time.Duration
	for result := range attacker.Attack(target, vegeta.Rate{Freq: rate, Per: time.Second}, *span, "") {
		if result.Code == http.StatusOK {
			served++
		} else {
			result.Latency = outageTimeout
		}
		times = append(times, result.Latency)
	}
	if p95 = fmt.Sprintf("%.1f", sample.Percentile(times, 95)); sample.Percentile(times, 95) >= outageTimeout.Seconds()*1e3 {
		p95 = "never"
	}
	return 100 * served / float64(len(times)), p95
}
