package scaffold

import (
	"cmp"
	_ "embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/weir/weir/views"
)

//go:embed main.go.txt
var mainFile []byte

var (
	// A build from changed files, or without version control, has no version that a go.mod could ask for.
	fetchable     = regexp.MustCompile(`^v\d+\.\d+\.\d+[-\w.]*$`)
	notModulePath = regexp.MustCompile(`[^-\w.~/]+`)
)

// Config says what to write besides the site's folder.
type Config struct {
	Go      bool   // add main.go and go.mod
	Module  string // default: the folder's name
	Version string // of Weir, for go.mod; without one "go mod tidy" picks the latest
}

// Write creates a site in dir. If any of its files exists already, it writes nothing.
func Write(dir string, config Config) error {
	files, err := siteFiles()
	if err != nil {
		return err
	}
	if config.Go {
		files["main.go"] = mainFile
		if files["go.mod"], err = config.goMod(dir); err != nil {
			return err
		}
	}
	for name := range files {
		if _, err := os.Lstat(filepath.Join(dir, name)); !errors.Is(err, fs.ErrNotExist) {
			return cmp.Or(err, fmt.Errorf("%s exists already, so nothing was written", filepath.Join(dir, name)))
		}
	}
	for name, text := range files {
		name = filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(name), 0o755); err != nil {
			return err
		}
		if err := os.WriteFile(name, text, 0o644); err != nil {
			return err
		}
	}
	return ignoreData(dir)
}

func siteFiles() (map[string][]byte, error) {
	files := map[string][]byte{}
	return files, fs.WalkDir(views.Demo, ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files[name], err = fs.ReadFile(views.Demo, name)
		}
		return err
	})
}

func (c Config) goMod(dir string) ([]byte, error) {
	if notModulePath.MatchString(c.Module) {
		return nil, fmt.Errorf("%q is not a module path", c.Module)
	}
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	named := strings.Trim(notModulePath.ReplaceAllString(filepath.Base(dir), "-"), "-./")
	text := fmt.Sprintf("module %s\n\ngo 1.26.0\n", cmp.Or(c.Module, named, "site"))
	if fetchable.MatchString(c.Version) {
		text += "\nrequire github.com/weir/weir " + c.Version + "\n"
	}
	return []byte(text), nil
}

// ignoreData keeps the database and the admin token out of git, adding to any .gitignore that is there.
func ignoreData(dir string) error {
	name := filepath.Join(dir, ".gitignore")
	text, err := os.ReadFile(name)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if len(text) > 0 && text[len(text)-1] != '\n' {
		text = append(text, '\n')
	}
	return os.WriteFile(name, append(text, ".weir/\n"...), 0o644)
}
