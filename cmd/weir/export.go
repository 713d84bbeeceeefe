package main

import (
	"cmp"
	"context"
	"io"

	"github.com/weir/weir/i18n"
	"github.com/weir/weir/i18n/format"
)

type exportCmd struct {
	Locale string `arg:"" help:"The locale to export."`
	File   string `arg:"" optional:"" default:"-" help:"The file to write or replace. Default: standard output."`
	As     string `placeholder:"TYPE" help:"json, po, xliff or csv. Default: by the file's extension; json for standard output."`
	Edited bool   `help:"Export only the messages that have a live edit."`
	siteData
}

func (*exportCmd) Help() string {
	return `Put live edits back into git, or send a locale to a translator:

  weir export de locales/de.json
  weir export de de.xlf`
}

func (c *exportCmd) Run(ctx context.Context, con *console) error {
	codec, err := codecOf(c.As, c.File)
	if err != nil {
		return err
	}
	return c.withCatalog(ctx, con, func(catalog *i18n.Catalog) error {
		return con.save(c.File, 0o644, func(w io.Writer) error {
			return catalog.Export(ctx, w, i18n.ExportOptions{Locale: c.Locale, Format: string(codec), EditedOnly: c.Edited})
		})
	})
}

func codecOf(as, file string) (format.Codec, error) {
	if as == "" && file == "-" {
		return format.JSON, nil
	}
	return format.CodecFor(cmp.Or(as, file))
}
