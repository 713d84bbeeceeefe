package store_test

import (
	"bytes"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"reflect"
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

func TestWritesToADeletedDatabaseAreRefused(t *testing.T) {
	for name, remove := range map[string]func(dir string) error{
		"folder": os.RemoveAll,
		"log":    func(dir string) error { return os.Remove(filepath.Join(dir, "weir.db-wal")) },
		"replaced": func(dir string) error {
			writeFile(t, filepath.Join(dir, "other"), nil)
			return os.Rename(filepath.Join(dir, "other"), filepath.Join(dir, "weir.db"))
		},
	} {
		var log strings.Builder
		dir := filepath.Join(t.TempDir(), "data")
		s := storetest.Open(t, store.Config{Dir: dir, Logger: slog.New(slog.NewTextHandler(&log, nil))})
		must(s.DB().Exec(`CREATE TABLE orders (id BIGINT)`))
		must(0, remove(dir))
		if _, err := s.Commit(t.Context(), []i18n.Change{save("de", "k", "v")}); err == nil || !strings.Contains(err.Error(), "deleted") {
			t.Errorf("%s: an edit gives %v", name, err)
		}
		if _, err := s.DB().Exec(`INSERT INTO orders VALUES (1)`); err == nil {
			t.Errorf("%s: the application's write was accepted", name)
		}
		if !strings.Contains(log.String(), "deleted") {
			t.Errorf("%s: the log is %q", name, &log)
		}
	}
}

func TestEditsSurviveAStrictIsolationLevel(t *testing.T) {
	t.Parallel()
	url := testenv.Postgres(t) + "&default_transaction_isolation="
	for _, level := range []string{"repeatable%20read", "serializable"} {
		var wg sync.WaitGroup
		for server, s := range []*store.Store{storetest.Open(t, store.Config{URL: url + level}), storetest.Open(t, store.Config{URL: url + level})} {
			wg.Go(func() {
				for i := range 20 {
					if _, err := s.Commit(t.Context(), []i18n.Change{save("de", fmt.Sprint(server, "-", i), level)}); err != nil {
						t.Errorf("%s: %v", level, err)
						return
					}
				}
			})
		}
		wg.Wait()
	}
}

func TestSecretsAreMadeOnceAndKeptByBackups(t *testing.T) {
	storetest.Engines(t, func(t *testing.T, config store.Config) {
		ctx, s := t.Context(), storetest.Open(t, config)
		made := make([][]database.Secret, 4)
		var wg sync.WaitGroup
		for i := range made {
			wg.Go(func() { made[i] = must(database.Of(s).Secrets(ctx, "a")) })
		}
		wg.Wait()
		must(0, database.Of(s).RotateSecret(ctx, "a", false))
		target := storetest.Open(t, store.Config{Dir: t.TempDir()})
		other := must(database.Of(target).Secrets(ctx, "a"))
		must(target.Restore(ctx, bytes.NewReader(backup(t, s)), store.RestoreOptions{}))
		kept := must(database.Of(target).Secrets(ctx, "a"))
		if len(kept) != 2 || kept[0].Value == kept[1].Value || other[0].Value == kept[1].Value {
			t.Fatalf("restored %v", kept)
		}
		for _, secrets := range made {
			if !reflect.DeepEqual(secrets, kept[1:]) {
				t.Errorf("a server got %v, want %v", secrets, kept[1:])
			}
		}
		must(0, database.Of(s).RotateSecret(ctx, "a", true))
		if left := must(database.Of(s).Secrets(ctx, "a")); len(left) != 1 || left[0].Generation != 3 {
			t.Errorf("after revoking: %v", left)
		}
	})
}

func TestABackupCanHoldEveryColumn(t *testing.T) {
	s := storetest.Open(t, store.Config{Dir: t.TempDir()})
	odd := must(database.Column[string](t.Context(), s.DB(), `SELECT t.name || '.' || c.name FROM sqlite_schema t, pragma_table_info(t.name) c
		WHERE t.type = 'table' AND t.name LIKE 'weir%' AND t.name <> 'weir_migrations' AND c.type NOT IN ('TEXT', 'BIGINT')`))
	if len(odd) > 0 {
		t.Errorf("these are neither TEXT nor BIGINT: %v", odd)
	}
}

func TestOldPurgesArePrunedAndEditsStay(t *testing.T) {
	storetest.Engines(t, func(t *testing.T, config store.Config) {
		ctx, s := t.Context(), storetest.Open(t, config)
		must(s.Commit(ctx, []i18n.Change{save("de", "k", "first"), save("de", "k", "second")}))
		for _, revision := range []int64{100, 2099} { // the second reaches the next hundred, and so prunes
			must(s.Commit(ctx, []i18n.Change{{Event: i18n.Event{Kind: i18n.Purged}}}))
			must(s.DB().Exec(`UPDATE weir_head SET revision = $1`, revision))
		}
		must(s.Commit(ctx, []i18n.Change{{Event: i18n.Event{Kind: i18n.Invalidated}}}))
		events := must(s.Events(ctx, i18n.EventQuery{}))
		if len(events) != 4 || events[1].Previous.Text != "first" || events[2].Revision != 101 || must(s.Head(ctx)).Revision != 2100 {
			t.Errorf("%d events, the third of them %+v", len(events), events[2])
		}
	})
}

func TestARestoreBringsBackNoRevokedToken(t *testing.T) {
	storetest.Engines(t, func(t *testing.T, config store.Config) {
		ctx, s := t.Context(), storetest.Open(t, config)
		create := func(name string) string {
			return must(keyring(s).Create(ctx, access.Token{Name: name, Role: "editor"}))
		}
		kept, leaked := create("kept"), create("leaked")
		file := backup(t, s)
		must(0, keyring(s).Revoke(ctx, "leaked"))
		for range 2 {
			must(s.Restore(ctx, bytes.NewReader(file), store.RestoreOptions{Replace: true}))
			must(keyring(s).Authenticate(ctx, kept))
			if _, err := keyring(s).Authenticate(ctx, leaked); err == nil {
				t.Fatal("the revoked token works again")
			}
		}
		must(keyring(s).Authenticate(ctx, create("leaked")))
	})
}
