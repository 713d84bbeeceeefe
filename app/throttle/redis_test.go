//go:build unix

package throttle

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"math"
	"os"
	"os/exec"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/weir/weir/internal/testenv"
)

const (
	fleetCap   = 4
	sharedRate = 200
)

// fleetSite is one server of a fleet. Its Redis client has go-redis's defaults.
func fleetSite(t testing.TB, addr string, timeout time.Duration, rules ...Rule) (site, *redis.Client) {
	client := redis.NewClient(&redis.Options{Addr: addr})
	t.Cleanup(func() { client.Close() })
	return newSite(t, Config{
		RateLimits: rules, FleetCaps: map[string]int{"default": fleetCap}, LeaseLifetime: 2 * time.Second,
		Redis: client, RedisTimeout: timeout,
	}), client
}

func TestSharedBucketAndLocalTakeover(t *testing.T) {
	server := testenv.Redis(t)
	rule := Rule{Per: "header:X-API-Key", Rate: "6/h", Shared: true}
	a, client := fleetSite(t, server.Addr, time.Second, rule)
	b, _ := fleetSite(t, server.Addr, time.Second, rule)
	passes := func(s site, n int, key string) int { return s.passes(n, visitor, "/", "X-API-Key", key) }

	want(t, "on A", passes(a, 4, "secret"), 4)
	want(t, "then on B", passes(b, 4, "secret"), 2)
	want(t, "before the outage", passes(a, 2, "other"), 2)
	keys := client.Keys(t.Context(), "weir:rate:*").Val()
	if len(keys) != 2 || strings.Contains(fmt.Sprint(keys), "secret") || client.TTL(t.Context(), keys[0]).Val() <= 0 {
		t.Errorf("Redis holds %v", keys)
	}

	server.Signal(syscall.SIGSTOP)
	want(t, "with Redis frozen", passes(a, 100, "other"), 4)
	if a.Stats().RedisFailures == 0 {
		t.Error("no failure was counted")
	}
	server.Kill()
	server.Start()
	attempt := 0
	testenv.Eventually(t, "limits are shared again", func() bool {
		attempt++
		return passes(a, 6, fmt.Sprint(attempt))+passes(b, 6, fmt.Sprint(attempt)) == 6
	})
}

func leaseAll(t *testing.T, s site) (releases []func()) {
	for len(releases) <= fleetCap {
		release, ok := s.fleets["default"].Lease(t.Context())
		if !ok {
			break
		}
		releases = append(releases, release)
	}
	return releases
}

func TestWithoutRedisEachServerTakesItsShare(t *testing.T) {
	server := testenv.Redis(t)
	a, _ := fleetSite(t, server.Addr, time.Second)
	b, _ := fleetSite(t, server.Addr, time.Second)
	for _, s := range []site{a, b, a} {
		s.fleets["default"].renew()
	}
	server.Kill()
	want(t, "leases of A", len(leaseAll(t, a)), fleetCap/2)
	want(t, "leases of B", len(leaseAll(t, b)), fleetCap/2)

	server.Start()
	_, client := fleetSite(t, server.Addr, time.Second)
	testenv.Eventually(t, "Redis learns of the leases", func() bool {
		return client.ZCard(t.Context(), a.fleets["default"].keys[0]).Val() == fleetCap
	})
}

// process is this test binary, running TestFleetMember.
type process struct {
	*exec.Cmd
	in  io.Writer
	out *bufio.Reader
}

func startMember(t *testing.T, addr string) process {
	cmd := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^TestFleetMember$")
	cmd.Env, cmd.Stderr = append(os.Environ(), "FLEET_MEMBER_REDIS="+addr), os.Stderr
	in, _ := cmd.StdinPipe()
	out, _ := cmd.StdoutPipe()
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = cmd.Wait() })
	return process{cmd, in, bufio.NewReader(out)}
}

// ask gives every process a task at once, and returns their answers.
func ask(t *testing.T, task string, processes ...process) []int {
	for _, p := range processes {
		fmt.Fprintln(p.in, task)
	}
	answers := make([]int, len(processes))
	for i, p := range processes {
		if _, err := fmt.Fscanln(p.out, &answers[i]); err != nil {
			t.Fatalf("%s: %v", task, err)
		}
	}
	return answers
}

func TestFleetMember(t *testing.T) {
	addr := os.Getenv("FLEET_MEMBER_REDIS")
	if addr == "" {
		t.Skip("runs only as a child of TestThreeProcesses")
	}
	// The deep bucket keeps the tokens of any moment in which a starved machine runs no member.
	s, client := fleetSite(t, addr, time.Minute, Rule{Rate: Rate(fmt.Sprint(sharedRate, "/s")), Burst: 2 * sharedRate, Shared: true})
	for tasks := bufio.NewScanner(os.Stdin); tasks.Scan(); {
		switch tasks.Text() {
		case "drain":
			fmt.Println(s.passes(2*sharedRate, visitor, "/"))
		case "request":
			passed := 0
			for begun := time.Now(); time.Since(begun) < 2*time.Second; time.Sleep(time.Millisecond) {
				passed += s.passes(2, visitor, "/")
			}
			fmt.Println(passed)
		case "work":
			fmt.Println(mostRunning(t, s, client))
		case "hold":
			fmt.Println(len(leaseAll(t, s)))
		}
	}
}

// mostRunning runs pages, and returns the most that any of them saw running in the whole fleet.
func mostRunning(t *testing.T, s site, client *redis.Client) (most int64) {
	limiter := newLane(t, s)
	var mu sync.Mutex
	var clients sync.WaitGroup
	for range 2 * fleetCap {
		clients.Go(func() {
			for range 10 {
				_ = limiter.Do(t.Context(), func(context.Context) error {
					running := client.Incr(t.Context(), "running").Val()
					time.Sleep(10 * time.Millisecond)
					mu.Lock()
					most = max(most, running)
					mu.Unlock()
					return client.Decr(t.Context(), "running").Err()
				})
			}
		})
	}
	clients.Wait()
	return most
}

func TestThreeProcesses(t *testing.T) {
	server := testenv.Redis(t)
	members := []process{startMember(t, server.Addr), startMember(t, server.Addr), startMember(t, server.Addr)}
	own, client := fleetSite(t, server.Addr, time.Minute)

	// The bucket's value is the time up to which the rate has been spent. It measures the run on
	// Redis's clock, and must keep ahead of that clock by no more than the bucket's depth.
	ask(t, "drain", members...)
	key := client.Keys(t.Context(), "weir:rate:*").Val()[0]
	spentUntil := func() float64 {
		micros, _ := client.Get(t.Context(), key).Float64()
		return micros / 1e6
	}
	before := spentUntil()
	passed := ask(t, "request", members...)
	after := spentUntil()
	rate := float64(passed[0]+passed[1]+passed[2]) / (after - before)
	ahead := after - float64(client.Time(t.Context()).Val().UnixMicro())/1e6
	if math.Abs(rate/sharedRate-1) > 0.02 || ahead > 2 || ahead < 1 {
		t.Errorf("%v passed, at %.1f a second, and the bucket is %.2f s ahead", passed, rate, ahead)
	}

	most := ask(t, "work", members...)
	want(t, "the most pages at once", max(most[0], most[1], most[2]), fleetCap)

	victim := members[0]
	held := 0
	testenv.Eventually(t, "one member holds every lease", func() bool {
		held += ask(t, "hold", victim)[0]
		return held == fleetCap
	})
	time.Sleep(2500 * time.Millisecond)
	want(t, "leases free while their holder lives past their lifetime", len(leaseAll(t, own)), 0)
	if err := victim.Process.Kill(); err != nil {
		t.Fatal(err)
	}
	held = 0
	testenv.Eventually(t, "the killed holder's leases return", func() bool {
		held += len(leaseAll(t, own))
		return held == fleetCap
	})
}
