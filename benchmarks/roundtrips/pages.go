package main

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"strconv"
	"sync"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"
	"golang.org/x/sync/errgroup"

	"github.com/weir/weir/benchmarks/internal/rig"
	"github.com/weir/weir/benchmarks/internal/sample"
	"github.com/weir/weir/internal/testenv"
)

const (
	crowd         = 100
	shortLifetime = 500 * time.Millisecond
)

// A count adds up the windows in which one case's pages were served.
type count struct {
	redis                                 *redis.Client
	windows, refused                      int
	times                                 []time.Duration
	commands, roundTrips, executed, loads uint64
}

func pages(t testing.TB) {
	url := testenv.Redis(t).URL
	observer := redis.NewClient(rig.Must(redis.ParseURL(url)))
	defer observer.Close()

	rig.Heading("The reference page in German, over HTTP, with Redis on loopback.",
		"Case", "Pages", "Refused", "Commands per page", "Round trips per page", "Executed by Redis", "Table loads each time", "p50, ms", "p95, ms", "Baseline p50 ÷ p50")
	var baseline float64
	for _, c := range []struct {
		name string
		run  func(testing.TB, *count, rig.Setup)
	}{
		{"A lookup and its expiry refresh per string", func(t testing.TB, c *count, s rig.Setup) { s.PerString = true; c.steady(rig.Start(t, s), 10**rounds) }},
		{"Weir cold", cold},
		{"Weir warm", func(t testing.TB, c *count, s rig.Setup) { c.steady(rig.Start(t, s), 200**rounds) }},
		{fmt.Sprintf("Weir across an expiry, %d clients at once", crowd), expiry},
		{"Weir after an invalidation", invalidation},
	} {
		n := &count{redis: observer}
		testenv.Scoped(func(t testing.TB) { c.run(t, n, rig.Setup{Redis: url, DataDir: t.TempDir()}) })
		p50, served := sample.Percentile(n.times, 50), float64(len(n.times))
		if baseline == 0 {
			baseline = p50
		}
		fmt.Printf("| %s | %.0f | %d | %.4g | %.4g | %.4g | %.3g | %.2f | %.2f | %.1f |\n", c.name, served, n.refused,
			float64(n.commands)/served, float64(n.roundTrips)/served, float64(n.executed)/served,
			float64(n.loads)/float64(n.windows), p50, sample.Percentile(n.times, 95), baseline/p50)
	}
	fmt.Printf("\nThe page needs two tables, German and its fallback; a starting server loads the latter itself. \"Executed by Redis\" is the "+
		"server's own count per page: it includes the commands inside scripts, and leaves out the subscription's pings. For the expiry, "+
		"the lifetime is cut to %v. The last row includes the invalidation's own commands.\n", shortLifetime)
}

func (c *count) steady(s *rig.Server, pages int) {
	rig.Must(s.Timed())
	c.window(s, func() {
		for range pages {
			c.times = append(c.times, rig.Must(s.Timed()))
		}
	})
}

// cold measures the first page of a new process, with nothing in Redis.
func cold(_ testing.TB, c *count, config rig.Setup) {
	for range *rounds {
		testenv.Scoped(func(t testing.TB) {
			rig.Check(c.redis.FlushAll(context.Background()).Err())
			s := rig.Start(t, config)
			c.window(s, func() { c.times = append(c.times, rig.Must(s.Timed())) })
		})
	}
}

func expiry(t testing.TB, c *count, config rig.Setup) {
	config.Lifetime = shortLifetime
	s := rig.Start(t, config)
	new(count).burst(s) // opens the connections
	for range *rounds {
		time.Sleep(shortLifetime + shortLifetime/10)
		c.window(s, func() { c.burst(s) })
	}
}

func (c *count) burst(s *rig.Server) {
	var mu sync.Mutex
	var clients errgroup.Group
	for range crowd {
		clients.Go(func() error {
			took, err := s.Timed()
			mu.Lock()
			defer mu.Unlock()
			if errors.Is(err, rig.ErrRefused) {
				c.refused++
				return nil
			}
			c.times = append(c.times, took)
			return err
		})
	}
	rig.Check(clients.Wait())
}

func invalidation(t testing.TB, c *count, config rig.Setup) {
	s := rig.Start(t, config)
	rig.Must(s.Timed())
	for range *rounds {
		c.window(s, func() {
			s.Call(http.MethodPost, "/api/invalidate", "{}")
			c.times = append(c.times, rig.Must(s.Timed()))
		})
	}
}

// window counts all that the server sends to Redis during work, whether for a page or in the background.
func (c *count) window(s *rig.Server, work func()) {
	before, executed := s.Status(), c.executedSoFar()
	work()
	after := s.Status()
	c.windows++
	c.executed += c.executedSoFar() - executed
	c.commands += after.Commands - before.Commands
	c.roundTrips += after.RoundTrips - before.RoundTrips
	c.loads += after.Loads - before.Loads
}

var commandStat = regexp.MustCompile(`cmdstat_(\S+):calls=(\d+)`)

func (c *count) executedSoFar() (total uint64) {
	for _, stat := range commandStat.FindAllStringSubmatch(rig.Must(c.redis.Info(context.Background(), "commandstats").Result()), -1) {
		if stat[1] != "info" && stat[1] != "ping" {
			total += rig.Must(strconv.ParseUint(stat[2], 10, 64))
		}
	}
	return total
}
