package store_test

import (
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"flag"
	"io"
	"log/slog"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/weir/weir/app/jobs"
	"github.com/weir/weir/app/store"
	"github.com/weir/weir/i18n"
	"github.com/weir/weir/internal/admin/access"
	"github.com/weir/weir/internal/admin/drafts"
	"github.com/weir/weir/internal/database"
	"github.com/weir/weir/internal/provenance"
	"github.com/weir/weir/internal/testenv"
	"github.com/weir/weir/internal/testenv/storetest"
)

// Each folder in testdata holds a database and a backup as one release wrote them. They never change.
var release = flag.String("release", "", "write the files of this release to a new folder in testdata")

func TestEarlierReleasesOpenWhole(t *testing.T) {
	if *release != "" {
		writeRelease(t, filepath.Join("testdata", *release))
	}
	for _, folder := range must(os.ReadDir("testdata")) {
		read := func(name string) []byte { return must(os.ReadFile(filepath.Join("testdata", folder.Name(), name))) }
		t.Run(folder.Name()+"/database", func(t *testing.T) {
			dir := t.TempDir()
			writeFile(t, filepath.Join(dir, "weir.db"), must(io.ReadAll(must(gzip.NewReader(bytes.NewReader(read("weir.db.gz")))))))
			s := storetest.Open(t, store.Config{Dir: dir})
			checkEveryRow(t, s, read("backup.gz"))
			checkRelease(t, s, string(read("token.txt")))
		})
		t.Run(folder.Name()+"/backup", func(t *testing.T) {
			storetest.Engines(t, func(t *testing.T, config store.Config) {
				s := storetest.Open(t, config)
				must(s.Restore(t.Context(), bytes.NewReader(read("backup.gz")), store.RestoreOptions{}))
				checkEveryRow(t, s, read("backup.gz"))
				checkRelease(t, s, string(read("token.txt")))
			})
		})
	}
}

func writeFile(t *testing.T, path string, data []byte) {
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, data, 0o644)); err != nil {
		t.Fatal(err)
	}
}

// sampleRunner defines a job that dies if told to, and otherwise sends its argument to ran.
func sampleRunner(s *store.Store, ran chan<- string) (*jobs.Runner, *jobs.Kind[string]) {
	r := must(jobs.New(jobs.Config{Store: s, Logger: slog.New(slog.DiscardHandler)}))
	return r, must(jobs.Define(r, "sample", func(_ context.Context, job jobs.Job[string]) error {
		if job.Args == "die" {
			return jobs.Permanent(errors.New("died"))
		}
		ran <- job.Args
		return nil
	}, jobs.Options{}))
}

func writeRelease(t *testing.T, folder string) {
	ctx, s := t.Context(), storetest.Open(t, store.Config{Dir: t.TempDir()})
	must(s.Commit(ctx, story()))
	secret := must(keyring(s).Create(ctx, access.Token{Name: "polish", Role: "editor", Locales: []string{"pl"}}))
	r, kind := sampleRunner(s, nil)
	err := errors.Join(kind.Enqueue(ctx, "die"), r.Start(ctx))
	testenv.Eventually(t, "the job dies", func() bool { return len(must(r.DeadLetters(ctx, 0, 0))) == 1 })
	err = errors.Join(err, r.Stop(ctx), kind.Enqueue(ctx, "waiting", jobs.KeyFor("key", 100*365*24*time.Hour)))
	fillOtherTables(t, s)
	writeFile(t, filepath.Join(folder, "backup.gz"), backup(t, s))
	if err := errors.Join(err, s.Close()); err != nil {
		t.Fatal(err)
	}
	writeFile(t, filepath.Join(folder, "weir.db.gz"), zipped(string(must(os.ReadFile(s.String())))))
	writeFile(t, filepath.Join(folder, "token.txt"), []byte(secret))
}

// fillOtherTables gives a row to each table that edits, tokens and jobs leave empty.
func fillOtherTables(t *testing.T, s *store.Store) {
	ctx, db := t.Context(), database.Of(s)
	must(db.Secrets(ctx, "session"))
	links := provenance.Batch{ID: "batch", Locale: "pl", Time: time.Now(), Links: []provenance.Link{{Translation: 1, Source: math.MaxUint64 / 3 * 2}}}
	must(0, errors.Join(
		drafts.New(db).Put(ctx, drafts.Draft{Locale: "pl", Key: "a", Text: "Żółć", Author: "polish", Machine: true}, nil),
		s.SetLanguage(ctx, "es", new(false)),
		s.Provenance().Add(ctx, links, map[uint64]string{links.Links[0].Source: "Source"}),
		s.SetImportPreview(ctx, "file", "conflicts"),
	))
	must(s.DB().Exec(`INSERT INTO weir_ended_sessions VALUES (-9007199254740993, 1800000000000000, 4900000000000000);
		INSERT INTO weir_revoked_tokens VALUES ('digest');
		INSERT INTO weir_schedules VALUES ('schedule', 1800000000000000);
		INSERT INTO weir_certificates VALUES ('https://acme.test/dir example.com', 'UEVN', 1800000000000000);
		INSERT INTO weir_machine_runs VALUES ('es', 1, 0, 3, 2, 1, '')`))
	for _, table := range must(database.Column[string](ctx, db.Reader, db.Dialect.Tables)) {
		if strings.HasPrefix(table, "weir_") && table != "weir_sessions" && len(must(database.Column[int](ctx, db.Reader, "SELECT 1 FROM "+table))) == 0 {
			t.Fatalf("%s has no row", table)
		}
	}
}

// checkEveryRow requires that the store holds each row of a backup. Later schemas add their columns at the end.
func checkEveryRow(t *testing.T, s *store.Store, file []byte) {
	text := func(file []byte) string { return string(must(io.ReadAll(must(gzip.NewReader(bytes.NewReader(file)))))) }
	held, rows := text(backup(t, s)), 0
	for line := range strings.Lines(text(file)) {
		if row, isRow := strings.CutSuffix(line, "]}\n"); isRow && strings.HasPrefix(line, `{"table"`) {
			if rows++; !strings.Contains(held, row+"]") && !strings.Contains(held, row+",") {
				t.Errorf("a row is lost or changed: %s", line)
			}
		}
	}
	if rows == 0 {
		t.Error("the backup has no rows")
	}
}

func checkRelease(t *testing.T, s *store.Store, secret string) {
	ctx := t.Context()
	events := must(s.Events(ctx, i18n.EventQuery{}))
	if len(events) != 6 || events[3].Kind != i18n.Reverted || events[3].Previous.Text != "007" || events[4].Paths[0] != "/p" {
		t.Fatalf("history %+v", events)
	}
	want := story()[2].Edit
	want.Revision, want.Time = 3, events[2].Time
	if got := must(s.Snapshot(ctx, "pl")); len(got.Edits) != 1 || got.Edits[0] != want {
		t.Errorf("edits %+v", got)
	}
	if got := must(s.Commit(ctx, append(story()[2:3], save("de", "b", "new")))); len(got) != 1 || got[0].Revision != 7 || got[0].Previous.Revision != 6 {
		t.Errorf("a repeated delivery and a new edit logged %+v", got)
	}
	if got := must(keyring(s).Authenticate(ctx, secret)); got.Name != "polish" || got.Role != "editor" || got.Locales[0] != "pl" {
		t.Errorf("token %+v", got)
	}
	ran := make(chan string, 2)
	r, kind := sampleRunner(s, ran)
	if dead := must(r.DeadLetters(ctx, 0, 0)); len(dead) != 1 || dead[0].Error != "died" || string(dead[0].Args) != `"die"` {
		t.Errorf("dead letters %+v", dead)
	}
	if err := errors.Join(kind.Enqueue(ctx, "repeat", jobs.Key("key")), r.Start(ctx)); err != nil {
		t.Fatal(err)
	}
	testenv.Eventually(t, "the waiting job runs", func() bool { return len(ran) > 0 })
	if err := r.Stop(ctx); err != nil || len(ran) != 1 || <-ran != "waiting" {
		t.Errorf("the wrong jobs ran; %v", err)
	}
}
