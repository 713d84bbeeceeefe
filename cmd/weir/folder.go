package main

import (
	"cmp"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/weir/weir/examples/demo"
)

// A folder is where a site's files are.
type folder struct {
	dir   string // empty for the demo
	files fs.FS
}

// openFolder opens the site in dir.
func openFolder(dir string) (folder, error) {
	if _, err := os.ReadDir(dir); err != nil {
		return folder{}, err
	}
	if !isSite(dir) {
		return folder{}, fmt.Errorf(`%q is not a site: it has no views/pages, locales or weir.yaml ("weir new DIR" writes one)`, dir)
	}
	return folder{dir, os.DirFS(dir)}, nil
}

// folderOrDemo opens the site in dir. With no dir it opens the current folder's site, or else the demo.
func folderOrDemo(dir string) (folder, error) {
	if dir == "" && !isSite(".") {
		return folder{files: demo.Files()}, nil
	}
	return openFolder(cmp.Or(dir, "."))
}

func isSite(dir string) bool {
	return slices.ContainsFunc([]string{"views/pages", "locales", "weir.yaml"}, func(name string) bool {
		_, err := os.Stat(filepath.Join(dir, name))
		return err == nil
	})
}
