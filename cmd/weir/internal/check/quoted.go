package check

import (
	"go/scanner"
	"go/token"
	"io/fs"
	"regexp"
	"strconv"
)

var actions = regexp.MustCompile(`(?s)\{\{(.*?)\}\}`)

// quotedTexts returns every string that could reach a view as a key: those in data files, in
// Go files, and in the views' own actions.
func (c *checker) quotedTexts() map[string]bool {
	texts := map[string]bool{}
	for _, data := range c.data {
		addStrings(texts, data)
	}
	note := func(literal string) {
		if text, err := strconv.Unquote(literal); err == nil {
			texts[text] = true
		}
	}
	c.walk(".", ".go", func(file string) error {
		code, err := fs.ReadFile(c.site.Files, file)
		scanStrings(code, note)
		return err
	})
	c.walk("views", ".html", func(file string) error {
		text, err := fs.ReadFile(c.site.Files, file)
		for _, action := range actions.FindAllSubmatch(text, -1) {
			scanStrings(action[1], note)
		}
		return err
	})
	return texts
}

func addStrings(texts map[string]bool, data any) {
	switch data := data.(type) {
	case string:
		texts[data] = true
	case []any:
		for _, item := range data {
			addStrings(texts, item)
		}
	case map[string]any:
		for key, item := range data {
			texts[key] = true
			addStrings(texts, item)
		}
	}
}

// scanStrings finds the string literals of Go code, or of an action, which writes them the same way.
func scanStrings(code []byte, found func(literal string)) {
	var s scanner.Scanner
	s.Init(token.NewFileSet().AddFile("", -1, len(code)), code, nil, 0)
	for _, kind, literal := s.Scan(); kind != token.EOF; _, kind, literal = s.Scan() {
		if kind == token.STRING {
			found(literal)
		}
	}
}
