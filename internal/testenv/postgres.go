package testenv

import (
	"crypto/rand"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
)

// PostgresProcess is a PostgreSQL server that cannot outlive the test binary.
type PostgresProcess struct {
	Addr string // host:port
	URL  string // of its database "postgres"

	t        testing.TB
	bin, dir string
	args     []string
	keeper   *exec.Cmd
	lifeline io.Closer
}

var shared struct {
	sync.Mutex
	server *PostgresProcess
}

// Postgres returns the URL of a new, empty database. All the tests of one binary share its server.
func Postgres(t testing.TB) string {
	t.Helper()
	shared.Lock()
	defer shared.Unlock()
	if shared.server == nil {
		p := newPostgres(t, "-c", "fsync=off", "-c", "max_connections=300")
		p.start(`rm -rf "$PWD"`)
		shared.server = p
	}
	return shared.server.Database(t)
}

// PostgresServer starts a server with PostgreSQL's default settings, for one test to break or to time.
func PostgresServer(t testing.TB) *PostgresProcess {
	t.Helper()
	p := newPostgres(t)
	t.Cleanup(func() {
		p.Kill()
		_ = os.RemoveAll(p.dir)
	})
	p.Start()
	return p
}

func newPostgres(t testing.TB, args ...string) *PostgresProcess {
	t.Helper()
	initdb, err := filepath.EvalSymlinks(Program(t, "initdb", "/usr/lib/postgresql/*/bin/initdb"))
	if err != nil {
		t.Fatal(err)
	}
	// Not t.TempDir, whose parent the server's user cannot enter.
	dir, err := os.MkdirTemp("", "weir-postgres-")
	if err != nil {
		t.Fatal(err)
	}
	p := &PostgresProcess{Addr: FreeAddr(t), t: t, bin: filepath.Dir(initdb), dir: dir}
	p.URL = p.url("postgres")
	host, port, _ := net.SplitHostPort(p.Addr)
	p.args = append([]string{"-D", "data", "-h", host, "-p", port, "-k", ""}, args...)
	cmd := exec.Command(initdb, "-D", "data", "-U", "weir", "-A", "trust", "-E", "UTF8", "--no-locale", "--no-sync")
	runUnprivileged(t, cmd, dir)
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("initdb: %v\n%s", err, out)
	}
	return p
}

func (p *PostgresProcess) url(database string) string {
	return "postgres://weir@" + p.Addr + "/" + database + "?sslmode=disable"
}

// Database returns the URL of a new, empty database.
func (p *PostgresProcess) Database(t testing.TB) string {
	t.Helper()
	name := "test_" + strings.ToLower(rand.Text())
	if out, err := exec.Command(filepath.Join(p.bin, "createdb"), "--maintenance-db", p.URL, name).CombinedOutput(); err != nil {
		t.Fatalf("createdb: %v\n%s", err, out)
	}
	return p.url(name)
}

// Start runs the server again, with its data and on the same address, after Kill.
func (p *PostgresProcess) Start() { p.start("") }

// start runs the server under a shell that stops it once its input closes, as it does however
// this process ends. The shell then runs afterwards.
func (p *PostgresProcess) start(afterwards string) {
	p.t.Helper()
	script := `"$@" & read -r _; kill -QUIT $!; wait; ` + afterwards
	p.keeper = exec.Command("sh", append([]string{"-c", script, "sh", filepath.Join(p.bin, "postgres")}, p.args...)...)
	runUnprivileged(p.t, p.keeper, p.dir)
	var err error
	if p.lifeline, err = p.keeper.StdinPipe(); err == nil {
		err = p.keeper.Start()
	}
	if err != nil {
		p.t.Fatal(err)
	}
	Listening(p.t, p.Addr)
	Eventually(p.t, "PostgreSQL takes queries", func() bool {
		return exec.Command(filepath.Join(p.bin, "pg_isready"), "-d", p.URL).Run() == nil
	})
}

// Kill ends the server as a crash does: connections break, and the next start replays the log.
// It does nothing if the server is not running.
func (p *PostgresProcess) Kill() {
	if p.keeper != nil {
		_ = p.lifeline.Close()
		_ = p.keeper.Wait()
		p.keeper = nil
	}
}
