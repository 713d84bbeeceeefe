package app_test

import (
	"context"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/weir/weir/app"
)

// It is not parallel, since it replaces the standard error of the process.
func TestAFirstStartWritesNoSecretToAJournal(t *testing.T) {
	dataDir := t.TempDir()
	journal, err := os.Create(filepath.Join(t.TempDir(), "journal"))
	if err != nil {
		t.Fatal(err)
	}
	defer journal.Close()
	defer func(stderr *os.File) { os.Stderr = stderr }(os.Stderr)
	os.Stderr = journal

	site, err := app.New(app.Config{
		Files: shop(), DataDir: dataDir, Addr: "127.0.0.1:0", AdminAddr: "127.0.0.1:0", DrainDelay: 1, Logger: slog.New(slog.NewTextHandler(journal, nil)),
	})
	if err != nil {
		t.Fatal(err)
	}
	ctx, stop := context.WithCancel(t.Context())
	go func() { <-site.Ready(); stop() }()
	if err := site.Run(ctx); err != nil {
		t.Fatal(err)
	}
	file := filepath.Join(dataDir, "admin-token")
	token, _ := os.ReadFile(file)
	if text, _ := os.ReadFile(journal.Name()); strings.Contains(string(text), strings.TrimSpace(string(token))) || !strings.Contains(string(text), file) {
		t.Errorf("the token is %q, and the journal says:\n%s", token, text)
	}
}
