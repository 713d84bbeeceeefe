package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/weir/weir/i18n"
	"github.com/weir/weir/internal/admin/exchange"
)

type importCmd struct {
	File      string   `arg:"" help:"The file to read, or - for standard input."`
	Locale    string   `placeholder:"TAG" help:"The file's locale. Default: the one that the file or its name gives."`
	As        string   `placeholder:"TYPE" help:"xlsx, csv, json, po, xliff, or a catalog's extension. Default: by the file's extension; json for standard input."`
	DryRun    bool     `help:"List what would change, and save nothing."`
	Accept    []string `sep:"none" placeholder:"KEY" help:"Let the file win this conflict. May be repeated."`
	Overwrite bool     `help:"Let the file win every conflict."`
	Preview   string   `placeholder:"ID" help:"Fail unless the import does just what the dry run with this ID showed."`
	Author    string   `default:"weir import" placeholder:"NAME" help:"The name that the history shows."`
	JSON      bool     `name:"json" help:"Print the report as JSON."`
	siteData
}

func (*importCmd) Help() string {
	return "Only the messages that the translator changed are saved. One that has changed on the site too is a conflict, and keeps the site's text unless you accept it.\n\n" +
		"If any message is invalid, nothing is saved. Running servers show the result at once with Redis, and within seconds without."
}

func (c *importCmd) Run(ctx context.Context, con *console) error {
	file, err := con.open(ctx, c.File)
	if err != nil {
		return err
	}
	defer file.Close()
	if c.ifAbsent = absenceCreates; c.DryRun {
		c.ifAbsent = absenceIsEmpty
	}
	return c.withCatalog(ctx, con, func(catalog *i18n.Catalog) error {
		report, err := exchange.Import(ctx, catalog.Editor, file, i18n.ImportOptions{
			Locale: c.Locale, Format: typeOf(c.As, c.File), Name: filepath.ToSlash(c.File), Author: c.Author,
			DryRun: c.DryRun, Accept: c.Accept, Overwrite: c.Overwrite, Preview: c.Preview,
		})
		switch {
		case len(report.Invalid) > 0:
			err = fmt.Errorf("nothing was saved: %s has %s", c.File, count(len(report.Invalid), "invalid message"))
		case errors.Is(err, i18n.ErrStalePreview):
			err = errors.New("nothing was saved: messages have changed since you last saw this import; check the list above, and import again")
		case err != nil:
			return fmt.Errorf("%s: %w", c.File, err)
		}
		if c.JSON {
			return errors.Join(err, con.printJSON(report))
		}
		printImport(con, report)
		return err
	})
}

func printImport(con *console, report i18n.ImportReport) {
	heading := func(kind, context, key string, line int) {
		fmt.Fprintf(con.out, "%-8s  %s", kind, oneLine(strings.TrimPrefix(context+"|"+key, "|")))
		if line > 0 {
			fmt.Fprintf(con.out, " (line %d)", line)
		}
		fmt.Fprintln(con.out)
	}
	for _, invalid := range report.Invalid {
		heading("invalid", invalid.Context, invalid.Key, invalid.Line)
		for _, problem := range invalid.Problems {
			fmt.Fprintf(con.out, "  %s: %s\n", problem.Severity, oneLine(problem.Text))
		}
	}
	if len(report.Invalid) > 0 {
		return
	}
	for i, d := range slices.Concat(report.Changes, report.Conflicts) {
		kind := "change"
		if i >= len(report.Changes) {
			kind = "conflict"
		}
		heading(kind, d.Context, d.Key, d.Line)
		fmt.Fprintf(con.out, "  now:   %s%s\n  file:  %s\n", oneLine(d.Current), changedBy(d), oneLine(d.Imported))
		for _, problem := range d.Warnings {
			fmt.Fprintf(con.out, "  %s: %s\n", problem.Severity, oneLine(problem.Text))
		}
	}
	for _, row := range report.Skipped {
		heading("skipped", row.Context, row.Key, row.Line)
		fmt.Fprintf(con.out, "  %s\n", row.Reason)
	}
	outcome := "would be saved"
	if report.Applied {
		outcome = "saved"
	}
	fmt.Fprintf(con.out, "%s: %s %s, %d unchanged", report.Locale, count(len(report.Changes), "change"), outcome, report.Unchanged)
	if len(report.Skipped) > 0 {
		fmt.Fprintf(con.out, ", %d skipped", len(report.Skipped))
	}
	fmt.Fprintln(con.out, ".")
	if n := len(report.Conflicts); n > 0 {
		fmt.Fprintf(con.out, "Kept %s; --accept KEY lets the file win one, and --overwrite all.\n", count(n, "newer live edit"))
	}
	if !report.Applied && len(report.Changes)+len(report.Conflicts) > 0 {
		fmt.Fprintf(con.out, "To import exactly this, pass --preview %s.\n", report.Preview)
	}
}

func changedBy(d i18n.Difference) string {
	switch by := oneLine(cmp.Or(d.Author, "a deploy")); {
	case !d.Conflict:
		return ""
	case d.Time.IsZero():
		return " (by " + by + ")"
	default:
		return " (by " + by + ", " + d.Time.Local().Format(time.DateTime) + ")"
	}
}
