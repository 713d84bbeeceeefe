package cache

import (
	"fmt"
	"net"
	"strings"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/weir/weir/internal/testenv"
)

func port(addr string) string {
	_, port, _ := net.SplitHostPort(addr)
	return port
}

func TestTLS(t *testing.T) {
	t.Parallel()
	certFile, keyFile, _ := testenv.Certificate(t, t.TempDir())
	addr := testenv.FreeAddr(t)
	testenv.Redis(t, "--tls-port", port(addr), "--tls-cert-file", certFile, "--tls-key-file", keyFile, "--tls-auth-clients", "no")
	testenv.Listening(t, addr)

	sharesAndInvalidates(t, "rediss://"+addr+"?ca_file="+certFile)
	err := connect(t, RedisConfig{URL: "rediss://" + addr}).Client().Ping(t.Context()).Err()
	if err == nil || !strings.Contains(err.Error(), "certificate") {
		t.Errorf("an unknown authority gave %v", err)
	}
}

func TestSentinelFailover(t *testing.T) {
	t.Parallel()
	primary := testenv.Redis(t, "--requirepass", "pw", "--repl-diskless-sync-delay", "0")
	replica := testenv.Redis(t, "--requirepass", "pw", "--masterauth", "pw", "--replicaof", "127.0.0.1", port(primary.Addr))
	onReplica := connect(t, RedisConfig{URL: "redis://:pw@" + replica.Addr}).Client()
	testenv.Eventually(t, "the replica is in step", func() bool {
		return strings.Contains(onReplica.Info(t.Context(), "replication").Val(), "master_link_status:up")
	})
	url := "redis+sentinel://" + startSentinel(t, primary) + "?master_name=main&password=pw"
	sharesAndInvalidates(t, url)

	url += "&namespace=failover"
	o := &origin{value: "before"}
	a, b := o.server(t, url), o.server(t, url)
	get(b)
	primary.Kill()
	o.set("during", nil, nil)
	_ = a.Invalidate(t.Context(), "k")
	equal(t, "on A", get(a), "during")
	testenv.Eventually(t, "B hears through the new primary", func() bool { return get(b) == "during" })

	o.set("after", nil, nil)
	testenv.Eventually(t, "A can invalidate", func() bool { return a.Invalidate(t.Context(), "k") == nil })
	testenv.Eventually(t, "B hears again", func() bool { return get(b) == "after" })
}

// startSentinel returns the address of a Sentinel that knows the primary's replica.
func startSentinel(t *testing.T, primary *testenv.RedisServer) string {
	addr := testenv.Sentinel(t, "main", primary).Addr
	sentinel := redis.NewSentinelClient(&redis.Options{Addr: addr})
	defer sentinel.Close()
	equal(t, "password", sentinel.Set(t.Context(), "main", "auth-pass", "pw").Err(), nil)
	testenv.Eventually(t, "Sentinel knows the replica", func() bool {
		replicas := sentinel.Replicas(t.Context(), "main").Val()
		return len(replicas) == 1 && replicas[0]["master-link-status"] == "ok"
	})
	return addr
}

func TestCluster(t *testing.T) {
	t.Parallel()
	var nodes []redis.UniversalClient
	var first, firstBus string
	for i, slots := range [][2]int{{0, 5000}, {5001, 10000}, {10001, 16383}} {
		bus := port(testenv.FreeAddr(t))
		process := testenv.Redis(t, "--cluster-enabled", "yes", "--cluster-port", bus)
		node := connect(t, RedisConfig{URL: process.URL}).Client()
		equal(t, "slots", node.ClusterAddSlotsRange(t.Context(), slots[0], slots[1]).Err(), nil)
		if i == 0 {
			first, firstBus = process.Addr, bus
		} else {
			equal(t, "meet", node.Do(t.Context(), "cluster", "meet", "127.0.0.1", port(first), firstBus).Err(), nil)
		}
		nodes = append(nodes, node)
	}
	for _, node := range nodes {
		testenv.Eventually(t, "the cluster is whole", func() bool {
			return strings.Contains(node.ClusterInfo(t.Context()).Val(), "cluster_state:ok")
		})
	}
	// Namespaces move the channels from node to node.
	for _, namespace := range []string{"a", "b", "c", "d"} {
		sharesAndInvalidates(t, "redis+cluster://"+first+"?namespace="+namespace)
	}
}

func TestAClusterIsSentACommandOnce(t *testing.T) {
	t.Parallel()
	ctx := t.Context()
	process := testenv.Redis(t, "--cluster-enabled", "yes", "--cluster-port", port(testenv.FreeAddr(t)))
	node := connect(t, RedisConfig{URL: process.URL}).Client()
	equal(t, "slots", node.ClusterAddSlotsRange(ctx, 0, 16383).Err(), nil)
	testenv.Eventually(t, "the cluster is whole", func() bool { return strings.Contains(node.ClusterInfo(ctx).Val(), "cluster_state:ok") })
	for name, incr := range map[string]func(redis.UniversalClient, string) error{
		"alone": func(c redis.UniversalClient, key string) error { return c.Incr(ctx, key).Err() },
		"pipeline": func(c redis.UniversalClient, key string) error {
			_, err := c.Pipelined(ctx, func(p redis.Pipeliner) error { return p.Incr(ctx, key).Err() })
			return err
		},
	} {
		cluster := connect(t, RedisConfig{URL: "redis+cluster://" + process.Addr, Timeout: 200 * time.Millisecond}).Client()
		testenv.Eventually(t, "it is connected", func() bool { return incr(cluster, "warm") == nil })
		equal(t, "pause", node.Do(ctx, "client", "pause", 60000, "write").Err(), nil)
		before := connections(t, node)
		if incr(cluster, name) == nil {
			t.Errorf("%s: no error", name)
		}
		equal(t, name+": new connections, of which a retry needs one", connections(t, node)-before, 0)
		equal(t, "unpause", node.Do(ctx, "client", "unpause").Err(), nil)
	}
}

func connections(t *testing.T, node redis.UniversalClient) (n int) {
	_, count, _ := strings.Cut(node.Info(t.Context(), "stats").Val(), "total_connections_received:")
	if _, err := fmt.Sscan(count, &n); err != nil {
		t.Fatal(err)
	}
	return n
}

func TestInvalidationsGetPastARedisThatRefusesWrites(t *testing.T) {
	t.Parallel()
	for setting, wantError := range map[string]bool{"maxmemory": false, "min-replicas-to-write": true} {
		var o origin
		url := testenv.Redis(t).URL
		a, b := o.server(t, url), o.server(t, url)
		o.set("old", nil, nil)
		equal(t, "before", get(b), "old")
		testenv.Eventually(t, "Redis has the value", func() bool { return len(a.shared.read(t.Context(), "k").data) > 0 })
		equal(t, "config", a.config.Redis.Client().ConfigSet(t.Context(), setting, "1").Err(), nil)
		o.set("new", nil, nil)
		equal(t, setting+": an error", a.InvalidateAll(t.Context()) != nil, wantError)
		testenv.Eventually(t, "B hears of it", func() bool { return get(b) == "new" })
	}
}
