package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"path/filepath"
	"slices"
	"strings"

	"github.com/weir/weir/cmd/weir/internal/check"
)

type checkCmd struct {
	Dir      string   `arg:"" optional:"" default:"." name:"dir-or-url" help:"The site's folder, or the address of a running site to crawl."`
	Write    bool     `help:"First add the keys that views use to the default locale's catalog."`
	JSON     bool     `name:"json" help:"Print the report as JSON."`
	All      bool     `help:"Print every problem and every locale's counts, however many there are."`
	Locale   string   `placeholder:"TAG" help:"Print only the problems of this locale's catalogs, and all of them."`
	Funcs    []string `placeholder:"NAME" help:"View functions that the site's Go code supplies."`
	MaxPages int      `default:"1000" help:"The most addresses that a crawl fetches."`
	settings
}

func (*checkCmd) Help() string {
	return "Finds missing, unused and broken messages, argument and tag mismatches, missing plural forms, broken views " +
		"and views on the slow path. Given an address, it crawls the running site for broken links, hreflang sets, " +
		"canonical addresses and sitemap entries. Exits with 1 if there are errors; warnings alone give 0."
}

func (c *checkCmd) Run(ctx context.Context, con *console) error {
	inspect := c.checkFolder
	if strings.HasPrefix(c.Dir, "http://") || strings.HasPrefix(c.Dir, "https://") {
		inspect = c.crawl
	}
	report, err := inspect(ctx, con)
	if err != nil {
		return err
	}
	if c.Locale != "" {
		if report, err = report.Of(c.Locale); err != nil {
			return err
		}
	}
	if c.JSON {
		err = con.printJSON(report)
	} else {
		err = c.print(con, report)
	}
	if err == nil && report.Errors > 0 {
		return errReported
	}
	return err
}

func (c *checkCmd) checkFolder(ctx context.Context, con *console) (*check.Report, error) {
	source, err := openFolder(c.Dir)
	if err != nil {
		return nil, err
	}
	config, err := c.config(source.files, slog.New(slog.DiscardHandler))
	if err != nil {
		return nil, err
	}
	report := check.Site(ctx, config, check.Options{Dir: c.Dir, Funcs: c.Funcs})
	if c.Write {
		if err := c.write(con, report); err != nil {
			return nil, err
		}
		report = check.Site(ctx, config, check.Options{Dir: c.Dir, Funcs: c.Funcs})
	}
	return report, nil
}

func (c *checkCmd) crawl(ctx context.Context, con *console) (*check.Report, error) {
	if c.Write || c.Locale != "" || c.MaxPages < 1 {
		return nil, errors.New("a crawl takes no --write or --locale, and --max-pages of at least 1")
	}
	bar := newProgressBar(con.err)
	defer bar.end()
	return check.Crawl(ctx, c.Dir, check.CrawlOptions{MaxPages: c.MaxPages, Progress: bar.show})
}

func (c *checkCmd) write(con *console, report *check.Report) error {
	additions, err := report.AddKeys()
	if err != nil {
		return err
	}
	for _, addition := range additions {
		name := filepath.Join(c.Dir, addition.File)
		err := con.save(name, 0o644, func(w io.Writer) error {
			_, err := w.Write(addition.Text)
			return err
		})
		if err != nil {
			return err
		}
		fmt.Fprintf(con.err, "Added %s to %s.\n", count(len(addition.Keys), "key"), name)
	}
	return nil
}

// A report with more problems or locales than these is summarized, to fit a terminal of 24 lines.
const (
	problemsShown = 12
	localeRows    = 6
	localesPerRow = 8
)

func (c *checkCmd) print(con *console, report *check.Report) error {
	shown, omitted := report.Problems, []check.Tally(nil)
	if !c.All && c.Locale == "" {
		shown, omitted = report.Summary(problemsShown)
	}
	for _, problem := range shown {
		if report.Crawled == nil {
			problem.File = filepath.Join(c.Dir, problem.File)
		}
		fmt.Fprintln(con.out, oneLine(problem.String()))
	}
	if len(omitted) > 0 {
		var counts []string
		for _, tally := range omitted {
			counts = append(counts, fmt.Sprint(tally.Count, " ", tally.Code))
		}
		fmt.Fprintf(con.out, "… and %s.\nPrint them with --all, or one language's with --locale.\n", strings.Join(counts, ", "))
	}
	var rows [][]any
	if len(report.Problems) > 0 {
		rows = append(rows, nil)
	}
	if len(report.Coverage) > 0 {
		rows = append(append(rows, c.coverageRows(report.Coverage)...), nil)
	}
	if crawled := report.Crawled; crawled != nil && crawled.Complete {
		rows = append(rows, []any{fmt.Sprintf("Addresses checked: all %d.", crawled.Addresses)})
	} else if crawled != nil {
		rows = append(rows, []any{fmt.Sprintf("Addresses checked: the first %d; --max-pages allows more.", crawled.Addresses)})
	}
	return con.printTable(append(rows, []any{count(report.Errors, "error") + ", " + count(report.Warnings, "warning")}))
}

func (c *checkCmd) coverageRows(coverage []check.Coverage) (rows [][]any) {
	if c.All || len(coverage) <= localeRows {
		rows = append(rows, []any{"LOCALE", "TRANSLATED", "MISSING", "INVALID", "COVERAGE"})
		for _, l := range coverage {
			rows = append(rows, []any{l.Locale, fmt.Sprint(l.Translated, "/", l.Total), l.Missing, l.Invalid, fmt.Sprint(l.Percent, "%")})
		}
		return rows
	}
	for locales := range slices.Chunk(coverage, localesPerRow) {
		var row []any
		for _, l := range locales {
			row = append(row, fmt.Sprint(l.Locale, " ", l.Percent, "%"))
		}
		rows = append(rows, row)
	}
	return rows
}
