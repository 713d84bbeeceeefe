//go:build unix

package chaos

import (
	"log"
	"os"
	"testing"
	"time"

	"github.com/weir/weir/internal/testenv"
	"github.com/weir/weir/internal/testenv/fleet"
)

var weir fleet.Binary

func TestMain(m *testing.M) {
	dir, err := os.MkdirTemp("", "weir-chaos-")
	if err == nil {
		weir, err = fleet.Build(dir)
	}
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(dir)
	m.Run()
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// within waits until done reports true. Only the long run holds that to the limit.
func within(t *testing.T, limit time.Duration, what string, done func() bool) {
	t.Helper()
	start := time.Now()
	for !done() {
		if time.Since(start) > limit+time.Minute {
			t.Fatalf("gave up waiting until %s", what)
		}
		time.Sleep(20 * time.Millisecond)
	}
	took := time.Since(start).Round(time.Millisecond)
	t.Logf("%v until %s", took, what)
	if long && took > limit {
		t.Errorf("the limit for that is %v", limit)
	}
}

// allShow reports whether every server's German page shows text as its first message.
func allShow(text string, servers ...*fleet.Server) func() bool {
	return func() bool {
		for _, s := range servers {
			if texts, err := s.Page("de"); err != nil || texts[0] != text {
				return false
			}
		}
		return true
	}
}

func noFailures(t *testing.T, outcome fleet.Outcome) {
	t.Helper()
	t.Logf("%d requests", len(outcome.Latencies))
	if len(outcome.Failures) > 0 {
		t.Errorf("%d failed, first: %v", len(outcome.Failures), outcome.Failures[0])
	}
}

// engines runs test with the flag that chooses each database.
func engines(t *testing.T, test func(t *testing.T, database string)) {
	t.Parallel()
	t.Run("sqlite", func(t *testing.T) { t.Parallel(); test(t, "") })
	t.Run("postgres", func(t *testing.T) { t.Parallel(); test(t, testenv.Postgres(t)) })
}
