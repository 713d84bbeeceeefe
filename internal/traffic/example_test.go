package traffic_test

import (
	"fmt"
	"time"

	"github.com/weir/weir/internal/traffic"
)

func Example() {
	var counters traffic.Counters
	counters.Latency.Observe(time.Millisecond)
	counters.Refused.Add(2)

	stats := counters.Snapshot("/pricing")
	fmt.Println(stats.Route, stats.Pages, stats.Refused)
	// Output: /pricing 1 2
}
