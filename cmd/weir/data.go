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

	mustExist  bool // an empty new database would be a wrong answer
	needsFiles bool // and so would the demo's catalogs over another site's edits
}

func (d *siteData) withStore(ctx context.Context, con *console, use func(*store.Store, app.Config) error) error {
	source, err := folderOrDemo(d.Site)
	if err != nil {
		return err
	}
	d.source = source
	config, err := d.resolve(source, con.logger(slog.LevelWarn))
	if err != nil {
		return err
	}
	if d.needsFiles && source.dir == "" && (config.Database != "" || d.namesDataDir()) {
		return errors.New("the current folder holds no site, and the catalogs are needed too: name the site with --site")
	}
	if config.Database == "" {
		guessed := source.dir == "" && !d.namesDataDir()
		if _, err := os.Stat(database.File(config.DataDir)); err != nil && (d.mustExist || guessed) {
			return fmt.Errorf("no database was found in %s: name the site with --site, or its data with --data-dir or --database", config.DataDir)
		}
	}
	db, err := store.Open(ctx, store.Config{URL: config.Database, Dir: config.DataDir, Logger: config.Logger})
	if err != nil {
		return err
	}
	return errors.Join(use(db, config), db.Close())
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
