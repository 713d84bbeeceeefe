package view

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"strings"
	"text/template"
	"text/template/parse"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// A file is one parsed file. Its trees are never changed: views work on copies.
type file struct {
	name, path, text string
	contentType      string
	trees            map[string]*parse.Tree // its body, and what it defines
	body             string                 // the body's key in trees: nearly always name
}

// readFiles parses the views of each folder, the earlier ones hiding the later. It keeps the previous files that are unchanged.
func readFiles(funcs template.FuncMap, previous map[string]*file, folders ...fs.FS) (map[string]*file, error) {
	files := map[string]*file{}
	var faults []error
	for _, folder := range folders {
		if folder == nil {
			continue
		}
		err := walkViews(folder, func(name, path, contentType string) error {
			if files[name] != nil {
				return nil
			}
			text, err := fs.ReadFile(folder, path)
			if err == nil {
				text, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), text)
			}
			if err != nil {
				return err
			}
			if !bytes.ContainsRune(text, '\n') { // text/template counts only line feeds
				text = bytes.ReplaceAll(text, []byte("\r"), []byte("\n"))
			}
			if old := previous[name]; old != nil && old.path == path && old.text == string(text) {
				files[name] = old
				return nil
			}
			files[name] = &file{name: name, path: path, text: string(text), contentType: contentType}
			faults = append(faults, files[name].parse(funcs))
			return nil
		})
		if err != nil {
			return nil, fmt.Errorf("view: %w", err)
		}
	}
	return files, errors.Join(faults...)
}

// walkViews visits the views that are not hidden. A folder that does not exist has none.
func walkViews(folder fs.FS, visit func(name, path, contentType string) error) error {
	return fs.WalkDir(folder, ".", func(at string, entry fs.DirEntry, err error) error {
		extension := path.Ext(at)
		switch contentType := contentTypes[strings.ToLower(extension)]; {
		case at == "." && errors.Is(err, fs.ErrNotExist):
			return nil
		case err != nil || at == ".":
			return err
		case strings.HasPrefix(entry.Name(), "."):
			if entry.IsDir() {
				return fs.SkipDir
			}
		case entry.IsDir():
		case contentType == HTML:
			return visit(strings.TrimSuffix(at, extension), at, contentType)
		case contentType != "":
			return visit(at, at, contentType)
		}
		return nil
	})
}

func (f *file) parse(funcs template.FuncMap) error {
	parsed, err := template.New(f.path).Funcs(funcs).Parse(f.text)
	if err != nil {
		return parseError(err, f)
	}
	f.trees = map[string]*parse.Tree{f.name: parsed.Tree}
	defined := map[string]*parse.Tree{}
	for _, t := range parsed.Templates() {
		if t.Name() != f.path {
			defined[t.Name()] = t.Tree
		}
	}
	maps.Copy(f.trees, defined)
	// A page may fill a block that has its own name, as content.html does. Its body then goes by its path.
	if f.body = f.name; defined[f.name] != nil && len(find[*parse.TemplateNode](parsed.Root)) > 0 {
		f.body, f.trees[f.path] = f.path, parsed.Tree
	}
	return nil
}
