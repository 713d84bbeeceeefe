package main

import (
	"fmt"
	"math"
	"net"
	"os/exec"
	"time"

	"github.com/weir/weir/benchmarks/internal/load"
	"github.com/weir/weir/benchmarks/internal/proc"
)

const fleetRate = 500

// fleet offers each of three processes the whole of a rate that they share.
func fleet() {
	program, err := exec.LookPath("redis-server")
	if err != nil {
		fmt.Println("\nThe shared rate was not measured: redis-server is not installed.")
		return
	}
	redisAddr := must(proc.FreeAddr())
	host, port, _ := net.SplitHostPort(redisAddr)
	redis := must(proc.Start(exec.Command(program, "--bind", host, "--port", port, "--save", ""), redisAddr))
	defer redis.Stop()

	var servers []server
	for range 3 {
		s := start("fleet", pages[0], "-redis", redisAddr)
		defer s.stop()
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
	table("Three processes that share a rate through Redis", "Limit", "Offered", "Passed", "Target")
	row(fmt.Sprint(fleetRate, "/s"), fmt.Sprint(3*fleetRate, "/s"), fmt.Sprintf("%.1f/s", passed),
		verdict("within 2%", math.Abs(passed/fleetRate-1) <= 0.02))
}
