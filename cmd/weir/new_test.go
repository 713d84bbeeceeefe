package main

import (
	"path/filepath"
	"strings"
	"testing"
)

func TestNewWritesASiteThatNeedsNoGo(t *testing.T) {
	t.Parallel()
	dir := writeFiles(t, t.TempDir(), map[string]string{".gitignore": "notes.txt"})
	weir(t, "", "new", dir).want(t, 0, "weir dev")
	weir(t, "", "check", dir).want(t, 0, "0 errors, 0 warnings")
	start(t, "serve", dir).shows(t, "/pl/catalogue", "Zostały 42 puszki")
	if got := readFile(t, dir, ".gitignore"); got != "notes.txt\n.weir/\n" {
		t.Errorf(".gitignore is %q", got)
	}
}

func TestNewWritesABlankSite(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	weir(t, "", "new", dir, "--blank", "--go").want(t, 0, "blank site")
	weir(t, "", "check", dir).want(t, 0, "2/2", "0 errors, 0 warnings")
	start(t, "serve", dir).shows(t, "/en/", "<h1>Hello</h1>")
	if !strings.Contains(readFile(t, dir, "pages.go"), "func declare(") {
		t.Error("the program declares nothing")
	}
}

func TestNewOverwritesNothing(t *testing.T) {
	dir := writeFiles(t, t.TempDir(), map[string]string{"weir.yaml": "mine"})
	weir(t, "", "new", dir).want(t, exitFailed, "weir.yaml exists")
	if names, _ := filepath.Glob(filepath.Join(dir, "*")); len(names) != 1 || readFile(t, dir, "weir.yaml") != "mine" {
		t.Errorf("the folder holds %v", names)
	}
}

func TestNewRequiresNoVersionThatCannotBeFetched(t *testing.T) {
	version = "v1.0.0-3-g1a2b3c4" // as "git describe" names an archive
	defer func() { version = "" }()
	dir := t.TempDir()
	weir(t, "", "new", dir, "--go").want(t, 0)
	if got := readFile(t, dir, "go.mod"); strings.Contains(got, version) {
		t.Errorf("go.mod is %q", got)
	}
}

func TestNewNamesTheModule(t *testing.T) {
	t.Parallel()
	dir := filepath.Join(t.TempDir(), "my shop")
	weir(t, "", "new", dir, "--module", "shop").want(t, exitUsage, "--go")
	weir(t, "", "new", dir, "--go").want(t, 0, "go mod tidy")
	if got := readFile(t, dir, "go.mod"); !strings.HasPrefix(got, "module my-shop\n") {
		t.Errorf("go.mod is %q", got)
	}
}
