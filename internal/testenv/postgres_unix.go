//go:build unix

package testenv

import (
	"os"
	"os/exec"
	"syscall"
	"testing"
)

// runUnprivileged makes cmd run in dir. Under root, as which PostgreSQL will not run, both go to the user nobody.
func runUnprivileged(t testing.TB, cmd *exec.Cmd, dir string) {
	t.Helper()
	cmd.Dir = dir
	if os.Geteuid() != 0 {
		return
	}
	const nobody = 65534
	if err := os.Chown(dir, nobody, nobody); err != nil {
		t.Fatal(err)
	}
	cmd.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: nobody, Gid: nobody}}
}
