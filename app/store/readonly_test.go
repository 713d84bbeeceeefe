//go:build unix

package store_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/weir/weir/app/store"
)

func TestReadOnlyDataIsNamed(t *testing.T) {
	if !unprivileged(t) {
		return
	}
	for _, tc := range []struct {
		name     string
		used     bool
		readOnly string
		want     string
	}{
		{"an empty folder", false, ".", "must be writable"},
		{"a used folder", true, ".", "readonly database"},
		{"the database", true, "weir.db", "readonly database"},
	} {
		config := store.Config{Dir: t.TempDir()}
		if tc.used {
			must(store.Open(t.Context(), config)).Close()
		}
		path := filepath.Join(config.Dir, tc.readOnly)
		if err := os.Chmod(path, 0o500); err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { _ = os.Chmod(path, 0o700) })
		if _, err := store.Open(t.Context(), config); err == nil || !strings.Contains(err.Error(), tc.want) || !strings.Contains(err.Error(), config.Dir) {
			t.Errorf("%s: got %v, want %q", tc.name, err, tc.want)
		}
	}
}

// unprivileged reports whether file modes bind this process. They do not bind root, for whom it
// runs the test again in a process that gives up its rights, and reports false.
func unprivileged(t *testing.T) bool {
	const again, nobody = "WEIR_TEST_AS_NOBODY", 65534
	if os.Geteuid() != 0 {
		return true
	}
	if os.Getenv(again) != "" {
		if err := syscall.Setuid(nobody); err != nil {
			t.Fatal(err)
		}
		return true
	}
	cmd := exec.CommandContext(t.Context(), must(os.Executable()), "-test.v", "-test.run=^"+t.Name()+"$")
	cmd.Env = []string{again + "=1"} // without TMPDIR, which may be root's alone
	if out, err := cmd.CombinedOutput(); err != nil || !strings.Contains(string(out), "--- PASS: "+t.Name()) {
		t.Errorf("as nobody: %v\n%s", err, out)
	}
	return false
}
