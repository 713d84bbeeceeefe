package view

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"strings"
	"text/template"
	"text/template/parse"
)

// A file is one parsed .html file. Its trees are never changed: views work on copies.
type file struct {
	name, path, text string
	trees            map[string]*parse.Tree // its body under its name, and what it defines
}

// readFiles parses the views of each folder, the earlier ones hiding the later.
func readFiles(funcs template.FuncMap, folders ...fs.FS) (map[string]*file, error) {
	files := map[string]*file{}
	var faults []error
	for _, folder := range folders {
		if folder == nil {
			continue
		}
		err := walkViews(folder, func(name, path string) error {
			if files[name] != nil {
				return nil
			}
			text, err := fs.ReadFile(folder, path)
			if err != nil {
				return err
			}
			files[name] = &file{name: name, path: path, text: strings.TrimPrefix(string(text), "\ufeff")}
			faults = append(faults, files[name].parse(funcs))
			return nil
		})
		if err != nil {
			return nil, fmt.Errorf("view: %w", err)
		}
	}
	return files, errors.Join(faults...)
}

// walkViews visits the .html files that are not hidden. A folder that does not exist has none.
func walkViews(folder fs.FS, visit func(name, path string) error) error {
	return fs.WalkDir(folder, ".", func(at string, entry fs.DirEntry, err error) error {
		switch extension := path.Ext(at); {
		case at == "." && errors.Is(err, fs.ErrNotExist):
			return nil
		case err != nil || at == ".":
			return err
		case strings.HasPrefix(entry.Name(), "."):
			if entry.IsDir() {
				return fs.SkipDir
			}
		case !entry.IsDir() && strings.EqualFold(extension, ".html"):
			return visit(strings.TrimSuffix(at, extension), at)
		}
		return nil
	})
}

func (f *file) parse(funcs template.FuncMap) error {
	parsed, err := template.New(f.path).Funcs(funcs).Parse(f.text)
	if err != nil {
		return templateError(err, f.path)
	}
	f.trees = map[string]*parse.Tree{f.name: parsed.Tree}
	defined := map[string]*parse.Tree{}
	for _, t := range parsed.Templates() {
		if t.Name() != f.path {
			defined[t.Name()] = t.Tree
		}
	}
	maps.Copy(f.trees, defined)
	return nil
}
