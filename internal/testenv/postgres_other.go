//go:build !unix

package testenv

import (
	"os/exec"
	"testing"
)

func runUnprivileged(t testing.TB, _ *exec.Cmd, _ string) {
	t.Skip("the tests start PostgreSQL on Unix only")
}
