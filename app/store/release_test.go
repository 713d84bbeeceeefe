package store_test

import (
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"flag"
	"io"
	"log/slog"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/weir/weir/app/jobs"
	"github.com/weir/weir/app/store"
	"github.com/weir/weir/i18n"
	"github.com/weir/weir/internal/admin/access"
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
			checkRelease(t, storetest.Open(t, store.Config{Dir: dir}), string(read("token.txt")))
		})
		t.Run(folder.Name()+"/backup", func(t *testing.T) {
			storetest.Engines(t, func(t *testing.T, config store.Config) {
				s := storetest.Open(t, config)
				must(s.Restore(t.Context(), bytes.NewReader(read("backup.gz")), store.RestoreOptions{}))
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
	writeFile(t, filepath.Join(folder, "backup.gz"), backup(t, s))
	if err := errors.Join(err, s.Close()); err != nil {
		t.Fatal(err)
	}
	writeFile(t, filepath.Join(folder, "weir.db.gz"), zipped(string(must(os.ReadFile(s.String())))))
	writeFile(t, filepath.Join(folder, "token.txt"), []byte(secret))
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
