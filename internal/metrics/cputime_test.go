package metrics

import (
	"testing"
	"time"
)

func TestCPUTimeGrowsWithWork(t *testing.T) {
	before, began := CPUTime(), time.Now()
	for CPUTime()-before < 10*time.Millisecond {
		if time.Since(began) > time.Minute {
			t.Fatal("a minute of spinning used no processor time")
		}
	}
}
