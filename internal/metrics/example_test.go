package metrics_test

import (
	"fmt"
	"time"

	"github.com/weir/weir/internal/metrics"
)

func Example() {
	var h metrics.Histogram
	h.Observe(time.Second)
	before := h.Snapshot()
	h.Observe(2 * time.Millisecond)
	h.Observe(4 * time.Millisecond)

	lately := h.Snapshot().Since(before)
	fmt.Println(lately.Count, lately.Mean())
	// Output: 2 3ms
}
