package cputime

import (
	"testing"
	"time"
)

func TestUsedGrowsWithWork(t *testing.T) {
	before, began := Used(), time.Now()
	for Used()-before < 10*time.Millisecond {
		if time.Since(began) > time.Minute {
			t.Fatal("a minute of spinning used no processor time")
		}
	}
}
