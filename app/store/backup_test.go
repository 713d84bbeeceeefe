package store_test

import (
	"bytes"
	"compress/gzip"
	"errors"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/weir/weir/app/store"
	"github.com/weir/weir/i18n"
	"github.com/weir/weir/internal/admin/access"
	"github.com/weir/weir/internal/testenv/storetest"
)

func backup(t *testing.T, s *store.Store) []byte {
	var file bytes.Buffer
	must(s.Backup(t.Context(), &file))
	return file.Bytes()
}

func zipped(text string) []byte {
	var file bytes.Buffer
	w := gzip.NewWriter(&file)
	must(w.Write([]byte(text)))
	_ = w.Close()
	return file.Bytes()
}

func TestBackupMovesBetweenEngines(t *testing.T) {
	storetest.Engines(t, func(t *testing.T, config store.Config) {
		ctx := t.Context()
		first, middle, last := storetest.Open(t, store.Config{Dir: t.TempDir()}), storetest.Open(t, config), storetest.Open(t, store.Config{Dir: t.TempDir()})
		events := must(first.Commit(ctx, story()))
		secret := must(keyring(first).Create(ctx, access.Token{Name: "ci", Role: "admin"}))
		must(first.DB().Exec(`CREATE TABLE orders (id BIGINT)`))
		before := must(middle.Head(ctx))

		summary := must(middle.Restore(ctx, bytes.NewReader(backup(t, first)), store.RestoreOptions{}))
		if want := (store.Summary{Edits: 2, History: 6, Tokens: 1, Omitted: []string{"orders"}}); !reflect.DeepEqual(summary, want) {
			t.Errorf("summary %+v", summary)
		}
		must(last.Restore(ctx, bytes.NewReader(backup(t, middle)), store.RestoreOptions{}))
		for _, s := range []*store.Store{middle, last} {
			if got := must(s.Events(ctx, i18n.EventQuery{})); !reflect.DeepEqual(got, events) {
				t.Errorf("history %+v", got)
			}
			if got := must(s.Snapshot(ctx, "pl")); got.Revision != 6 || got.Edits[0] != events[2].Edit || got.Epoch == before.Epoch || got.Epoch == must(first.Head(ctx)).Epoch {
				t.Errorf("snapshot %+v", got)
			}
			if got := must(keyring(s).Authenticate(ctx, secret)); got.Name != "ci" {
				t.Errorf("token %+v", got)
			}
			if got := must(s.Commit(ctx, story()[1:3])); len(got) != 1 || got[0].Revision != 7 {
				t.Errorf("a new edit and a repeated delivery logged %+v", got)
			}
		}
	})
}

func TestRestoreLosesNothingUnasked(t *testing.T) {
	storetest.Engines(t, func(t *testing.T, config store.Config) {
		ctx, s := t.Context(), storetest.Open(t, config)
		must(s.Commit(ctx, story()))
		file := backup(t, s)
		must(s.Commit(ctx, []i18n.Change{save("de", "later", "x")}))
		session, head := must(keyring(s).StartSession(ctx, access.Token{Name: access.OwnerName}, time.Now().Add(time.Hour))), must(s.Head(ctx))

		if _, err := s.Restore(ctx, bytes.NewReader(file), store.RestoreOptions{}); !errors.Is(err, store.ErrNotEmpty) {
			t.Errorf("over data: %v", err)
		}
		flipped := bytes.Clone(file)
		flipped[len(flipped)-6] ^= 1
		for _, bad := range []struct {
			file []byte
			want string
		}{
			{nil, "not a Weir backup"}, {[]byte("SQLite format 3\x00"), "not a Weir backup"}, {zipped(`{}`), "not a Weir backup"},
			{file[:len(file)-4], "cut short"}, {file[:len(file)-40], "cut short"}, {flipped, "damaged"},
			{zipped(`{"weir_backup":1} {"table":"orders","row":[1]}`), "damaged"}, {zipped(`{"weir_backup":99}`), "newer version"},
		} {
			if _, err := s.Restore(ctx, bytes.NewReader(bad.file), store.RestoreOptions{Replace: true}); err == nil || !strings.Contains(err.Error(), bad.want) {
				t.Errorf("got %v, want %q", err, bad.want)
			}
		}
		if got := must(s.Snapshot(ctx, "de")); got.Position != head || len(got.Edits) != 2 {
			t.Fatalf("refused restores left %+v", got)
		}

		must(s.Restore(ctx, bytes.NewReader(file), store.RestoreOptions{Replace: true}))
		if got := must(s.Snapshot(ctx, "de")); got.Revision != 6 || got.Epoch == head.Epoch || len(got.Edits) != 1 {
			t.Errorf("after replacing: %+v", got)
		}
		if _, err := keyring(s).Session(ctx, session); !errors.Is(err, access.ErrNotFound) {
			t.Errorf("the session survived: %v", err)
		}
	})
}

// interrupter runs a function in the middle of a backup.
type interrupter struct {
	bytes.Buffer
	once func()
}

func (w *interrupter) Write(p []byte) (int, error) {
	if w.Len() == 0 {
		w.once()
	}
	return w.Buffer.Write(p)
}

func TestBackupIsOfOneMoment(t *testing.T) {
	storetest.Engines(t, func(t *testing.T, config store.Config) {
		ctx, s, target := t.Context(), storetest.Open(t, config), storetest.Open(t, store.Config{Dir: t.TempDir()})
		must(s.Commit(ctx, story()))
		file := interrupter{once: func() { must(s.Commit(ctx, []i18n.Change{save("de", "meanwhile", "x")})) }}
		must(s.Backup(ctx, &file))
		must(target.Restore(ctx, &file, store.RestoreOptions{}))
		if got := must(target.Snapshot(ctx, "de")); got.Revision != 6 || must(s.Head(ctx)).Revision != 7 {
			t.Errorf("restored %+v", got)
		}
	})
}
