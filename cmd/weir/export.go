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
	"github.com/weir/weir/internal/admin/exchange"
)

type exportCmd struct {
	Locale string `arg:"" help:"The locale to export."`
	File   string `arg:"" optional:"" default:"-" help:"The file to write or replace. Default: standard output."`
	As     string `placeholder:"TYPE" help:"xlsx, json, po, xliff or csv. Default: by the file's extension; json for standard output."`
	Edited bool   `help:"Export only the messages that have a live edit."`
	Plain  bool   `help:"Leave out the record that a later import needs. Default for a file in a site's folder."`
	siteData
}

func (*exportCmd) Help() string {
	return `Put live edits back into git, or send a locale to a translator:

  weir export de locales/de.json
  weir export de de.xlsx`
}

func (c *exportCmd) Run(ctx context.Context, con *console) error {
	fileType, err := exchange.TypeFor(typeOf(c.As, c.File))
	if err != nil {
		return err
	}
	c.ifAbsent = absenceIsEmpty
	return c.withCatalog(ctx, con, func(catalog *i18n.Catalog) error {
		if err := c.checkTarget(catalog, fileType); err != nil {
			return err
		}
		site, name := siteOfFile(c.File)
		options := i18n.ExportOptions{Locale: c.Locale, Format: fileType.Name, EditedOnly: c.Edited, Plain: c.Plain || site != ""}
		err := con.save(c.File, 0o644, func(w io.Writer) error {
			return exchange.Export(ctx, catalog.Editor, w, options)
		})
		if err == nil && strings.HasPrefix(name, "locales/") {
			c.nameOtherCatalogs(con, catalog)
		}
		return err
	})
}

// nameOtherCatalogs tells of the locale's files in other formats, whose texts may hide the exported ones.
func (c *exportCmd) nameOtherCatalogs(con *console, catalog *i18n.Catalog) {
	site, own := siteOfFile(c.File)
	others := slices.DeleteFunc(catalogsOf(site, catalog, c.Locale), func(name string) bool { return name == own })
	if len(others) > 0 && !c.Edited {
		fmt.Fprintf(con.err, "%s now has every message of %s. Delete %s, or the old texts may still show.\n", own, c.Locale, strings.Join(others, " and "))
	}
}

// isNamedFor reports whether a part of a file's path is the locale.
func isNamedFor(name string, catalog *i18n.Catalog, locale string) bool {
	locale, _ = catalog.Offered(locale)
	return slices.ContainsFunc(strings.FieldsFunc(name, func(r rune) bool { return r == '/' || r == '.' }), func(part string) bool {
		named, offered := catalog.Offered(part)
		return offered && named == locale
	})
}

// catalogsOf lists the files of a locale in a site's folder.
func catalogsOf(site string, catalog *i18n.Catalog, locale string) (names []string) {
	_ = fs.WalkDir(os.DirFS(site), "locales", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && isNamedFor(name, catalog, locale) {
			names = append(names, name)
		}
		return nil
	})
	return names
}

// checkTarget lets an export replace one of a site's files only if that loses nothing: the file must be
// the locale's whole catalog, in the site that is exported or in a copy of a site that --site names.
func (c *exportCmd) checkTarget(catalog *i18n.Catalog, fileType exchange.Type) error {
	locale, offered := catalog.Offered(c.Locale)
	site, name := siteOfFile(c.File)
	if _, err := os.Stat(c.File); err != nil || !offered || site == "" {
		return nil
	}
	catalogs := len(slices.DeleteFunc(catalogsOf(site, catalog, locale), func(name string) bool { return filepath.Ext(name) != filepath.Ext(c.File) }))
	var reason string
	switch own, _ := exchange.TypeFor(name); {
	case c.Site == "" && !sameFile(site, c.source.dir):
		reason = "it belongs to another site than the one being exported; to export that site, add --site " + site
	case !isNamedFor(name, catalog, locale):
		reason = "it is one of the site's files, and not the catalog of " + locale
	case own != fileType:
		reason = fmt.Sprintf("it is not a %s file", fileType.Name)
	case c.Edited:
		reason = "--edited would drop its other messages"
	case catalogs > 1:
		reason = fmt.Sprintf("it is one of %d catalogs of %s, and an export holds the messages of all", catalogs, locale)
	default:
		return nil
	}
	return fmt.Errorf("%s was not replaced: %s", c.File, reason)
}

// typeOf returns what tells a file's type: the flag --as, or else its name.
func typeOf(as, file string) string {
	if as == "" && file == "-" {
		return "json"
	}
	return cmp.Or(as, file)
}
