//go:build unix

package fleet

import (
	"context"
	"fmt"
	"net"
	"net/url"
	"strings"
	"syscall"
	"testing"

	"github.com/redis/go-redis/v9"

	"github.com/weir/weir/internal/testenv"
)

// A Fault is one way in which Redis or the database fails.
type Fault struct {
	Name  string
	Setup func(testing.TB) Rig
}

// A Rig is a Redis and a database, one of which can be broken.
type Rig struct {
	Redis, Database string // URLs
	// Break starts the fault, and Mend returns when it is over.
	Break, Mend func()
	// StopsEdits says that nothing can be stored meanwhile.
	StopsEdits bool
}

// Flags returns the flags that put a server on the rig.
func (r Rig) Flags() []string { return []string{"--redis", r.Redis, "--database", r.Database} }

// Faults lists all that a site must ride out.
var Faults = []Fault{
	{"Redis killed", func(t testing.TB) Rig {
		r := testenv.Redis(t)
		return Rig{Redis: r.URL, Database: testenv.Postgres(t), Break: r.Kill, Mend: r.Start}
	}},
	{"Redis frozen", func(t testing.TB) Rig {
		r := testenv.Redis(t)
		return Rig{Redis: r.URL, Database: testenv.Postgres(t), Break: func() { r.Signal(syscall.SIGSTOP) }, Mend: func() { r.Signal(syscall.SIGCONT) }}
	}},
	{"Redis flushed", func(t testing.TB) Rig {
		r := testenv.Redis(t)
		flush := func() { command(t, r.Addr, "FLUSHALL") }
		return Rig{Redis: r.URL, Database: testenv.Postgres(t), Break: flush, Mend: flush}
	}},
	{"Redis cut off", func(t testing.TB) Rig {
		link := testenv.NewLink(t, testenv.Redis(t).Addr)
		return Rig{Redis: "redis://" + link.Addr, Database: testenv.Postgres(t), Break: link.Cut, Mend: link.Mend}
	}},
	{"Redis failed over", sentinelRig},
	{"database down", func(t testing.TB) Rig {
		db := testenv.PostgresServer(t)
		return Rig{Redis: testenv.Redis(t).URL, Database: db.URL, Break: db.Kill, Mend: db.Start, StopsEdits: true}
	}},
	{"database cut off", func(t testing.TB) Rig {
		database, link := LinkedPostgres(t, testenv.Postgres(t))
		return Rig{Redis: testenv.Redis(t).URL, Database: database, Break: link.Cut, Mend: link.Mend, StopsEdits: true}
	}},
}

func sentinelRig(t testing.TB) Rig {
	master := testenv.Redis(t, "--repl-diskless-sync-delay", "0")
	host, port, _ := net.SplitHostPort(master.Addr)
	replica := testenv.Redis(t, "--replicaof", host, port)
	testenv.Eventually(t, "the replica follows", func() bool {
		return strings.Contains(command(t, replica.Addr, "INFO", "replication"), "master_link_status:up")
	})
	sentinel := testenv.Sentinel(t, "weir", master)
	await := func(what string, args ...any) {
		testenv.Eventually(t, "Sentinel reports "+what, func() bool { return strings.Contains(command(t, sentinel.Addr, args...), what) })
	}
	await("master-link-status:ok", "SENTINEL", "REPLICAS", "weir")
	return Rig{
		Redis: sentinel.URL, Database: testenv.Postgres(t),
		Break: master.Kill, Mend: func() { await("address="+replica.Addr, "INFO", "sentinel") },
	}
}

// command returns Redis's answer as fmt prints it.
func command(t testing.TB, addr string, args ...any) string {
	client := redis.NewClient(&redis.Options{Addr: addr})
	defer client.Close()
	answer, err := client.Do(context.Background(), args...).Result()
	if err != nil {
		t.Fatal(err)
	}
	return fmt.Sprint(answer)
}

// LinkedPostgres returns a URL that reaches the same database through a link.
func LinkedPostgres(t testing.TB, address string) (string, *testenv.Link) {
	t.Helper()
	u, err := url.Parse(address)
	if err != nil {
		t.Fatal(err)
	}
	link := testenv.NewLink(t, u.Host)
	u.Host = link.Addr
	return u.String(), link
}
