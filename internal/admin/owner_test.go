package admin

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestAFileIsToldOnlyWhereTheTokenIs(t *testing.T) {
	dir := t.TempDir()
	journal, err := os.Create(filepath.Join(dir, "journal"))
	if err != nil {
		t.Fatal(err)
	}
	defer journal.Close()
	AnnounceToken(journal, dir, "http://127.0.0.1:3001", "the-secret")
	if text, _ := os.ReadFile(journal.Name()); strings.Contains(string(text), "the-secret") || !strings.Contains(string(text), filepath.Join(dir, "admin-token")) {
		t.Errorf("it says %q", text)
	}
}
