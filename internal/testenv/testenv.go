package testenv

import (
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"
)

// patience bounds every wait. It is long because it must only ever catch a hang.
const patience = 60 * time.Second

// Program returns the path of a program, looking in PATH and then at the given glob patterns.
// Where it is missing the test is skipped, or fails if CI is true.
func Program(t testing.TB, name string, elsewhere ...string) string {
	t.Helper()
	if path, err := exec.LookPath(name); err == nil {
		return path
	}
	for _, pattern := range elsewhere {
		if found, _ := filepath.Glob(pattern); len(found) > 0 {
			return found[len(found)-1]
		}
	}
	if os.Getenv("CI") == "true" {
		t.Fatalf("%s is not installed", name)
	}
	t.Skipf("%s is not installed", name)
	return ""
}

// Root returns the root folder of the repository.
func Root(t testing.TB) string {
	t.Helper()
	dir, err := os.Getwd()
	for err == nil && dir != filepath.Dir(dir) {
		if _, missing := os.Stat(filepath.Join(dir, ".golangci.yml")); missing == nil {
			return dir
		}
		dir = filepath.Dir(dir)
	}
	t.Fatalf("not inside the repository: %v", err)
	return ""
}

// Corpus returns the folder of one set of real catalogs, which lives beside the repository.
// Where it is absent the test is skipped.
func Corpus(t testing.TB, set string) string {
	t.Helper()
	dir := filepath.Join(Root(t), "..", "shared", "corpus", set)
	if _, err := os.Stat(dir); err != nil {
		t.Skipf("../shared/corpus/%s is absent", set)
	}
	return dir
}

// Eventually waits until done reports true, and fails the test with what if it never does.
func Eventually(t testing.TB, what string, done func() bool) {
	t.Helper()
	// Asking less often as time passes leaves the processor to whatever is being waited for.
	for start := time.Now(); !done(); time.Sleep(5*time.Millisecond + min(time.Since(start)/10, 100*time.Millisecond)) {
		if time.Since(start) > patience {
			t.Fatalf("gave up waiting until %s", what)
		}
	}
}

// Listening waits until addr accepts connections.
func Listening(t testing.TB, addr string) {
	t.Helper()
	Eventually(t, addr+" listens", func() bool {
		conn, err := net.Dial("tcp", addr)
		if err == nil {
			conn.Close()
		}
		return err == nil
	})
}
