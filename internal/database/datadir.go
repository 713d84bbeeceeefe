package database

import (
	"os"
	"path/filepath"
)

// MakeDataDir creates a data folder, private to its owner and ignored by git. One that exists is left as it is.
func MakeDataDir(dir string) error {
	if info, err := os.Stat(dir); err == nil && info.IsDir() {
		return nil
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(dir, ".gitignore"), []byte("*\n"), 0o600)
}
