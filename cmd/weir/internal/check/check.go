package check

import (
	"context"
	"html/template"
	"io/fs"
	"slices"

	"github.com/weir/weir/app"
	"github.com/weir/weir/internal/release"
)

// A checker gathers what is known of a site. The parts of its release that did not load are nil,
// and the checks that need them are left out.
type checker struct {
	*release.Release
	files   fs.FS
	program *program

	problems []Problem
	coverage []Coverage
}

// A name identifies a message within a locale.
type name struct{ context, key string }

// Options describes the Go code that serves a site.
type Options struct {
	// Dir is the site's folder on disk. Without it, only Go files inside the folder are found.
	Dir string
	// Code is the folder of the Go code. The default is the nearest one at or above Dir.
	Code string
	// Funcs names the view functions that the code supplies.
	Funcs []string
}

// Site loads a site's folder as a server would, and reports all that is wrong with it. It opens no
// database, so live edits play no part.
func Site(ctx context.Context, config app.Config, options Options) *Report {
	if len(options.Funcs) > 0 {
		config.Funcs = template.FuncMap{}
	}
	for _, name := range options.Funcs {
		config.Funcs[name] = func(...any) any { return nil }
	}
	c := &checker{Release: &release.Release{}, files: config.Files}
	folder, err := release.ConfigOf(config)
	if err != nil {
		c.add(release.ProblemsOf("broken-settings", err)...)
		return c.report()
	}
	if c.Release, err = release.Load(folder, nil); err != nil {
		c.add(ProblemsOf(err)...)
	}
	c.program = readProgram(config.Files, options.Dir, options.Code)
	// The program's own pages may be those that the settings name.
	c.add(slices.DeleteFunc(c.Check(c.program.describe(c.Release)), func(p Problem) bool { return p.Code == "unused-slugs" && c.program.found })...)
	if c.Messages != nil {
		c.checkCoverage(ctx)
		c.checkProgramKeys()
	}
	if c.Messages != nil && c.Views != nil {
		c.checkUnused()
	}
	return c.report()
}

func (c *checker) add(problems ...Problem) { c.problems = append(c.problems, problems...) }
