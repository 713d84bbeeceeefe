package main

import (
	"cmp"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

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
	return slices.ContainsFunc([]string{"views/pages", "locales", "weir.yaml"}, func(name string) bool { return exists(dir, name) })
}

// projectSite returns the site's folder in a Go project, which is dir itself or dir/site, or else "".
func projectSite(dir string) string {
	for _, site := range []string{dir, filepath.Join(dir, "site")} {
		if isSite(site) {
			return site
		}
	}
	return ""
}

// siteParts are the names in a site's folder that Weir reads.
var siteParts = []string{"locales", "views", "data", "content", "static", "weir.yaml"}

// siteOfFile returns the folder of the site that reads a file, or would, and the file's name in it.
// Both are empty if no site does.
func siteOfFile(file string) (dir, name string) {
	target, err := filepath.EvalSymlinks(file)
	if err != nil {
		target = file // it is yet to be written
	}
	for _, path := range []string{file, target} {
		path, _ = filepath.Abs(path)
		for part := path; part != filepath.Dir(part); part = filepath.Dir(part) {
			if dir := filepath.Dir(part); slices.Contains(siteParts, filepath.Base(part)) && isSite(dir) {
				return dir, strings.TrimPrefix(filepath.ToSlash(path[len(dir):]), "/")
			}
		}
	}
	return "", ""
}

// sameFile reports whether two paths lead to one existing file or folder.
func sameFile(a, b string) bool {
	first, errA := os.Stat(a)
	second, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(first, second)
}
