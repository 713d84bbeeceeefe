//go:build unix

package chaos

import (
	"testing"

	"github.com/weir/weir/internal/testenv"
)

func TestDrainTurnsReadinessFirst(t *testing.T) {
	t.Parallel()
	s := weir.Serve(t, "--drain-delay", "1h")
	check(t, s.Terminate())
	testenv.Eventually(t, "/readyz fails", func() bool { return s.Ready() != nil })
	if _, err := s.Page("de"); err != nil {
		t.Errorf("while draining: %v", err)
	}
}

func TestDrainEndsWithSuccess(t *testing.T) {
	t.Parallel()
	check(t, weir.Serve(t).Stop())
}
