package main

import (
	"context"
	"fmt"

	"github.com/weir/weir/app"
	"github.com/weir/weir/app/store"
	"github.com/weir/weir/internal/database"
	"github.com/weir/weir/internal/web/session"
)

type sessionsCmd struct {
	Rotate sessionsRotateCmd `cmd:"" help:"Give visitors' sessions a new key."`
	siteData
}

type sessionsRotateCmd struct {
	EndAll bool `help:"Also delete the earlier keys, which signs every visitor out. Use it if a key or a backup has leaked."`
}

func (*sessionsRotateCmd) Help() string {
	return "Running servers take the new key within seconds. Visitors stay signed in, and move to it at their next request."
}

func (c *sessionsRotateCmd) Run(ctx context.Context, con *console, site *sessionsCmd) error {
	return site.withStore(ctx, con, func(db *store.Store, _ app.Config) error {
		if err := session.Rotate(ctx, database.Of(db), c.EndAll); err != nil {
			return err
		}
		outcome := "Visitors stay signed in."
		if c.EndAll {
			outcome = "Every visitor is signed out."
		}
		_, err := fmt.Fprintf(con.out, "Sessions have a new key in %s. %s\n", db, outcome)
		return err
	})
}
