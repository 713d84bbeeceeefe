package testenv

import (
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// Sentinel starts a Redis Sentinel that watches master under a name, and gives it up after a second of silence.
func Sentinel(t testing.TB, name string, master *RedisServer) *RedisServer {
	t.Helper()
	addr, file := FreeAddr(t), filepath.Join(t.TempDir(), "sentinel.conf")
	host, port, _ := net.SplitHostPort(addr)
	config := "sentinel monitor " + name + " " + strings.Replace(master.Addr, ":", " ", 1) + " 1\n" +
		"sentinel down-after-milliseconds " + name + " 1000\nsentinel failover-timeout " + name + " 3000\n"
	if err := os.WriteFile(file, []byte(config), 0o600); err != nil {
		t.Fatal(err)
	}
	r := &RedisServer{Addr: addr, URL: "redis+sentinel://" + addr + "?master_name=" + name, t: t,
		args: []string{Program(t, "redis-server"), file, "--sentinel", "--bind", host, "--port", port}}
	t.Cleanup(r.Kill)
	r.Start()
	return r
}
