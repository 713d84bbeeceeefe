package main

import (
	"fmt"
	"math"
	"testing"
	"time"

	"github.com/weir/weir/benchmarks/internal/load"
	"github.com/weir/weir/benchmarks/internal/rig"
	"github.com/weir/weir/internal/testenv"
)

const fleetRate = 500

// fleet offers each of three processes the whole of a rate that they share.
func fleet(t testing.TB) {
	redis := testenv.Redis(t)
	var servers []server
	for range 3 {
		s := start(t, "fleet", pages[0], "-redis", redis.URL)
		defer s.Stop()
		servers = append(servers, s)
	}
	var results []<-chan load.Result
	for i, s := range servers {
		results = append(results, s.background(load.Config{Rate: fleetRate, Warm: 500 * time.Millisecond, Duration: 2 * *duration, Seed: uint64(i)}))
	}
	passed := 0.0
	for _, result := range results {
		passed += (<-result).Rate()
	}
	rig.Heading("Three processes that share a rate through Redis", "Limit", "Offered", "Passed", "Target")
	row(fmt.Sprint(fleetRate, "/s"), fmt.Sprint(3*fleetRate, "/s"), fmt.Sprintf("%.1f/s", passed),
		verdict("within 2%", math.Abs(passed/fleetRate-1) <= 0.02))
}
