package database

import (
	"os"
	"path/filepath"
	"testing"
)

func TestOnlyANewFolderIsIgnored(t *testing.T) {
	existing := t.TempDir()
	for dir, want := range map[string]string{existing: "", filepath.Join(existing, "a", ".weir"): "*\n"} {
		if err := MakeDataDir(dir); err != nil {
			t.Fatal(err)
		}
		if got, _ := os.ReadFile(filepath.Join(dir, ".gitignore")); string(got) != want {
			t.Errorf("%s: .gitignore is %q, want %q", dir, got, want)
		}
	}
}
