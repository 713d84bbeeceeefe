package docs_test

import (
	"fmt"
	"go/ast"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

func TestGoCodeCompiles(t *testing.T) {
	texts := pages(t)
	delete(texts, "tutorial.md") // its files make one program, which a test of cmd/weir builds and runs
	typeCheck(t, goBlocks(texts))
}

// goBlocks returns each block of Go code in the pages as the file of a package of its own.
func goBlocks(pages map[string]string) map[string]string {
	block, files := regexp.MustCompile("(?ms)^```go\n(.*?)^```"), map[string]string{}
	for path, text := range pages {
		for i, match := range block.FindAllStringSubmatch(text, -1) {
			files[fmt.Sprintf("%s-%d/main.go", strings.TrimSuffix(filepath.Base(path), ".md"), i+1)] = match[1]
		}
	}
	return files
}

// typeCheck checks Go files, by their paths, against today's packages. It finds what the compiler
// would, without the seconds that generating code for each would take.
func typeCheck(t *testing.T, files map[string]string) {
	positions, packages := token.NewFileSet(), map[string][]*ast.File{}
	list := exec.Command("go", "list", "-export", "-f", "{{.ImportPath}}={{.Export}}")
	for path, text := range files {
		file, err := parser.ParseFile(positions, path, text, 0)
		if err != nil {
			t.Fatal(err)
		}
		packages[filepath.Dir(path)] = append(packages[filepath.Dir(path)], file)
		for _, spec := range file.Imports {
			list.Args = append(list.Args, strings.Trim(spec.Path.Value, `"`))
		}
	}
	list.Stderr = t.Output()
	listed, err := list.Output()
	if err != nil || len(packages) == 0 {
		t.Fatalf("%d packages, error %v", len(packages), err)
	}
	compiled := map[string]string{}
	for line := range strings.Lines(string(listed)) {
		path, file, _ := strings.Cut(strings.TrimSpace(line), "=")
		compiled[path] = file
	}
	config := types.Config{
		Importer: importer.ForCompiler(positions, "gc", func(path string) (io.ReadCloser, error) { return os.Open(compiled[path]) }),
	}
	for dir, files := range packages {
		if _, err := config.Check(dir, positions, files, nil); err != nil {
			t.Error(err)
		}
	}
}
