package store_test

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"

	"github.com/weir/weir/app/store"
	"github.com/weir/weir/i18n"
	"github.com/weir/weir/internal/admin/access"
	"github.com/weir/weir/internal/database"
	"github.com/weir/weir/internal/testenv"
	"github.com/weir/weir/internal/testenv/storetest"
)

func TestMain(m *testing.M) { testenv.RunWithoutLeaks(m) }

func TestServersStartTogether(t *testing.T) {
	storetest.Engines(t, func(t *testing.T, config store.Config) {
		heads := make([]i18n.Position, 5)
		var wg sync.WaitGroup
		for i := range heads {
			wg.Go(func() {
				s, err := store.Open(t.Context(), config)
				if err != nil {
					t.Error(err)
					return
				}
				defer s.Close()
				heads[i] = must(s.Head(t.Context()))
			})
		}
		wg.Wait()
		for _, head := range heads {
			if head != heads[0] || head.Epoch == "" {
				t.Fatalf("heads differ: %v", heads)
			}
		}
	})
}

func TestNewerDatabaseIsRefusedUntouched(t *testing.T) {
	for name, upgrade := range map[string]string{
		"weir":  `INSERT INTO weir_migrations (version_id, is_applied) VALUES (999, true)`,
		"river": `INSERT INTO river_migration (line, version) VALUES ('main', 999)`,
	} {
		t.Run(name, func(t *testing.T) {
			storetest.Engines(t, func(t *testing.T, config store.Config) {
				s := storetest.Open(t, config)
				must(s.DB().Exec(strings.Replace(upgrade, "river_", strings.TrimSuffix(database.Of(s).Jobs(), "job"), 1)))
				must(s.DB().Exec(`DELETE FROM weir_head`)) // any successful start would put it back
				if _, err := store.Open(t.Context(), config); !errors.Is(err, database.ErrNewer) {
					t.Fatalf("got %v", err)
				}
				if head, err := s.Head(t.Context()); err == nil {
					t.Errorf("the database was written to: %v", head)
				}
			})
		})
	}
}

func TestErrorsHoldNoPassword(t *testing.T) {
	addr := testenv.FreeAddr(t)
	for _, url := range []string{
		"postgres://weir:hunter2@" + addr + "/db",
		"postgres://" + addr + "/db?password=hunter2",
		"postgres://" + addr + "/db?password=hunter2&sslmode=sometimes",
		"postgres://" + addr + "/db?sslpassword=hunter2&connect_timeout=soon",
		"postgres://weir:hunter2%zz@" + addr + "/db",
		"postgres://" + addr + "/hunter2@" + addr + "/db",
		"postgres://" + addr + "#hunter2@" + addr + "/db",
		"mysql://weir:hunter2@" + addr + "/db",
	} {
		if _, err := store.Open(t.Context(), store.Config{URL: url}); err == nil || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%s: %v", url, err)
		}
	}
	s := storetest.Open(t, store.Config{URL: strings.Replace(testenv.Postgres(t), "weir@", "weir:hunter2@", 1)})
	if strings.Contains(s.String(), "hunter2") {
		t.Error(s)
	}
}

func TestDataFolder(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "a b#c%41", "data")
	s := storetest.Open(t, store.Config{Dir: dir})
	must(s.Commit(t.Context(), []i18n.Change{save("de", "k", "v")}))
	for _, name := range []string{"weir.db", "weir.db-wal"} {
		if info := must(os.Stat(filepath.Join(dir, name))); info.Size() == 0 || info.Mode().Perm() != 0o600 && runtime.GOOS != "windows" {
			t.Errorf("%s has mode %v and %d bytes", name, info.Mode(), info.Size())
		}
	}
	var synchronous int
	if err := database.Of(s).Writer.QueryRow(`PRAGMA synchronous`).Scan(&synchronous); err != nil || synchronous != 2 {
		t.Errorf("commits are not synced: %d, %v", synchronous, err)
	}
}

func TestUnusableFolderIsNamed(t *testing.T) {
	dir := t.TempDir()
	file, junk := filepath.Join(dir, "weir.db"), bytes.Repeat([]byte("not SQLite\n"), 100)
	if err := os.WriteFile(file, junk, 0o600); err != nil {
		t.Fatal(err)
	}
	for folder, want := range map[string]string{dir: "not a database", file: "must be writable"} {
		if _, err := store.Open(t.Context(), store.Config{Dir: folder}); err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), folder) {
			t.Errorf("%s: got %v, want %q", folder, err, want)
		}
	}
	if !bytes.Equal(must(os.ReadFile(file)), junk) {
		t.Error("a file that is not a database was changed")
	}
}

func TestFullDiskFailsOnlyTheWrite(t *testing.T) {
	ctx, s := t.Context(), storetest.Open(t, store.Config{Dir: t.TempDir()})
	must(s.Commit(ctx, []i18n.Change{save("de", "k", "old")}))
	large := []i18n.Change{save("de", "k", strings.Repeat("x", 1<<20))}

	must(database.Of(s).Writer.Exec(`PRAGMA max_page_count = 1`)) // the file cannot grow
	if _, err := s.Commit(ctx, large); err == nil || !strings.Contains(err.Error(), "disk is full") || !strings.Contains(err.Error(), s.String()) {
		t.Fatalf("got %v", err)
	}
	if got := must(s.Snapshot(ctx, "de")); got.Revision != 1 || got.Edits[0].Text != "old" {
		t.Fatalf("after the failure the revision is %d", got.Revision)
	}
	must(database.Of(s).Writer.Exec(`PRAGMA max_page_count = 100000`))
	if events := must(s.Commit(ctx, large)); events[0].Revision != 2 {
		t.Errorf("with room again the revision is %d", events[0].Revision)
	}
}

func keyring(s *store.Store) *access.Keyring { return access.New(database.Of(s), "the owner's secret") }

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}
