package check

import (
	"context"
	"errors"
	"html/template"
	"io/fs"
	"log/slog"
	"os"

	"github.com/weir/weir/app"
	"github.com/weir/weir/i18n"
	"github.com/weir/weir/i18n/format"
	"github.com/weir/weir/render/view"
)

var quiet = slog.New(slog.DiscardHandler)

// A checker gathers what is known of a site. A part that does not load stays nil, and the checks that need it are left out.
type checker struct {
	site    app.Config
	files   *format.Catalogs
	catalog *i18n.Catalog
	views   *view.Set
	data    map[string]any // by the name of its page

	problems []Problem
	coverage []Coverage
}

// A name identifies a message within a locale.
type name struct{ context, key string }

// Site checks a site's files and, if they are sound, that it would start. Live edits play no part.
// Views may call funcs, which the site's Go code supplies.
func Site(ctx context.Context, config app.Config, funcs ...string) *Report {
	config.Funcs = template.FuncMap{}
	for _, name := range funcs {
		config.Funcs[name] = func(...any) any { return nil }
	}
	report := Files(ctx, config)
	if c := report.checker; report.Errors == 0 {
		if err := tryStart(ctx, c.site); err != nil {
			c.add(ProblemsOf(err)...)
			return c.report()
		}
	}
	return report
}

// tryStart finds what only a site can, such as two pages with one slug. It touches none of the site's data.
func tryStart(ctx context.Context, config app.Config) error {
	scratch, err := os.MkdirTemp("", "weir-check")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	config.Logger = quiet
	if err := errors.Join(config.Set("data-dir", scratch), config.Set("database", ""), config.Set("redis", ""), config.Set("fleet-caps", "")); err != nil {
		return err
	}
	site, err := app.New(config)
	if err != nil {
		return err
	}
	return errors.Join(site.Reload(ctx), site.Close())
}

// Files is the part of [Site] that only reads files, and is quick enough to follow each save.
func Files(ctx context.Context, config app.Config) *Report {
	c := &checker{}
	var err error
	if c.site, err = config.Resolve(); err != nil {
		c.add(problemsOf("", "broken-settings", err)...)
		return c.report()
	}
	c.readCatalogs()
	c.readViews()
	c.readData()
	if c.catalog != nil {
		defer c.catalog.Close()
		c.checkMessages()
		c.checkCoverage(ctx)
	}
	if c.catalog != nil && c.views != nil {
		c.checkUses()
		c.checkPages()
		c.checkUnused()
	}
	return c.report()
}

func (c *checker) add(problems ...Problem) { c.problems = append(c.problems, problems...) }

// folder is fs.Sub for a name that is known to be valid.
func folder(files fs.FS, name string) fs.FS {
	sub, _ := fs.Sub(files, name)
	return sub
}
