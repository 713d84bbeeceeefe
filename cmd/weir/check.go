package main

import (
	"context"
	"fmt"
	"io"
	"log/slog"
	"path/filepath"

	"github.com/weir/weir/cmd/weir/internal/check"
)

// warningsShown is how many warnings of one kind and file are printed without --all.
const warningsShown = 5

type checkCmd struct {
	Dir   string   `arg:"" optional:"" default:"." help:"The site's folder."`
	Write bool     `help:"First add the keys that views use to the default locale's catalog."`
	JSON  bool     `name:"json" help:"Print the report as JSON."`
	All   bool     `help:"Print every warning, not just the first few of each kind."`
	Funcs []string `placeholder:"NAME" help:"View functions that the site's Go code supplies."`
	settings
}

func (*checkCmd) Help() string {
	return "Finds missing, unused and broken messages, argument and tag mismatches, missing plural forms, broken views " +
		"and views on the slow path. Exits with 1 if there are errors; warnings alone give 0."
}

func (c *checkCmd) Run(ctx context.Context, con *console) error {
	source, err := openFolder(c.Dir)
	if err != nil {
		return err
	}
	config, err := c.config(source.files, slog.New(slog.DiscardHandler))
	if err != nil {
		return err
	}
	report := check.Site(ctx, config, check.Options{Dir: c.Dir, Funcs: c.Funcs})
	if c.Write {
		if err := c.write(con, report); err != nil {
			return err
		}
		report = check.Site(ctx, config, check.Options{Dir: c.Dir, Funcs: c.Funcs})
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

func (c *checkCmd) write(con *console, report *check.Report) error {
	addition, err := report.AddKeys()
	if err != nil || len(addition.Keys) == 0 {
		return err
	}
	name := filepath.Join(c.Dir, addition.File)
	err = con.save(name, 0o644, func(w io.Writer) error {
		_, err := w.Write(addition.Text)
		return err
	})
	if err == nil {
		fmt.Fprintf(con.err, "Added %s to %s.\n", count(len(addition.Keys), "key"), name)
	}
	return err
}

func (c *checkCmd) print(con *console, report *check.Report) error {
	seen, hidden := map[[2]string]int{}, 0
	for _, problem := range report.Problems {
		kind := [2]string{problem.File, problem.Code}
		if seen[kind]++; seen[kind] > warningsShown && problem.Severity == check.Warning && !c.All {
			hidden++
			continue
		}
		problem.File = filepath.Join(c.Dir, problem.File)
		fmt.Fprintln(con.out, oneLine(problem.String()))
	}
	if hidden > 0 {
		fmt.Fprintf(con.out, "… and %s like these; --all prints them.\n", count(hidden, "more warning"))
	}
	var rows [][]any
	if len(report.Problems) > 0 {
		rows = append(rows, nil)
	}
	if len(report.Coverage) > 0 {
		rows = append(rows, []any{"LOCALE", "TRANSLATED", "MISSING", "INVALID", "COVERAGE"})
		for _, l := range report.Coverage {
			rows = append(rows, []any{l.Locale, fmt.Sprint(l.Translated, "/", l.Total), l.Missing, l.Invalid, fmt.Sprint(l.Percent, "%")})
		}
		rows = append(rows, nil)
	}
	return con.printTable(append(rows, []any{count(report.Errors, "error") + ", " + count(report.Warnings, "warning")}))
}
