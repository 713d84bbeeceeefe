//go:build unix

package chaos

import (
	"fmt"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/weir/weir/internal/testenv"
	"github.com/weir/weir/internal/testenv/fleet"
)

// An edge is nginx, running deploy/nginx.conf in front of two servers.
type edge struct {
	origin    string
	servers   [2]*fleet.Server
	transport *http.Transport
}

// startEdge sets the edge's rate, so that a slow machine can exceed it too.
func startEdge(t *testing.T, rate string, flags ...string) *edge {
	nginx := testenv.Program(t, "nginx", "/usr/sbin/nginx")
	dir, addr := t.TempDir(), testenv.FreeAddr(t)
	e := &edge{origin: "https://" + addr}
	flags = append(flags, "--database", testenv.Postgres(t), "--redis", testenv.Redis(t).URL, "--public-url", e.origin, "--trusted-proxies", "[127.0.0.1]")
	e.servers = [2]*fleet.Server{weir.Serve(t, flags...), weir.Serve(t, flags...)}

	cert, key, trust := testenv.Certificate(t, dir)
	e.transport = &http.Transport{TLSClientConfig: trust, ForceAttemptHTTP2: true}
	shipped, err := os.ReadFile(filepath.Join(testenv.Root(t), "deploy", "nginx.conf"))
	check(t, err)
	site := strings.NewReplacer("10.0.0.1:3000", e.servers[0].Addr, "10.0.0.2:3000", e.servers[1].Addr,
		"listen 443", "listen "+addr, "listen 80", "listen "+testenv.FreeAddr(t),
		"/etc/ssl/example.com/fullchain.pem", cert, "/etc/ssl/example.com/privkey.pem", key, "100r/s", rate).Replace(string(shipped))
	if strings.Contains(site, "server 10.") {
		t.Fatal("deploy/nginx.conf names a server that this test does not replace")
	}
	config := "daemon off; master_process off; pid pid; events {}\nhttp { access_log off;\n"
	for _, use := range []string{"client_body", "proxy", "fastcgi", "uwsgi", "scgi"} {
		config += use + "_temp_path temp;\n"
	}
	check(t, os.WriteFile(filepath.Join(dir, "nginx.conf"), []byte(config+site+"}"), 0o600))

	cmd := exec.Command(nginx, "-p", dir, "-c", "nginx.conf", "-e", "error.log")
	check(t, cmd.Start())
	t.Cleanup(func() {
		_ = cmd.Process.Signal(syscall.SIGKILL)
		_ = cmd.Wait()
		if log, _ := os.ReadFile(filepath.Join(dir, "error.log")); t.Failed() {
			t.Logf("nginx's log ends:\n%s", log[max(len(log)-3000, 0):])
		}
	})
	testenv.Listening(t, addr)
	return e
}

// visitor returns a client whose address is 127.0.0.n.
func (e *edge) visitor(n byte) *http.Client {
	transport := e.transport.Clone()
	transport.DialContext = (&net.Dialer{LocalAddr: &net.TCPAddr{IP: net.IPv4(127, 0, 0, n)}}).DialContext
	return &http.Client{Transport: transport, Timeout: time.Minute}
}

func (e *edge) get(t *testing.T, client *http.Client, path, forwardedFor string) (status int, header http.Header) {
	req := fleet.Request(http.MethodGet, e.origin+path, "")
	req.Header.Set("X-Forwarded-For", forwardedFor)
	res, err := client.Do(req)
	check(t, err)
	defer res.Body.Close()
	if res.ProtoMajor != 2 {
		t.Fatalf("nginx speaks %s", res.Proto)
	}
	return res.StatusCode, res.Header
}

func TestRollingRestartFailsNoRequest(t *testing.T) {
	t.Parallel()
	e := startEdge(t, "100r/s")
	client := e.visitor(1)
	stopPages := fleet.Load(80, func(int) error {
		_, err := fleet.Send(client, fleet.Request(http.MethodGet, e.origin+"/de/", ""), http.StatusOK)
		return err
	})
	defer stopPages()
	stopHooks := fleet.Load(20, func(n int) error {
		_, err := fleet.Send(client, fleet.Delivery(e.origin, fmt.Sprint(n), fleet.Key(0), fmt.Sprint("hook ", n)), http.StatusAccepted)
		return err
	})
	defer stopHooks()
	for range restarts {
		for _, s := range e.servers {
			check(t, s.Stop())
			time.Sleep(200 * time.Millisecond) // long enough for nginx to find it gone
			s.Start()
		}
	}
	noFailures(t, stopPages())
	noFailures(t, stopHooks())
	within(t, 5*time.Second, "no job is left", drained(t, e.servers[0]))
}

func TestEdgeForwardsAddressesAndLimitsRates(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only Linux has several loopback addresses by default")
	}
	t.Parallel()
	e := startEdge(t, "1r/m", "--rate-limits", "[{per: address, rate: 1/h, burst: 1}]")
	first, passed := e.visitor(2), 0
	for i := range 10 {
		if status, _ := e.get(t, first, "/de/", fmt.Sprint("192.0.2.", i)); status == http.StatusOK {
			passed++
		}
	}
	if status, _ := e.get(t, e.visitor(3), "/de/", ""); passed != 2 || status != http.StatusOK {
		t.Errorf("two servers let one address through %d times, and gave another %d", passed, status)
	}

	// Weir's own refusals carry a RateLimit header; the edge's do not.
	for range 250 {
		e.get(t, first, "/de/", "")
	}
	status, header := e.get(t, first, "/de/", "")
	if status != http.StatusTooManyRequests || header.Get("RateLimit") != "" || header.Get("Retry-After") != "1" || header.Get("Cache-Control") != "no-store" {
		t.Errorf("past the edge's burst: %d %v", status, header)
	}
	if status, _ := e.get(t, first, "/robots.txt", ""); status != http.StatusOK {
		t.Errorf("robots.txt got %d", status)
	}
}
