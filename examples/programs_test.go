// Package examples_test builds the examples and runs them as their readers would.
package examples_test

import (
	"net/http"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/weir/weir/internal/testenv"
	"github.com/weir/weir/internal/testenv/fleet"
)

const adminToken = "the-admin-token-of-the-examples"

var client = &http.Client{Timeout: time.Minute}

// build compiles an example and returns the path of its binary.
func build(t *testing.T, example string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), example+".exe")
	if out, err := exec.Command("go", "build", "-ldflags=-w", "-o", path, "./"+example).CombinedOutput(); err != nil {
		t.Fatalf("go build: %v\n%s", err, out)
	}
	return path
}

// run starts a program that ends with the test, and returns its origin once it listens on addr.
func run(t *testing.T, cmd *exec.Cmd, addr string) string {
	t.Helper()
	cmd.Stdout, cmd.Stderr = t.Output(), t.Output()
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
	})
	testenv.Listening(t, addr)
	return "http://" + addr
}

// runFiberApp builds and starts an example that uses one part of Weir, and returns its origin.
func runFiberApp(t *testing.T, example string) string {
	t.Helper()
	addr := testenv.FreeAddr(t)
	return run(t, exec.Command(build(t, example), "-addr", addr), addr)
}

// A site holds the origins of a running Weir site.
type site struct{ public, admin string }

// runSite starts a Weir site, with any further variables.
func runSite(t *testing.T, binary, dataDir string, env ...string) site {
	t.Helper()
	addr, adminAddr := testenv.FreeAddr(t), testenv.FreeAddr(t)
	cmd := exec.Command(binary)
	cmd.Env = append(env, "WEIR_ADDR="+addr, "WEIR_ADMIN_ADDR="+adminAddr, "WEIR_DATA_DIR="+dataDir, "WEIR_ADMIN_TOKEN="+adminToken)
	public := run(t, cmd, addr)
	testenv.Listening(t, adminAddr)
	return site{public, "http://" + adminAddr}
}

// api calls the admin API.
func (s site) api(t *testing.T, method, path, body string) string {
	t.Helper()
	return send(t, http.StatusOK, method, s.admin+path, body, "Authorization", "Bearer "+adminToken)
}

// send returns the body of an answer that must have the wanted status. Headers are names and values in turn.
func send(t *testing.T, want int, method, url, body string, headers ...string) string {
	t.Helper()
	req := fleet.Request(method, url, body)
	for i := 0; i < len(headers); i += 2 {
		req.Header.Set(headers[i], headers[i+1])
	}
	answer, err := fleet.Send(client, req, want)
	if err != nil {
		t.Error(err)
	}
	return string(answer)
}

func get(t *testing.T, url string, headers ...string) string {
	t.Helper()
	return send(t, http.StatusOK, http.MethodGet, url, "", headers...)
}

func shows(t *testing.T, page string, texts ...string) {
	t.Helper()
	for _, text := range texts {
		if !strings.Contains(page, text) {
			t.Errorf("%q is not in:\n%s", text, page)
		}
	}
}
