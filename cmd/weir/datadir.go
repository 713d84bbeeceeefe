package main

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/weir/weir/internal/database"
)

// The commands keep a site's data folder in the site's folder. A Go program keeps it in its working
// folder, which with os.DirFS("site") is the one above. This file tells the two apart.

// demoMark is a file in a data folder that "weir serve" made for the demo.
const demoMark = "demo"

func exists(path ...string) bool {
	_, err := os.Stat(filepath.Join(path...))
	return err == nil
}

func holdsProgram(dir string) bool { return exists(dir, "go.mod") || exists(dir, "main.go") }

// markDemo marks a data folder as the demo's, unless it has a database already.
func markDemo(dataDir string) error {
	if exists(database.File(dataDir)) {
		return nil
	}
	if err := database.MakeDataDir(dataDir); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(dataDir, demoMark), []byte("This folder was made for Weir's demo site.\n"), 0o600)
}

// programFolder returns the folder from which a Go program would serve the site, or "" if there is no sign of one.
func (f folder) programFolder(dataDir string) string {
	if f.dir == "" || holdsProgram(f.dir) {
		return ""
	}
	above := []string{filepath.Join(f.dir, "..")}
	if filepath.IsLocal(f.dir) && !sameFile(f.dir, ".") {
		above = append(above, ".")
	}
	for _, dir := range above {
		stored := exists(database.File(filepath.Join(dir, dataDir))) && !exists(dir, dataDir, demoMark)
		if !isSite(dir) && (stored || holdsProgram(dir) && sameFile(projectSite(dir), f.dir)) {
			return dir
		}
	}
	return ""
}

// dataFolder places a relative data folder: in the site's folder, unless only its program has a database.
func (f folder) dataFolder(name string) string {
	own := filepath.Join(f.dir, name)
	if program := f.programFolder(name); program != "" && !exists(database.File(own)) {
		return filepath.Join(program, name)
	}
	return own
}

// checkOneDatabase fails if both the site's folder and its program's have a database in the data folder of this name.
func (f folder) checkOneDatabase(name string) error {
	program := f.programFolder(name)
	own, programs := filepath.Join(f.dir, name), filepath.Join(program, name)
	if program != "" && holdsProgram(program) && exists(database.File(own)) && exists(database.File(programs)) {
		return fmt.Errorf("there are two databases, in %s (the Go program's) and in %s: name one with --data-dir, or delete the other", programs, own)
	}
	return nil
}
