package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/weir/weir/app"
	"github.com/weir/weir/app/store"
)

type backupCmd struct {
	File string `arg:"" help:"The file to write, or - for standard output."`
	siteData
}

func (*backupCmd) Help() string {
	return "The backup holds edits, history, tokens and jobs, and restores to SQLite or PostgreSQL alike. Servers may keep running."
}

func (c *backupCmd) Run(ctx context.Context, con *console) error {
	return c.withStore(ctx, con, func(db *store.Store, _ app.Config) error {
		if err := c.checkTarget(); err != nil {
			return err
		}
		var summary store.Summary
		err := con.save(c.File, 0o600, func(w io.Writer) (err error) {
			summary, err = db.Backup(ctx, w)
			return err
		})
		if err == nil {
			fmt.Fprintf(con.err, "Backed up %s: %s.\n", db, summary)
		}
		return err
	})
}

// checkTarget lets a backup replace only an earlier backup, or an empty file.
func (c *backupCmd) checkTarget() error {
	if info, err := os.Stat(c.File); c.File == "-" || err != nil || !info.Mode().IsRegular() || info.Size() == 0 {
		return nil
	}
	old, err := os.Open(c.File)
	if err != nil {
		return err
	}
	defer old.Close()
	if !store.IsBackup(old) {
		return fmt.Errorf("%s was not replaced: it is not a Weir backup; choose another name", c.File)
	}
	return nil
}

type restoreCmd struct {
	File    string `arg:"" help:"The backup to read, or - for standard input."`
	Replace bool   `help:"Discard what the database holds now."`
	siteData
}

func (*restoreCmd) Help() string {
	return `The restore is all or nothing, and running servers follow it within seconds. To move a site to PostgreSQL:

  weir backup site.backup
  weir restore site.backup --database postgres://db.example/site`
}

func (c *restoreCmd) Run(ctx context.Context, con *console) error {
	file, err := con.open(ctx, c.File)
	if err != nil {
		return err
	}
	defer file.Close()
	c.ifAbsent = absenceCreates
	return c.withStore(ctx, con, func(db *store.Store, _ app.Config) error {
		summary, err := db.Restore(ctx, file, store.RestoreOptions{Replace: c.Replace})
		if errors.Is(err, store.ErrNotEmpty) {
			return fmt.Errorf("%s is not empty; --replace discards what it holds", db)
		} else if err == nil {
			fmt.Fprintf(con.err, "Restored %s: %s.\n", db, summary)
		}
		return err
	})
}
