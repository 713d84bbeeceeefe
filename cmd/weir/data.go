package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"os"

	"github.com/weir/weir/app"
	"github.com/weir/weir/app/store"
	"github.com/weir/weir/cache"
	"github.com/weir/weir/i18n"
	"github.com/weir/weir/internal/database"
	"github.com/weir/weir/views"
)

// siteData gives a command the database that "weir serve" would use with the same settings.
// It loads no views, so it also works for a site whose views need its own Go code.
type siteData struct {
	Site string `short:"C" placeholder:"DIR" help:"The site's folder. Default: the current one."`
	settings

	source folder // set by withStore

	ifAbsent   absence
	needsFiles bool // the demo's catalogs over another site's edits would be a wrong answer
}

// An absence says what a command does when the site has no database yet.
type absence int

const (
	absenceFails   absence = iota
	absenceCreates         // and says so
	absenceIsEmpty         // the command only reads, and the site's files give the answer
)

func (d *siteData) withStore(ctx context.Context, con *console, use func(*store.Store, app.Config) error) error {
	config, err := d.locate(con)
	if err != nil {
		return err
	}
	where := store.Config{URL: config.Database, Dir: config.DataDir, Logger: config.Logger}
	found, err := database.Exists(ctx, where.URL, where.Dir)
	if err != nil {
		return err
	}
	named := config.Database != "" || d.names("data-dir")
	place := "in " + where.Dir
	if where.URL != "" {
		place = "at that URL"
	}
	switch {
	case !found && (d.ifAbsent == absenceFails || !named && d.source.dir == ""):
		return fmt.Errorf("no database was found %s: name the site with --site, or its data with --data-dir or --database", place)
	case d.needsFiles && d.source.dir == "" && (named || !exists(where.Dir, demoMark)):
		return errors.New("the current folder holds no site, and the catalogs are needed too: name the site with --site")
	case !found && d.ifAbsent == absenceIsEmpty:
		fmt.Fprintf(con.err, "There is no database %s, and so no live edits.\n", place)
		if where.Dir, err = os.MkdirTemp("", "weir-"); err != nil {
			return err
		}
		defer os.RemoveAll(where.Dir)
		where.URL, config.Redis = "", ""
	case !found:
		fmt.Fprintf(con.err, "Creating a database %s.\n", place)
	}
	db, err := store.Open(ctx, where)
	if err != nil {
		return err
	}
	return errors.Join(use(db, config), db.Close())
}

// locate finds the site and its settings.
func (d *siteData) locate(con *console) (config app.Config, err error) {
	dir := d.Site
	if dir == "" && (holdsProgram(".") || !exists(".weir", demoMark)) {
		dir = projectSite(".")
	}
	if d.source, err = folderOrDemo(dir); err != nil {
		return config, err
	}
	if config, err = d.resolveAsWritten(d.source, con.logger(slog.LevelWarn)); err != nil {
		return config, err
	}
	if config.Database == "" && d.placesDataDir(config) {
		if err := d.source.checkOneDatabase(config.DataDir); err != nil {
			return config, err
		}
	}
	return d.placeDataDir(d.source, config)
}

// withCatalog joins the site's servers for the length of use: they hear of its edits through Redis, or else from the database.
func (d *siteData) withCatalog(ctx context.Context, con *console, use func(*i18n.Catalog) error) error {
	d.needsFiles = true
	return d.withStore(ctx, con, func(db *store.Store, site app.Config) (err error) {
		config := i18n.Config{Default: site.DefaultLocale, Format: site.Format, Store: db, Server: "weir command", Logger: site.Logger}
		if config.Files, err = fs.Sub(site.Files, "locales"); err != nil {
			return err
		}
		if config.Builtin, err = fs.Sub(views.Errors, "locales"); err != nil {
			return err
		}
		if site.Redis != "" {
			if config.Redis, err = cache.Connect(cache.RedisConfig{URL: site.Redis, Logger: site.Logger}); err != nil {
				return err
			}
			defer config.Redis.Close()
		}
		catalog, err := i18n.New(config)
		if err != nil {
			return err
		}
		return errors.Join(use(catalog), catalog.Close())
	})
}
