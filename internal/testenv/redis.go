package testenv

import (
	"net"
	"os"
	"os/exec"
	"testing"
)

// RedisServer is a redis-server process that ends with the test.
type RedisServer struct {
	Addr string // host:port
	URL  string // redis://host:port

	t    testing.TB
	args []string
	cmd  *exec.Cmd
}

// Redis starts a redis-server that keeps nothing on disk, with any further arguments.
func Redis(t testing.TB, args ...string) *RedisServer {
	t.Helper()
	addr := FreeAddr(t)
	host, port, _ := net.SplitHostPort(addr)
	base := []string{Program(t, "redis-server"), "--bind", host, "--port", port, "--dir", t.TempDir(), "--save", ""}
	r := &RedisServer{Addr: addr, URL: "redis://" + addr, t: t, args: append(base, args...)}
	t.Cleanup(r.Kill)
	r.Start()
	return r
}

// Start runs the server again, empty and on the same address, after Kill.
func (r *RedisServer) Start() {
	r.t.Helper()
	r.cmd = exec.Command(r.args[0], r.args[1:]...)
	if err := r.cmd.Start(); err != nil {
		r.t.Fatal(err)
	}
	Listening(r.t, r.Addr)
}

// Signal sends a signal to the server, such as SIGSTOP to freeze it.
func (r *RedisServer) Signal(sig os.Signal) {
	r.t.Helper()
	if err := r.cmd.Process.Signal(sig); err != nil {
		r.t.Fatal(err)
	}
}

// Kill ends the server at once. It does nothing if the server is not running.
func (r *RedisServer) Kill() {
	if r.cmd != nil && r.cmd.Process != nil {
		_ = r.cmd.Process.Kill()
		_ = r.cmd.Wait()
	}
	r.cmd = nil
}
