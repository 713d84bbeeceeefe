package main

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/weir/weir/app"
	"github.com/weir/weir/app/store"
	"github.com/weir/weir/internal/admin/access"
	"github.com/weir/weir/internal/database"
)

type tokenCmd struct {
	Create tokenCreateCmd `cmd:"" help:"Create a token and print its secret, which cannot be shown again."`
	List   tokenListCmd   `cmd:"" help:"List the tokens."`
	Revoke tokenRevokeCmd `cmd:"" help:"Revoke a token and end its sessions."`
	siteData
}

// keyring has no owner: the commands deal in named tokens only.
func keyring(db *store.Store) *access.Keyring { return access.New(database.Of(db), "") }

type tokenCreateCmd struct {
	Name    string      `arg:"" help:"Who or what will use it. The history shows this name."`
	Role    access.Role `enum:"admin,editor,translator,metrics" default:"editor" help:"admin may do everything, editor edit messages, translator save drafts, metrics read statistics."`
	Locales []string    `placeholder:"TAG" help:"The locales that an editor or translator may change. Default: all."`
}

func (c *tokenCreateCmd) Run(ctx context.Context, con *console, site *tokenCmd) error {
	site.ifAbsent = absenceCreates
	return site.withStore(ctx, con, func(db *store.Store, _ app.Config) error {
		secret, err := keyring(db).Create(ctx, access.Token{Name: c.Name, Role: c.Role, Locales: c.Locales})
		if err != nil {
			return err
		}
		fmt.Fprintf(con.err, "Created the %s token %q in %s. Its secret is shown only now:\n", c.Role, c.Name, db)
		_, err = fmt.Fprintln(con.out, secret)
		return err
	})
}

type tokenListCmd struct {
	JSON bool `name:"json" help:"Print JSON."`
}

func (c *tokenListCmd) Run(ctx context.Context, con *console, site *tokenCmd) error {
	return site.withStore(ctx, con, func(db *store.Store, _ app.Config) error {
		tokens, err := keyring(db).List(ctx)
		if err != nil {
			return err
		}
		if c.JSON {
			return con.printJSON(tokens)
		}
		rows := [][]any{{"NAME", "ROLE", "LOCALES", "CREATED"}}
		for _, token := range tokens {
			rows = append(rows, []any{token.Name, token.Role, strings.Join(token.Locales, ","), token.Created.Local().Format(time.DateTime)})
		}
		return con.printTable(rows)
	})
}

type tokenRevokeCmd struct {
	Name string `arg:"" help:"The token's name."`
}

func (c *tokenRevokeCmd) Run(ctx context.Context, con *console, site *tokenCmd) error {
	return site.withStore(ctx, con, func(db *store.Store, _ app.Config) error {
		if err := keyring(db).Revoke(ctx, c.Name); err != nil {
			return err
		}
		_, err := fmt.Fprintf(con.out, "Revoked %q.\n", c.Name)
		return err
	})
}
