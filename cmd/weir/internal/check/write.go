package check

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"
	"testing/fstest"

	"github.com/weir/weir/i18n/format"
	"github.com/weir/weir/i18n/message"
)

// An Addition is a catalog file of the default locale with more keys.
type Addition struct {
	File string // within the site's folder
	Text []byte
	Keys []string
}

// An inserter adds one message to a file's text, and leaves every other byte as it is.
type inserter func(text string, n name, value string) (string, error)

var errNoContexts = errors.New("only PO files can be given a key with a context")

// AddKeys returns the default locale's files with the keys that views and Go code use and they lack. Each
// gets itself as its text, which is what pages show for it already.
func (r *Report) AddKeys() (additions []Addition, err error) {
	c := r.checker
	if c.Messages == nil || c.Views == nil {
		return nil, nil // the report says why
	}
	files, byFile := c.filesByNamespace(), map[string][]absentKey{}
	for _, n := range c.absentKeys() {
		file, local := files[""], n
		if namespace, key, ok := strings.Cut(n.key, ":"); ok && namespace != "" && files[namespace] != "" {
			file, local.key = files[namespace], key
		}
		byFile[file] = append(byFile[file], absentKey{local, n.key})
	}
	for _, file := range slices.Sorted(maps.Keys(byFile)) {
		addition, err := c.addTo(file, byFile[file])
		if err != nil {
			return nil, fmt.Errorf("no keys were added to %s: %w", addition.File, err)
		}
		additions = append(additions, addition)
	}
	return additions, nil
}

// An absentKey is a name as its file is to have it, and the key as it is used, perhaps with a namespace.
type absentKey struct {
	name
	used string
}

// filesByNamespace returns the default locale's files. "" has the one for keys without a namespace.
func (c *checker) filesByNamespace() map[string]string {
	files, last := map[string]string{}, ""
	for entry := range c.Messages.Catalogs().Entries(c.Messages.Default()) {
		if entry.File != last {
			namespace := format.Namespace(entry.File)
			if last, files[namespace] = entry.File, entry.File; !strings.HasPrefix(entry.Key, namespace+":") {
				files[""] = cmp.Or(files[""], entry.File)
			}
		}
	}
	files[""] = cmp.Or(files[""], c.fileOf(c.Messages.Default()), c.Messages.Default()+".json")
	return files
}

func (c *checker) addTo(file string, absent []absentKey) (Addition, error) {
	addition := Addition{File: path.Join("locales", file)}
	old, err := fs.ReadFile(c.files, addition.File)
	if errors.Is(err, fs.ErrNotExist) {
		old, err = []byte("{}\n"), nil
	}
	if err == nil {
		addition.Text, err = c.insertAll(file, old, absent)
	}
	if err == nil {
		err = c.confirm(file, old, addition.Text, absent)
	}
	for _, n := range absent {
		addition.Keys = append(addition.Keys, n.used)
	}
	return addition, err
}

func (c *checker) absentKeys() (absent []name) {
	seen := map[name]bool{}
	note := func(n name) {
		if !seen[n] && c.isAbsent(n) {
			absent = append(absent, n)
		}
		seen[n] = true
	}
	for _, use := range c.Uses() {
		note(name{use.Context, use.Key})
	}
	for _, use := range c.program.uses {
		if !use.hasContext {
			note(use.name)
		}
	}
	return absent
}

func (c *checker) inserterFor(file string) (inserter, error) {
	switch strings.ToLower(path.Ext(file)) {
	case ".json", ".arb":
		return insertJSON, nil
	case ".yaml", ".yml":
		return func(text string, n name, value string) (string, error) {
			return insertYAML(text, n, value, c.Messages.Default())
		}, nil
	case ".toml":
		return insertTOML, nil
	case ".po":
		return insertPO, nil
	case ".xlf", ".xliff":
		return insertXLIFF, nil
	}
	return nil, errors.New("it is not a text file; add the keys to its source")
}

func (c *checker) insertAll(file string, old []byte, names []absentKey) ([]byte, error) {
	insert, err := c.inserterFor(file)
	if err != nil {
		return nil, err
	}
	body, _ := bytes.CutPrefix(old, []byte("\ufeff"))
	crlf := bytes.Contains(body, []byte("\r\n"))
	text := strings.ReplaceAll(string(body), "\r\n", "\n")
	syntax := message.ICU
	for entry := range c.Messages.Catalogs().Entries(c.Messages.Default()) {
		syntax = entry.Message.Syntax()
		break
	}
	for _, n := range names {
		value := n.used
		if syntax == message.ICU {
			value = message.Literal(value, c.Messages.Default()).ICU()
		}
		if text, err = insert(text, n.name, value); err != nil {
			return nil, fmt.Errorf("%s: %w", n, err)
		}
	}
	if crlf {
		text = strings.ReplaceAll(text, "\n", "\r\n")
	}
	return append(bytes.Clone(old[:len(old)-len(body)]), text...), nil
}

// confirm reads the new text back, so that a layout that the inserters misjudge costs no message.
func (c *checker) confirm(file string, old, text []byte, added []absentKey) error {
	read := func(text []byte) ([]format.Entry, error) {
		options := format.Options{Format: format.Format(c.Settings.Format), Default: c.Settings.DefaultLocale}
		alone, err := format.Load(fstest.MapFS{file: {Data: text}}, options)
		if err != nil {
			return nil, fmt.Errorf("the result would not load: %w", err)
		}
		return alone.Locales[c.Messages.Default()], nil
	}
	before, errBefore := read(old)
	entries, err := read(text)
	if err := cmp.Or(err, errBefore); err != nil {
		return err
	}
	after := map[name]*message.Message{}
	for _, entry := range entries {
		after[name{entry.Context, entry.Key}] = entry.Message
	}
	for _, entry := range before {
		if n := (name{entry.Context, entry.Key}); after[n] == nil || after[n].ICU() != entry.Message.ICU() {
			return fmt.Errorf("%s would change", n)
		}
	}
	for _, n := range added {
		if after[n.name] == nil {
			return fmt.Errorf("%s would not be read back", n)
		}
	}
	return nil
}
