// Capacity checks "weir capacity" against servers whose capacity is known: so many slots, each held so long a page.
// It fails if a result is off by more than 15% or takes a minute.
package main

import (
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"log"
	"math"
	"net"
	"os"
	"os/exec"
	"strings"
	"time"

	"github.com/gofiber/fiber/v2"

	"github.com/weir/weir/internal/testenv/fleet"
	"github.com/weir/weir/render"
)

const (
	tolerance = 0.15
	timeLimit = time.Minute
)

var (
	slots    = flag.Int("slots", 10, "pages served at once")
	pageTime = flag.Duration("page", 20*time.Millisecond, "how long a page holds its slot")
	only     = flag.String("only", "", "measure only the servers whose names contain this")
	verbose  = flag.Bool("v", false, "print each trial")
)

func main() {
	flag.Parse()
	if err := run(); err != nil {
		log.Fatal(err)
	}
}

func run() error {
	dir, err := os.MkdirTemp("", "weir-capacity-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	weir, err := fleet.Build(dir)
	if err != nil {
		return err
	}
	limiter, err := render.NewLimiter(render.LimiterConfig{Slots: *slots})
	if err != nil {
		return err
	}
	defer limiter.Close()
	servers := []struct {
		name string
		gate fiber.Handler
	}{{"Weir's limiter, which refuses", limiter.Middleware()}, {"A semaphore, which queues without end", semaphore(*slots)}}

	known := float64(*slots) / pageTime.Seconds()
	fmt.Printf("| %d slots × %v behind | Known, pages/s | Found | Ratio | Took |\n|---|--:|--:|--:|--:|\n", *slots, *pageTime)
	var misses error
	for _, server := range servers {
		if !strings.Contains(server.name, *only) {
			continue
		}
		result, err := measure(weir, server.gate)
		if err != nil {
			return err
		}
		ratio := float64(result.MaxSafeRate) / known
		fmt.Printf("| %s | %.0f | %d | %.2f | %.0f s |\n", server.name, known, result.MaxSafeRate, ratio, result.Seconds)
		if math.Abs(ratio-1) > tolerance || result.Seconds >= timeLimit.Seconds() {
			misses = errors.Join(misses, fmt.Errorf("%s: not found within %g%% in %v", server.name, 100*tolerance, timeLimit))
		}
	}
	return misses
}

func semaphore(size int) fiber.Handler {
	held := make(chan struct{}, size)
	return func(c *fiber.Ctx) error {
		held <- struct{}{}
		defer func() { <-held }()
		return c.Next()
	}
}

// result is the part of the command's JSON that is checked.
type result struct {
	MaxSafeRate int     `json:"max_safe_rate"`
	Seconds     float64 `json:"seconds"`
}

func measure(weir fleet.Binary, gate fiber.Handler) (*result, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	server := fiber.New(fiber.Config{DisableStartupMessage: true})
	server.Get("/", gate, func(c *fiber.Ctx) error {
		time.Sleep(*pageTime)
		return c.SendString("page")
	})
	go func() { _ = server.Listener(listener) }() // if it fails, so does the measurement

	command := exec.Command(string(weir), "capacity", "--json", "http://"+listener.Addr().String())
	if *verbose {
		command.Stderr = os.Stderr
	}
	var found result
	printed, err := command.Output()
	if err == nil {
		err = json.Unmarshal(printed, &found)
	}
	return &found, errors.Join(err, server.Shutdown())
}
