package storetest

import (
	"testing"

	"github.com/weir/weir/app/store"
	"github.com/weir/weir/internal/testenv"
)

// Engines runs test in parallel on an empty SQLite and an empty PostgreSQL database.
func Engines(t *testing.T, test func(*testing.T, store.Config)) {
	t.Parallel()
	t.Run("sqlite", func(t *testing.T) {
		t.Parallel()
		test(t, store.Config{Dir: t.TempDir()})
	})
	t.Run("postgres", func(t *testing.T) {
		t.Parallel()
		test(t, store.Config{URL: testenv.Postgres(t)})
	})
}

// Open opens a store that closes with the test.
func Open(t testing.TB, config store.Config) *store.Store {
	t.Helper()
	s, err := store.Open(t.Context(), config)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = s.Close() })
	return s
}
