package main

import (
	"crypto/tls"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/weir/weir/benchmarks/internal/proc"
	"github.com/weir/weir/benchmarks/internal/rig"
	"github.com/weir/weir/internal/testenv"
	"github.com/weir/weir/internal/testenv/fleet"
)

// A stack is the processes that answer at an address. All run on one core.
type stack struct {
	name, addr string
	trust      *tls.Config
	processes  []*proc.Server
}

// These are the proxies' fastest settings: no log, connections that stay open, and Go's choice of cipher.
const (
	fastestNginx = `access_log off; keepalive_requests 100000000;
	upstream weir { server %[2]s; keepalive 64; keepalive_requests 100000000; }
	server {
		listen %[1]s ssl http2; ssl_certificate %[3]s; ssl_certificate_key %[4]s;
		ssl_protocols TLSv1.3; ssl_conf_command Ciphersuites TLS_AES_128_GCM_SHA256;
		location / {
			proxy_pass http://weir; proxy_http_version 1.1; proxy_buffer_size 32k; proxy_buffers 8 32k;
			proxy_set_header Connection ""; proxy_set_header Host $http_host; proxy_set_header X-Forwarded-For $remote_addr;
		}
	}`
	caddyConfig = `{
	admin off
	auto_https off
	persist_config off
	default_bind 127.0.0.1
	servers {
		protocols h1 h2
	}
}
https://%[1]s {
	tls %[3]s %[4]s
	reverse_proxy %[2]s {
		transport http {
			keepalive_idle_conns_per_host 64
		}
	}
}`
)

// nginxAround makes a whole configuration of the given lines of the http block.
func nginxAround(http string) string {
	return `daemon off; worker_processes 1; pid nginx.pid; error_log stderr; events {}
http { client_body_temp_path tmp; proxy_temp_path tmp; fastcgi_temp_path tmp; uwsgi_temp_path tmp; scgi_temp_path tmp;
` + http + "\n}"
}

// shippedNginx is deploy/nginx.conf with nginx's usual access log. Its rate limit is raised above the
// load, and connections stay open, so that no stack pays for handshakes.
func shippedNginx(t testing.TB) string {
	shipped := rig.Must(os.ReadFile(filepath.Join(testenv.Root(t), "deploy", "nginx.conf")))
	return "access_log access.log; keepalive_requests 100000000;\n" + strings.NewReplacer(
		"listen 443", "listen %[1]s", "listen 80", "listen "+testenv.FreeAddr(t), "10.0.0.1:3000", "%[2]s", "10.0.0.2:3000", "%[2]s",
		"/etc/ssl/example.com/fullchain.pem", "%[3]s", "/etc/ssl/example.com/privkey.pem", "%[4]s", "100r/s", "1000000r/s",
	).Replace(string(shipped))
}

var pinSelf = sync.OnceValue(proc.PinSelf)

// startStacks returns Weir with its own TLS and, if wanted, Weir behind each proxy.
func startStacks(t testing.TB, proxies bool) []*stack {
	dir, weir := t.TempDir(), *binary
	if weir == "" {
		weir = string(rig.Must(fleet.Build(dir)))
	}
	rig.Check(pinSelf())
	cert, key, trust := testenv.Certificate(t, dir)
	start := func(addr, program string, args ...string) *proc.Server {
		cmd := exec.Command(program, args...)
		cmd.Dir, cmd.Env = dir, []string{"HOME=" + dir}
		server := rig.Must(proc.Start(cmd, addr))
		t.Cleanup(server.Stop)
		return server
	}
	serve := func(addr string, flags ...string) *proc.Server {
		return start(addr, weir, append([]string{"serve", "--addr", addr, "--admin-addr", "off", "--public-url", "https://localhost"}, flags...)...)
	}
	own := testenv.FreeAddr(t)
	stacks := []*stack{{"Weir alone", own, trust, []*proc.Server{serve(own, "--tls-cert", cert, "--tls-key", key)}}}
	if !proxies {
		return stacks
	}
	behind := testenv.FreeAddr(t)
	origin := serve(behind)
	nginxArgs := []string{"-p", dir, "-e", "stderr", "-c"}
	for _, p := range []struct {
		name, program, config string
		args                  []string
	}{
		{"Behind nginx, with deploy/nginx.conf", "nginx", nginxAround(shippedNginx(t)), nginxArgs},
		{"Behind nginx, at its fastest", "nginx", nginxAround(fastestNginx), nginxArgs},
		{"Behind Caddy", "caddy", caddyConfig, []string{"run", "--adapter", "caddyfile", "--config"}},
	} {
		program, err := exec.LookPath(p.program)
		if err != nil {
			fmt.Fprintf(os.Stderr, "%s is not in PATH, and is left out\n", p.program)
			continue
		}
		addr, file := testenv.FreeAddr(t), filepath.Join(dir, p.program+".conf")
		rig.Check(os.WriteFile(file, fmt.Appendf(nil, p.config, addr, behind, cert, key), 0o600))
		stacks = append(stacks, &stack{p.name, addr, trust, []*proc.Server{origin, start(addr, program, append(p.args, file)...)}})
	}
	return stacks
}
