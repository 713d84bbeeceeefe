package check

import (
	"bytes"
	"cmp"
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/weir/weir/internal/release"
	"github.com/weir/weir/internal/web/address"
	"github.com/weir/weir/internal/web/route"
)

// A program is what can be read from the Go code that serves a site, without building it.
type program struct {
	found  bool
	texts  map[string]bool // every string literal
	uses   []programUse
	routes []*route.Pattern
	pages  []string // the paths that it gives a loader
}

// A programUse is a call that names a message by a literal.
type programUse struct {
	name
	hasContext bool   // it passes the argument "context", by which i18next picks a key
	file       string // relative to the site's folder
	line       int
}

// readProgram reads the Go files that belong to the site in dir, or in files if dir is empty.
func readProgram(files fs.FS, dir, codeDir string) *program {
	p, up := &program{texts: map[string]bool{}}, "."
	if dir != "" {
		dir, _ = filepath.Abs(dir)
		codeDir, _ = filepath.Abs(cmp.Or(codeDir, filepath.Join(dir, programRoot(dir))))
		up, _ = filepath.Rel(dir, codeDir) // it only names the files in problems
		files = os.DirFS(codeDir)
	}
	walk(files, ".", ".go", func(file string) {
		if code, err := fs.ReadFile(files, file); err == nil {
			p.found = true
			scanStrings(p.texts, code)
			// A method T in a file that knows nothing of Weir is someone else's.
			if !strings.HasSuffix(file, "_test.go") && bytes.Contains(code, []byte("/weir/")) {
				p.readCalls(path.Join(filepath.ToSlash(up), file), code)
			}
		}
	})
	return p
}

// programRoot returns the way from dir up to its Go code: to the nearest folder with Go files or
// a go.mod. Outside a module it looks no further than the parent.
func programRoot(dir string) string {
	absolute, _ := filepath.Abs(dir)
	nearest := ""
	for up, at := ".", absolute; ; up, at = filepath.Join(up, ".."), filepath.Dir(at) {
		_, err := os.Stat(filepath.Join(at, "go.mod"))
		if sources, _ := fs.Glob(os.DirFS(at), "*.go"); nearest == "" && (len(sources) > 0 || err == nil) {
			nearest = up
		}
		if err == nil || nearest == "." || nearest == ".." {
			return nearest
		}
		if at == filepath.Dir(at) {
			return "."
		}
	}
}

func (p *program) readCalls(file string, code []byte) {
	positions := token.NewFileSet()
	parsed, _ := parser.ParseFile(positions, file, code, parser.SkipObjectResolution) // errors are the compiler's to report
	ast.Inspect(parsed, func(node ast.Node) bool {
		call, isCall := node.(*ast.CallExpr)
		if !isCall {
			return true
		}
		if method, ok := call.Fun.(*ast.SelectorExpr); ok {
			args := literals(call.Args)
			p.noteRoute(method.Sel.Name, args[0])
			if n := messageOf(method.Sel.Name, args); n.key != "" {
				p.uses = append(p.uses, programUse{n, slices.Contains(args[1:], "context"), file, positions.Position(call.Pos()).Line})
			}
		}
		return true
	})
}

// literals returns the text of each argument that is a string literal, and "" for the others and at least two in all.
func literals(args []ast.Expr) []string {
	texts := make([]string, max(len(args), 2))
	for i, arg := range args {
		if literal, ok := arg.(*ast.BasicLit); ok && literal.Kind == token.STRING {
			texts[i], _ = strconv.Unquote(literal.Value)
		}
	}
	return texts
}

// messageOf returns the message that a call of one of Weir's methods names, if it does.
func messageOf(method string, args []string) name {
	switch {
	case method == "T":
		return name{key: args[0]}
	case method == "TC" && args[0] != "":
		return name{args[0], args[1]}
	case method == "Reject", method == "Flash":
		return name{key: args[1]}
	}
	return name{}
}

func (p *program) noteRoute(method, path string) {
	var paths []string
	switch method {
	case "Page", "Form", "Get", "Post", "Put", "Patch", "Delete", "All":
		paths = []string{path}
	case "Group", "Mount", "Route", "Static":
		paths = []string{path, path + "/*"}
	}
	for _, path := range paths {
		if pattern, err := route.Parse(path); err == nil && path != "/*" {
			if p.routes = append(p.routes, pattern); method == "Page" {
				p.pages = append(p.pages, pattern.String())
			}
		}
	}
}

func (p *program) describe(r *release.Release) release.Program {
	if !p.found {
		return release.Program{}
	}
	return release.Program{
		Loads: func(page *release.Page) bool {
			return r.Data[page.View.Name()] == nil || slices.Contains(p.pages, page.Path)
		},
		Shares: func(name string) bool { return p.texts[name] },
		Serves: func(path string, partial bool) bool {
			return slices.ContainsFunc(p.routes, func(pattern *route.Pattern) bool { return address.Reaches(path, partial, pattern) })
		},
	}
}
