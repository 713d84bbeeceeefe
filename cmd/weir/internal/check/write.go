package check

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"strings"
	"testing/fstest"

	"github.com/weir/weir/i18n/format"
	"github.com/weir/weir/i18n/message"
)

// An Addition is the default locale's catalog file with more keys.
type Addition struct {
	File string // within the site's folder
	Text []byte
	Keys []string
}

// An inserter adds one message to a file's text, and leaves every other byte as it is.
type inserter func(text string, n name, value string) (string, error)

var errNoContexts = errors.New("only PO files can be given a key with a context")

// AddKeys returns the default locale's file with the keys that views and Go code use and it lacks. Each
// gets itself as its text, which is what pages show for it already.
func (r *Report) AddKeys() (Addition, error) {
	c := r.checker
	if c.Messages == nil || c.Views == nil {
		return Addition{}, nil // the report says why
	}
	absent := c.absentKeys()
	if len(absent) == 0 {
		return Addition{}, nil
	}
	file := c.fileOf(c.Messages.Default())
	if file == "" {
		file = c.Messages.Default() + ".json"
	}
	addition := Addition{File: path.Join("locales", file)}
	old, err := fs.ReadFile(c.files, addition.File)
	if errors.Is(err, fs.ErrNotExist) {
		old, err = []byte("{}\n"), nil
	}
	if err == nil {
		addition.Text, err = c.insertAll(file, old, absent)
	}
	if err == nil {
		err = c.confirm(file, addition.Text, absent)
	}
	if err != nil {
		return Addition{}, fmt.Errorf("no keys were added to %s: %w", addition.File, err)
	}
	for _, n := range absent {
		addition.Keys = append(addition.Keys, n.key)
	}
	return addition, nil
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

func (c *checker) insertAll(file string, old []byte, names []name) ([]byte, error) {
	insert, err := c.inserterFor(file)
	if err != nil {
		return nil, err
	}
	body, _ := bytes.CutPrefix(old, []byte("\ufeff"))
	crlf := bytes.Contains(body, []byte("\r\n"))
	text := strings.ReplaceAll(string(body), "\r\n", "\n")
	for _, n := range names {
		value := n.key
		if entries := c.Messages.Catalogs().Locales[c.Messages.Default()]; len(entries) == 0 || entries[0].Message.Syntax() == message.ICU {
			value = message.Literal(n.key, c.Messages.Default()).ICU()
		}
		if text, err = insert(text, n, value); err != nil {
			return nil, fmt.Errorf("%s: %w", n, err)
		}
	}
	if crlf {
		text = strings.ReplaceAll(text, "\n", "\r\n")
	}
	return append(bytes.Clone(old[:len(old)-len(body)]), text...), nil
}

// confirm reads the new text back, so that a layout that the inserters misjudge costs no message.
func (c *checker) confirm(file string, text []byte, added []name) error {
	reread, err := format.Load(fstest.MapFS{file: {Data: text}}, format.Options{Format: format.Format(c.Settings.Format), Default: c.Settings.DefaultLocale})
	if err != nil {
		return fmt.Errorf("the result would not load: %w", err)
	}
	after := map[name]*message.Message{}
	for _, entry := range reread.Locales[c.Messages.Default()] {
		after[name{entry.Context, entry.Key}] = entry.Message
	}
	for _, entry := range c.Messages.Catalogs().Locales[c.Messages.Default()] {
		n := name{entry.Context, entry.Key}
		if entry.File == file && (after[n] == nil || after[n].ICU() != entry.Message.ICU()) {
			return fmt.Errorf("%s would change", n)
		}
	}
	for _, n := range added {
		if after[n] == nil {
			return fmt.Errorf("%s would not be read back", n)
		}
	}
	return nil
}
