package fleet

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"testing/fstest"

	"github.com/weir/weir/internal/testenv"
)

// Keys is how many messages the fleet's site has. Its one page, /{locale}/, shows them all.
const Keys = 20

// Key returns the key of message i.
func Key(i int) string { return fmt.Sprint("k", i) }

// A Binary is the path of the weir command.
type Binary string

// Build compiles the weir command into dir.
func Build(dir string) (Binary, error) {
	path := filepath.Join(dir, "weir")
	// In the root module, since the module of the caller does not list what the command needs.
	root, err := exec.Command("go", "list", "-m", "-f", "{{.Dir}}", "github.com/weir/weir").Output()
	if err != nil {
		return "", fmt.Errorf("go list: %w", err)
	}
	if out, err := exec.Command("go", "build", "-C", strings.TrimSpace(string(root)), "-o", path, "./cmd/weir").CombinedOutput(); err != nil {
		return "", fmt.Errorf("go build: %w\n%s", err, out)
	}
	return Binary(path), nil
}

// A Server is a weir process that ends with the test. It keeps its addresses across restarts.
type Server struct {
	Addr, AdminAddr, DataDir string

	t    testing.TB
	args []string
	log  *os.File
	cmd  *exec.Cmd
}

// Serve starts a server of the fleet's site, with further flags, and waits until it is ready.
func (b Binary) Serve(t testing.TB, flags ...string) *Server {
	t.Helper()
	dir := t.TempDir()
	s := &Server{Addr: testenv.FreeAddr(t), AdminAddr: testenv.FreeAddr(t), DataDir: filepath.Join(dir, "data"), t: t}
	s.args = append([]string{string(b), "serve", filepath.Join(dir, "site"), "--addr", s.Addr, "--admin-addr", s.AdminAddr}, flags...)
	err := os.CopyFS(filepath.Join(dir, "site"), site())
	if err == nil {
		s.log, err = os.Create(filepath.Join(dir, "log"))
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		s.Kill()
		if log := s.Log(); t.Failed() {
			t.Logf("the log of %s ends:\n%s", s.Addr, log[max(len(log)-3000, 0):])
		}
		_ = s.log.Close()
	})
	s.Start()
	return s
}

func site() fstest.MapFS {
	messages, page := map[string]string{}, "<!doctype html><title>Fleet</title>\n"
	for i := range Keys {
		messages[Key(i)] = "file"
		page += fmt.Sprintf("<p>{{t %q}}</p>\n", Key(i))
	}
	catalog, _ := json.Marshal(messages)
	return fstest.MapFS{
		"locales/en.json": {Data: catalog}, "locales/de.json": {Data: catalog}, "locales/pl.json": {Data: catalog},
		"views/pages/index.html": {Data: []byte(page)},
	}
}

// Start runs the server again after Kill or Stop, and waits until it is ready.
func (s *Server) Start() {
	s.t.Helper()
	s.cmd = exec.Command(s.args[0], s.args[1:]...)
	s.cmd.Env = []string{"WEIR_ADMIN_TOKEN=" + adminToken, "WEIR_WEBHOOK_SECRET=" + testenv.WebhookSecret, "WEIR_DATA_DIR=" + s.DataDir}
	s.cmd.Stdout, s.cmd.Stderr = s.log, s.log
	if err := s.cmd.Start(); err != nil {
		s.t.Fatal(err)
	}
	testenv.Eventually(s.t, s.Addr+" is ready", func() bool { return s.Ready() == nil })
}

// Kill is kill -9. It does nothing if the server is not running.
func (s *Server) Kill() {
	if s.cmd != nil {
		_ = s.cmd.Process.Kill()
		_ = s.cmd.Wait()
		s.cmd = nil
	}
}

// Terminate sends SIGTERM, which asks the server to drain.
func (s *Server) Terminate() error { return s.cmd.Process.Signal(syscall.SIGTERM) }

// Stop is Terminate, and then waits until the server has ended.
func (s *Server) Stop() error {
	if err := s.Terminate(); err != nil {
		return err
	}
	defer func() { s.cmd = nil }()
	return s.cmd.Wait()
}

// Log returns all that the server has printed.
func (s *Server) Log() string {
	text, _ := os.ReadFile(s.log.Name())
	return strings.TrimSpace(string(text))
}
