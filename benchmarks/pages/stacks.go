package main

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/weir/weir/benchmarks/internal/proc"
	"github.com/weir/weir/benchmarks/pages/port"
	"github.com/weir/weir/benchmarks/pages/workload"
	"github.com/weir/weir/internal/testenv"
)

// binary is kept after a run, so that a stack can be profiled by hand.
const binary = "../bin/pages-server"

type bench struct {
	t       testing.TB
	scratch string
	redis   string // the URL, for the stack that uses one
	running []*server
}

type server struct {
	*proc.Server
	stack, addr string
	cookies     []string // of its signed-in visitors, who take turns
	pages       int      // served while it was measured
}

// build compiles the server with the ported templates, which exist only as an overlay.
func (b *bench) build(workloads []*workload.Workload) error {
	files, err := port.Generate(workloads)
	if err != nil {
		return err
	}
	replace := map[string]string{}
	for name, code := range files {
		virtual, _ := filepath.Abs(filepath.Join("pages", "server", name))
		if replace[virtual], err = b.write(name, string(code)); err != nil {
			return err
		}
	}
	encoded, _ := json.Marshal(map[string]map[string]string{"Replace": replace})
	overlay, err := b.write("overlay.json", string(encoded))
	if err != nil {
		return err
	}
	if out, err := exec.Command("go", "build", "-overlay", overlay, "-o", binary, "./pages/server").CombinedOutput(); err != nil {
		return fmt.Errorf("building the server: %w\n%s", err, out)
	}
	return nil
}

func (b *bench) write(name, text string) (string, error) {
	path := filepath.Join(b.scratch, name)
	return path, os.WriteFile(path, []byte(text), 0o644)
}

// start runs each stack on w. A proxy caches the first of them.
func (b *bench) start(w *workload.Workload, stacks ...string) error {
	dataDir := b.t.TempDir()
	for _, stack := range stacks {
		addr := testenv.FreeAddr(b.t)
		cmd := exec.Command(binary, "-stack", stack, "-workload", w.Name, "-addr", addr, "-data-dir", dataDir, "-redis", b.redis)
		var err error
		switch stack {
		case "varnish":
			cmd, err = b.varnish(addr)
		case "nginx":
			cmd, err = b.nginx(addr)
		}
		if err != nil {
			return err
		}
		started, err := proc.Start(cmd, addr)
		if err != nil {
			return err
		}
		b.running = append(b.running, &server{Server: started, stack: stack, addr: addr})
	}
	return nil
}

func (b *bench) stop() {
	for _, s := range b.running {
		s.Stop()
	}
	b.running = nil
}

// varnish keeps the gzipped page in memory, with one thread pool for its one core.
func (b *bench) varnish(addr string) (*exec.Cmd, error) {
	host, port, _ := strings.Cut(b.running[0].addr, ":")
	config, err := b.write("default.vcl", fmt.Sprintf(`vcl 4.1;
backend default { .host = %q; .port = %q; }
sub vcl_backend_response { set beresp.ttl = 1h; return (deliver); }
`, host, port))
	return exec.Command("varnishd", "-F", "-j", "none", "-a", addr, "-f", config, "-n", filepath.Join(b.scratch, "varnish"),
		"-s", "malloc,64m", "-p", "thread_pools=1"), err
}

// nginx runs one worker with no access log, and keeps the cached file open.
func (b *bench) nginx(addr string) (*exec.Cmd, error) {
	config, err := b.write("nginx.conf", fmt.Sprintf(`daemon off;
master_process off;
pid nginx.pid;
events { worker_connections 1024; }
http {
	access_log off;
	keepalive_requests 100000000;
	open_file_cache max=100;
	client_body_temp_path temp; proxy_temp_path temp; fastcgi_temp_path temp; uwsgi_temp_path temp; scgi_temp_path temp;
	proxy_cache_path cache keys_zone=pages:1m;
	server {
		listen %s;
		location / {
			proxy_pass http://%s;
			proxy_http_version 1.1;
			proxy_cache pages;
			proxy_cache_valid 1h;
			proxy_ignore_headers Cache-Control;
		}
	}
}
`, addr, b.running[0].addr))
	return exec.Command("nginx", "-p", b.scratch, "-e", "stderr", "-c", config), err
}
