package check

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/weir/weir/i18n"
	"github.com/weir/weir/i18n/format"
	"github.com/weir/weir/internal/release"
)

func (n name) String() string {
	if n.context != "" {
		return fmt.Sprintf("%q (context %q)", n.key, n.context)
	}
	return fmt.Sprintf("%q", n.key)
}

func (c *checker) checkCoverage(ctx context.Context) {
	catalog, err := i18n.NewHosted(c.CatalogConfig(), i18n.Host{Files: c.Messages})
	if err != nil {
		c.add(ProblemsOf(err)...)
		return
	}
	defer catalog.Close()
	builtin, err := format.Read(c.CatalogConfig().Builtin, format.Options{})
	if err != nil {
		c.add(ProblemsOf(err)...)
		return
	}
	for _, l := range catalog.Coverage(ctx) {
		coverage := Coverage{Locale: l.Locale, Total: l.Total, Translated: l.Translated, Missing: l.Missing, Invalid: l.Invalid, Percent: 100}
		if l.Total > 0 {
			coverage.Percent = 100 * l.Translated / l.Total
		}
		c.coverage = append(c.coverage, coverage)
		c.listMissing(ctx, catalog, l.Locale)
		c.checkBuiltin(l.Locale, builtin)
	}
}

// checkBuiltin tells of a language that Weir's own error pages and form errors are not translated into.
func (c *checker) checkBuiltin(locale string, builtin *format.Catalogs) {
	language := func(tag string) string { return strings.Split(tag, "-")[0] }
	table, absent := c.Messages.Table(locale), 0
	for entry := range builtin.Entries("en") {
		m, _ := table.Peek("", entry.Key)
		if m != nil && language(m.Locale()) != language(locale) && (m.Locale() == "en" || m.Locale() == c.Messages.Default()) {
			absent++
		}
	}
	if absent > 0 {
		c.add(release.MessageProblem(locale, format.Entry{File: c.fileOf(locale)}, Warning, "missing-builtin", fmt.Sprintf(
			"%d of Weir's own messages, for error pages and forms, are not translated into %s; add them from %s", absent, locale, builtinMessages)))
	}
}

const builtinMessages = "https://github.com/weir/weir/blob/main/views/errors/locales/en.json"

func (c *checker) listMissing(ctx context.Context, catalog *i18n.Catalog, locale string) {
	file := c.fileOf(locale)
	for query := (i18n.Query{Locale: locale, Status: i18n.Missing, Limit: 1000}); ; query.Offset += query.Limit {
		listing, err := catalog.List(ctx, query)
		if err != nil {
			c.add(ProblemsOf(err)...)
		}
		if len(listing.Entries) == 0 {
			return
		}
		for _, entry := range listing.Entries {
			if !slices.Contains(entry.Statuses, i18n.Invalid) {
				c.add(release.MessageProblem(locale, format.Entry{Context: entry.Context, Key: entry.Key, File: file}, Warning, "missing", "not translated into "+locale))
			}
		}
	}
}

// fileOf returns the first of a locale's files, or "" if none has a message.
func (c *checker) fileOf(locale string) string {
	for entry := range c.Messages.Catalogs().Entries(locale) {
		return entry.File
	}
	return ""
}

// checkUnused looks for each key in the views, and then anywhere that a view or a loader could get it from.
func (c *checker) checkUnused() {
	quoted := c.quotedTexts()
	prefixes := []string{"weir."}
	for _, v := range c.Views.Views() {
		prefixes = append(prefixes, v.Info().Prefixes...)
	}
	slices.Sort(prefixes)
	prefixes = slices.Compact(prefixes)
	for _, use := range c.Uses() {
		quoted[use.Key] = true
	}
	catalogs := c.Messages.Catalogs()
	named := func(key string) bool {
		stem := key
		if i := strings.LastIndexByte(key, '_'); i > 0 && catalogs.SuffixContexts {
			stem = key[:i]
		}
		return quoted[key] || quoted[stem] || slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(key, prefix) })
	}
	respelt := map[string]bool{} // the keys that are named by another spelling
	for spelling, key := range catalogs.Aliases {
		if named(spelling[strings.LastIndexByte(spelling, '\x04')+1:]) {
			respelt[key] = true
		}
	}
	for entry := range catalogs.Entries(c.Messages.Default()) {
		if !respelt[entry.Key] && !named(entry.Key) {
			c.add(release.MessageProblem(c.Messages.Default(), entry, Warning, "unused", "no view, data file or Go file names it"))
		}
	}
}

// checkProgramKeys reports the messages that Go code asks for and the default locale lacks.
func (c *checker) checkProgramKeys() {
	for _, use := range c.program.uses {
		if c.isAbsent(use.name) && (!use.hasContext || !c.Messages.Catalogs().SuffixContexts) {
			c.add(Problem{
				Severity: Error, Code: "go-message", File: use.file, Line: use.line, Context: use.context, Key: use.key,
				Text: fmt.Sprintf("message %s does not exist", use.name),
			})
		}
	}
}

// isAbsent reports whether the default locale has no such message, not even a broken one.
func (c *checker) isAbsent(n name) bool {
	m, _ := c.Messages.Table(c.Messages.Default()).Peek(n.context, n.key)
	return m == nil && !slices.ContainsFunc(c.Messages.Problems(), func(p format.Problem) bool {
		return p.Locale == c.Messages.Default() && p.Context == n.context && p.Key == c.Messages.Catalogs().ListedKey(n.context, n.key)
	})
}
