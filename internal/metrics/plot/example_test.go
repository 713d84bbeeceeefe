package plot_test

import (
	"fmt"
	"strings"

	"github.com/weir/weir/internal/metrics/plot"
)

func Example() {
	chart := plot.Chart{
		Title:  "Latency",
		X:      plot.Axis{Label: "Pages a second", Log: true},
		Series: []plot.Series{{Name: "p95", Points: []plot.Point{{X: 10, Y: 4}, {X: 100, Y: 9}}}},
	}
	fmt.Println(strings.Count(chart.SVG(), "<circle"), "dots")
	// Output: 2 dots
}
