package main

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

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
	c.ifAbsent = absenceIsEmpty
	return c.withCatalog(ctx, con, func(catalog *i18n.Catalog) error {
		if err := c.checkTarget(catalog, codec); err != nil {
			return err
		}
		return con.save(c.File, 0o644, func(w io.Writer) error {
			return catalog.Export(ctx, w, i18n.ExportOptions{Locale: c.Locale, Format: string(codec), EditedOnly: c.Edited})
		})
	})
}

// checkTarget lets an export replace one of a site's files only if that loses nothing: the file must be
// the locale's whole catalog, in the site that is exported or in a copy of a site that --site names.
func (c *exportCmd) checkTarget(catalog *i18n.Catalog, codec format.Codec) error {
	locale, offered := catalog.Offered(c.Locale)
	site, name := siteOfFile(c.File)
	if !offered || site == "" {
		return nil
	}
	ofLocale := func(name string) bool {
		return slices.ContainsFunc(strings.FieldsFunc(name, func(r rune) bool { return r == '/' || r == '.' }), func(part string) bool {
			named, _ := catalog.Offered(part)
			return named == locale
		})
	}
	catalogs := 0
	_ = fs.WalkDir(os.DirFS(site), "locales", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && ofLocale(name) && filepath.Ext(name) == filepath.Ext(c.File) {
			catalogs++
		}
		return nil
	})
	var reason string
	switch own, _ := format.CodecFor(name); {
	case c.Site == "" && !sameFile(site, c.source.dir):
		reason = "it belongs to another site than the one being exported; to export that site, add --site " + site
	case !ofLocale(name):
		reason = "it is one of the site's files, and not the catalog of " + locale
	case own != codec:
		reason = fmt.Sprintf("it is not a %s file", codec)
	case c.Edited:
		reason = "--edited would drop its other messages"
	case catalogs > 1:
		reason = fmt.Sprintf("it is one of %d catalogs of %s, and an export holds the messages of all", catalogs, locale)
	default:
		return nil
	}
	return fmt.Errorf("%s was not replaced: %s", c.File, reason)
}

func codecOf(as, file string) (format.Codec, error) {
	if as == "" && file == "-" {
		return format.JSON, nil
	}
	return format.CodecFor(cmp.Or(as, file))
}
