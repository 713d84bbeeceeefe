package scaffold

import (
	"bytes"
	"cmp"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/weir/weir/views"
)

// starters holds the blank site, and the files that Config.Go adds to either site or to one of them.
// The names of those end in .txt, so that Go's tools leave them alone.
//
//go:embed starters
var starters embed.FS

// With Config.Go, the header shows the program's shared data after its banner.
const (
	headerFile = "views/partials/header.html"
	banner     = `{{t "site.banner"}}`
	offer      = `{{with shared "offer"}} · <bdi id="offer">{{.Name}}, {{currency .Price "EUR"}}</bdi>{{end}}`
)

var (
	// A build from changed files, or without version control, has no version that a go.mod could ask for.
	fetchable     = regexp.MustCompile(`^v\d+\.\d+\.\d+[-\w.]*$`)
	notModulePath = regexp.MustCompile(`[^-\w.~/]+`)
)

// Config says what to write.
type Config struct {
	Blank   bool   // one page in one language, in place of the demo
	Go      bool   // add a Go program with its tests, and go.mod
	Module  string // default: the folder's name
	Version string // of Weir, for go.mod; without one "go mod tidy" picks the latest
}

// Write creates a site in dir. If any of its files exists already, it writes nothing.
func Write(dir string, config Config) error {
	files, err := config.files(dir)
	if err != nil {
		return err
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

func (c Config) files(dir string) (_ map[string][]byte, err error) {
	files, program := map[string][]byte{}, "starters/demo-go"
	if c.Blank {
		program, err = "starters/blank-go", addFiles(files, starters, "starters/blank", "")
	} else {
		err = addFiles(files, views.Demo, ".", "")
	}
	if err != nil || !c.Go {
		return files, err
	}
	if header, ok := files[headerFile]; ok {
		files[headerFile] = bytes.Replace(header, []byte(banner), []byte(banner+offer), 1)
	}
	files["go.mod"], err = c.goMod(dir)
	return files, errors.Join(err, addFiles(files, starters, "starters/go", ".txt"), addFiles(files, starters, program, ".txt"))
}

// addFiles reads the files below root, under their names without root and suffix.
func addFiles(files map[string][]byte, from fs.FS, root, suffix string) error {
	return fs.WalkDir(from, root, func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files[strings.TrimSuffix(strings.TrimPrefix(name, root+"/"), suffix)], err = fs.ReadFile(from, name)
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
