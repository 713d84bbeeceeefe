package main

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/weir/weir/i18n"
)

type importCmd struct {
	File      string `arg:"" help:"The file to read, or - for standard input."`
	Locale    string `placeholder:"TAG" help:"The file's locale. Default: the one that the file or its name gives."`
	As        string `placeholder:"TYPE" help:"json, po, xliff or csv. Default: by the file's extension; json for standard input."`
	DryRun    bool   `help:"List what would change, and save nothing."`
	Overwrite bool   `help:"Let the file win over live edits that are newer than it."`
	Author    string `default:"weir import" placeholder:"NAME" help:"The name that the history shows."`
	JSON      bool   `name:"json" help:"Print the report as JSON."`
	siteData
}

func (*importCmd) Help() string {
	return "If any message is invalid, nothing is saved. Running servers show the result at once with Redis, and within seconds without."
}

func (c *importCmd) Run(ctx context.Context, con *console) error {
	codec, err := codecOf(c.As, c.File)
	if err != nil {
		return err
	}
	file, err := con.open(ctx, c.File)
	if err != nil {
		return err
	}
	defer file.Close()
	if c.ifAbsent = absenceCreates; c.DryRun {
		c.ifAbsent = absenceIsEmpty
	}
	return c.withCatalog(ctx, con, func(catalog *i18n.Catalog) error {
		options := i18n.ImportOptions{Locale: c.Locale, Format: string(codec), Author: c.Author, DryRun: c.DryRun, Overwrite: c.Overwrite}
		if options.Locale == "" {
			options.Locale, _ = catalog.Offered(strings.TrimSuffix(filepath.Base(c.File), filepath.Ext(c.File)))
		}
		report, err := catalog.Import(ctx, file, options)
		if len(report.Invalid) > 0 {
			err = fmt.Errorf("nothing was saved: %s has %s", c.File, count(len(report.Invalid), "invalid message"))
		} else if err != nil {
			return fmt.Errorf("%s: %w", c.File, err)
		}
		if c.JSON {
			return errors.Join(err, con.printJSON(report))
		}
		c.print(con, report)
		return err
	})
}

func (c *importCmd) print(con *console, report i18n.ImportReport) {
	for _, invalid := range report.Invalid {
		fmt.Fprintf(con.out, "invalid   %s\n", oneLine(invalid.Error()))
	}
	if len(report.Invalid) > 0 {
		return
	}
	list := func(kind string, differences []i18n.Difference) {
		for _, d := range differences {
			name := strings.TrimPrefix(d.Context+" | "+d.Key, " | ")
			fmt.Fprintf(con.out, "%-8s  %s\n  now:   %s\n  file:  %s\n", kind, oneLine(name), oneLine(d.Current), oneLine(d.Imported))
		}
	}
	list("change", report.Changes)
	list("conflict", report.Conflicts)
	outcome := "saved"
	if c.DryRun {
		outcome = "would be saved"
	}
	fmt.Fprintf(con.out, "%s: %s %s, %d unchanged.\n", report.Locale, count(len(report.Changes), "change"), outcome, report.Unchanged)
	if n := len(report.Conflicts); n > 0 {
		fmt.Fprintf(con.out, "Kept %s; --overwrite lets the file win.\n", count(n, "newer live edit"))
	}
}
