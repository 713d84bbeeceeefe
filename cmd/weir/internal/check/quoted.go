package check

import (
	"go/scanner"
	"go/token"
	"io/fs"
	"maps"
	"path"
	"regexp"
	"slices"
	"strconv"

	"github.com/weir/weir/internal/release"
)

var actions = regexp.MustCompile(`(?s)\{\{(.*?)\}\}`)

// quotedTexts returns every string that could reach a view as a key: those in data files, in
// Go files, and in the views' own actions.
func (c *checker) quotedTexts() map[string]bool {
	texts := maps.Clone(c.program.texts)
	walk(c.files, "data", ".json", func(file string) {
		data, err := release.ReadData(c.files, file)
		if addStrings(texts, data); err != nil {
			c.add(release.ProblemsOf("broken-file", err)...)
		}
	})
	for _, extension := range []string{".html", ".txt", ".xml"} {
		walk(c.files, "views", extension, func(file string) {
			text, _ := fs.ReadFile(c.files, file) // the release has reported one that cannot be read
			for _, action := range actions.FindAllSubmatch(text, -1) {
				scanStrings(texts, action[1])
			}
		})
	}
	return texts
}

// walk visits the files below root that have an extension. It leaves out hidden and vendored ones, and other Go modules.
func walk(files fs.FS, root, extension string, visit func(file string)) {
	_ = fs.WalkDir(files, root, func(file string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || file == root:
		case entry.IsDir():
			_, err := fs.Stat(files, path.Join(file, "go.mod"))
			if err == nil || entry.Name()[0] == '.' || slices.Contains([]string{"vendor", "node_modules", "testdata"}, file) {
				return fs.SkipDir
			}
		case entry.Name()[0] != '.' && path.Ext(file) == extension:
			visit(file)
		}
		return nil
	})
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

// scanStrings adds the string literals of Go code, or of an action, which writes them the same way.
func scanStrings(texts map[string]bool, code []byte) {
	var s scanner.Scanner
	s.Init(token.NewFileSet().AddFile("", -1, len(code)), code, nil, 0)
	for _, kind, literal := s.Scan(); kind != token.EOF; _, kind, literal = s.Scan() {
		if text, err := strconv.Unquote(literal); kind == token.STRING && err == nil {
			texts[text] = true
		}
	}
}
