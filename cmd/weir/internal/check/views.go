package check

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/weir/weir/internal/pagedata"
	"github.com/weir/weir/internal/web/encoded"
	"github.com/weir/weir/internal/web/static"
	"github.com/weir/weir/render/view"
	"github.com/weir/weir/views"
)

// addresses is the view.Site of a check: assets are real, and links need only look like links.
type addresses struct{ static *static.Folder }

func (addresses) AppendURL(dst []byte, locale, path string) []byte {
	return append(dst, "/"+locale+path...)
}

func (a addresses) Asset(path string) (string, error) { return a.static.URL(path) }

func (c *checker) readViews() {
	assets, err := static.Load(static.Config{Files: folder(c.site.Files, "static"), Compressor: encoded.NewCompressor()})
	if err != nil {
		c.add(problemsOf("static", "broken-file", err)...)
		return
	}
	c.views, err = view.Load(view.Config{
		Files: folder(c.site.Files, "views"), Builtin: folder(views.Errors, "views"), Funcs: c.site.Funcs, Site: addresses{assets}, Logger: quiet,
	})
	if err != nil {
		c.add(problemsOf("views", "broken-view", err)...)
		return
	}
	for _, v := range c.views.Views() {
		if why := v.Info().Slow; why != "" {
			slow := problemsOf("views", "slow-view", errors.New(why))[0]
			slow.Severity, slow.Text = Warning, fmt.Sprintf("%s is on the slow path: %s", v.Name(), slow.Text)
			c.add(slow)
		}
	}
}

func (c *checker) readData() {
	c.data = map[string]any{}
	c.walk("data", ".json", func(file string) error {
		data, err := pagedata.Read(c.site.Files, file)
		if err == nil {
			c.data["pages/"+strings.TrimSuffix(strings.TrimPrefix(file, "data/"), ".json")] = data
		}
		return err
	})
}

// walk visits the files below root that have an extension, leaving out hidden and vendored ones.
func (c *checker) walk(root, extension string, visit func(file string) error) {
	_ = fs.WalkDir(c.site.Files, root, func(file string, entry fs.DirEntry, err error) error {
		if err == nil && file != root && (strings.HasPrefix(entry.Name(), ".") || file == "vendor" || file == "node_modules") {
			if entry.IsDir() {
				return fs.SkipDir
			}
		} else if err == nil && !entry.IsDir() && path.Ext(file) == extension {
			if err := visit(file); err != nil {
				c.add(problemsOf("", "broken-file", err)...)
			}
		}
		return nil
	})
}

// uses returns every call that shows a message by a constant key.
func (c *checker) uses() (uses []view.Use) {
	for _, v := range c.views.Views() {
		uses = append(uses, v.Info().Uses...)
	}
	return uses
}

// checkUses holds the views to the default locale. checkMessages holds the other locales to that.
func (c *checker) checkUses() {
	for _, p := range c.views.Check(c.catalog.Table(c.catalog.Default())) {
		code := "view-message"
		if p.Key == "" {
			code = "view-asset"
		}
		c.add(Problem{Severity: Error, Code: code, File: path.Join("views", p.File), Line: p.Line, Key: p.Key, Text: p.Text})
	}
}

// checkPages renders the folder's pages, since some faults show only then. It leaves out those
// that Go code may give another dot or a function.
func (c *checker) checkPages() {
	programs, _ := fs.Glob(c.site.Files, "*.go")
	out := view.NewOutput()
	defer out.Release()
	for _, v := range c.views.Views() {
		data, hasData := c.data[v.Name()]
		if !strings.HasPrefix(v.Name(), "pages/") || v.Info().UserFuncs || !hasData && len(programs) > 0 {
			continue
		}
		err := v.Render(out, &view.Scope{Table: c.catalog.Table(c.catalog.Default())}, data)
		if fault, ok := errors.AsType[*view.Error](err); ok && c.hasErrorAt(path.Join("views", fault.File), fault.Line) {
			continue
		}
		if err != nil {
			c.add(problemsOf("views", "broken-view", err)...)
		} else if len(bytes.TrimSpace(out.Bytes())) == 0 {
			c.checkBlank(path.Join("views", v.Name()+".html"))
		}
	}
}

// checkBlank reports a page that shows nothing because it fills the blocks of a layout that it never calls.
func (c *checker) checkBlank(file string) {
	if source, _ := fs.ReadFile(c.site.Files, file); bytes.Contains(source, []byte("define ")) {
		c.add(Problem{
			Severity: Warning, Code: "blank-page", File: file, Line: 1,
			Text: `the page shows nothing; to use its definitions, call a layout, as in {{template "layouts/base" .}}`,
		})
	}
}

func (c *checker) hasErrorAt(file string, line int) bool {
	return slices.ContainsFunc(c.problems, func(p Problem) bool { return p.Severity == Error && p.File == file && p.Line == line })
}
