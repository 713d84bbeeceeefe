package check

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/weir/weir/i18n"
	"github.com/weir/weir/i18n/format"
	"github.com/weir/weir/i18n/message"
	"github.com/weir/weir/render/view"
	"github.com/weir/weir/views"
)

func (c *checker) formatOptions() format.Options {
	return format.Options{Format: format.Format(c.site.Format), Default: c.site.DefaultLocale}
}

// readCatalogs reads the files twice: entries know their lines, and the catalog knows what a page would show.
func (c *checker) readCatalogs() {
	locales := folder(c.site.Files, "locales")
	var err error
	if c.files, err = format.Load(locales, c.formatOptions()); err == nil {
		c.catalog, err = i18n.New(i18n.Config{
			Files: locales, Builtin: folder(views.Errors, "locales"), Default: c.site.DefaultLocale, Format: c.site.Format, Logger: quiet,
		})
	}
	if err != nil {
		c.add(problemsOf("locales", "broken-file", err)...)
	}
}

func (c *checker) addAt(locale string, entry format.Entry, severity message.Severity, code, text string) {
	if entry.Key != "" {
		text = fmt.Sprintf("%s: %s", name{entry.Context, entry.Key}, text)
	}
	c.add(Problem{
		Severity: severity, Code: code, File: path.Join("locales", entry.File), Line: entry.Line,
		Locale: locale, Context: entry.Context, Key: entry.Key, Text: text,
	})
}

func (n name) String() string {
	if n.context != "" {
		return fmt.Sprintf("%q (context %q)", n.key, n.context)
	}
	return fmt.Sprintf("%q", n.key)
}

// checkMessages holds each message to the default locale's.
func (c *checker) checkMessages() {
	broken := map[name]bool{}
	for _, p := range c.files.Problems {
		severity, code := Warning, "ignored"
		if !p.Warning {
			severity, code = Error, "broken-message"
			broken[name{p.Context, p.Key}] = true
		}
		c.addAt(p.Locale, format.Entry{Context: p.Context, Key: p.Key, File: p.File, Line: p.Line}, severity, code, p.Err.Error())
	}
	sources, uses := c.catalog.Table(c.catalog.Default()), c.usesByName()
	for _, locale := range c.catalog.Locales() {
		for _, entry := range c.files.Locales[locale] {
			source, _ := sources.Peek(entry.Context, entry.Key)
			if source == nil && !broken[name{entry.Context, entry.Key}] {
				c.addAt(locale, entry, Warning, "no-source", c.catalog.Default()+" has no such message")
			}
			for _, problem := range message.ValidateFile(entry.Message, source) {
				if problem.Severity == Warning {
					problem = sharpen(problem, uses[name{entry.Context, entry.Key}])
				}
				c.addAt(locale, entry, problem.Severity, problem.Code, problem.Text)
			}
		}
	}
}

func (c *checker) usesByName() map[name][]view.Use {
	uses := map[name][]view.Use{}
	if c.views != nil {
		for _, use := range c.uses() {
			n := name{use.Context, use.Key}
			uses[n] = append(uses[n], use)
		}
	}
	return uses
}

// sharpen makes an error of an argument or tag that a translation adds, if a view would show the message wrongly for it.
func sharpen(problem message.Problem, uses []view.Use) message.Problem {
	for _, use := range uses {
		switch {
		case problem.Code == "unknown-argument" && !use.ComputedArgs && !slices.Contains(use.Args, problem.Name):
			problem.Text += fmt.Sprintf(", and views/%s:%d does not give it", use.File, use.Line)
		case problem.Code == "unknown-tag" && !use.Rich:
			problem.Text += fmt.Sprintf(", and views/%s:%d shows it as text: use rich", use.File, use.Line)
		default:
			continue
		}
		problem.Severity = Error
		break
	}
	return problem
}

func (c *checker) checkCoverage(ctx context.Context) {
	for _, l := range c.catalog.Coverage(ctx) {
		coverage := Coverage{Locale: l.Locale, Total: l.Total, Translated: l.Translated, Missing: l.Missing, Invalid: l.Invalid, Percent: 100}
		if l.Total > 0 {
			coverage.Percent = 100 * l.Translated / l.Total
		}
		c.coverage = append(c.coverage, coverage)
		c.listMissing(ctx, l.Locale)
	}
}

func (c *checker) listMissing(ctx context.Context, locale string) {
	file := c.fileOf(locale)
	for query := (i18n.Query{Locale: locale, Status: i18n.Missing, Limit: 1000}); ; query.Offset += query.Limit {
		listing, err := c.catalog.List(ctx, query)
		if err != nil {
			c.add(problemsOf("locales", "broken-file", err)...)
		}
		if len(listing.Entries) == 0 {
			return
		}
		for _, entry := range listing.Entries {
			if !slices.Contains(entry.Statuses, i18n.Invalid) {
				c.addAt(locale, format.Entry{Context: entry.Context, Key: entry.Key, File: file}, Warning, "missing", "not translated into "+locale)
			}
		}
	}
}

// fileOf returns the first of a locale's files, or "" if none has a message.
func (c *checker) fileOf(locale string) string {
	if entries := c.files.Locales[locale]; len(entries) > 0 {
		return entries[0].File
	}
	return ""
}

// checkUnused looks for each key in the views, and then anywhere that a view or a loader could get it from.
func (c *checker) checkUnused() {
	quoted := c.quotedTexts()
	for _, use := range c.uses() {
		quoted[use.Key] = true
	}
	for _, entry := range c.files.Locales[c.catalog.Default()] {
		stem := entry.Key
		if i := strings.LastIndexByte(stem, '_'); i > 0 && c.files.SuffixContexts {
			stem = stem[:i]
		}
		if !quoted[entry.Key] && !quoted[stem] && !strings.HasPrefix(entry.Key, "weir.") {
			c.addAt(c.catalog.Default(), entry, Warning, "unused", "no view, data file or Go file names it")
		}
	}
}
