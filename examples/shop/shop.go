// Package shop is a whole site on Weir: 5,000 products in SQL, search, accounts, a cart, a checkout
// form, a mail from a job, a periodic job and a few Markdown pages, in three languages.
//
//	go run ./examples/shop/cmd/shop
package shop

import (
	"cmp"
	"context"
	"database/sql"
	"embed"
	"io/fs"
	"log/slog"
	"net/http"
	"time"

	"github.com/weir/weir/app"
	"github.com/weir/weir/app/jobs"
)

//go:embed site
var embedded embed.FS

// Files is the shop's site folder.
var Files, _ = fs.Sub(embedded, "site")

// Config holds what a test or a deployment changes. The zero value works.
type Config struct {
	// Products is how many products an empty database is given. The default is 5,000.
	Products int
	// PasswordRounds is the cost of PBKDF2. The default is 600,000.
	PasswordRounds int
	// Send delivers a mail. The default writes it to the log.
	Send func(context.Context, Mail) error
}

type shop struct {
	Config
	site         *app.Site
	db           *sql.DB
	confirmation *jobs.Kind[confirmation]
}

// Register creates the shop's tables and declares its pages and jobs on a site made with [Files].
func Register(ctx context.Context, site *app.Site, config Config) (err error) {
	config.Products, config.PasswordRounds = cmp.Or(config.Products, 5000), cmp.Or(config.PasswordRounds, 600_000)
	if config.Send == nil {
		config.Send = logMail
	}
	s := &shop{Config: config, site: site, db: site.DB()}
	if err := s.createTables(ctx); err != nil {
		return err
	}

	site.Shared("menu", s.menu, app.Cache(time.Hour, "products"))
	site.Shared("user", userName)
	site.Shared("cart", cartSize)

	site.Page("/", "home", s.home, app.Cache(time.Hour, "products"))
	site.Page("/products", "search", s.search, app.Cache(time.Hour, "products"), app.CacheQuery("q", "kind", "page"), app.Blocks("results"))
	site.Page("/products/:slug", "product", s.product, app.Sitemap(s.sitemap)) // not cached, since it shows the stock
	site.Form("/products/:slug", "product", s.addToCart)

	site.Page("/cart", "cart", s.cart, app.Unlisted())
	site.Form("/cart", "cart", s.changeCart, app.Methods(http.MethodPatch, http.MethodDelete))
	site.Page("/checkout", "checkout", s.checkout, app.Unlisted())
	site.Form("/checkout", "checkout", s.placeOrder)
	site.Page("/orders/:id", "order", s.order)

	// Hashing a password is slow on purpose, so it gets a lane in which it cannot hold up the pages.
	site.Form("/sign-up", "sign-up", s.signUp, app.Lane("passwords"), app.Unlisted())
	site.Form("/sign-in", "sign-in", s.signIn, app.Lane("passwords"), app.Unlisted())
	site.Form("/sign-out", "", signOut)

	if s.confirmation, err = jobs.Define(site.Jobs(), "confirmation", s.sendConfirmation, jobs.Options{Queue: "mail"}); err != nil {
		return err
	}
	restock, err := jobs.Define(site.Jobs(), "restock", s.restock, jobs.Options{})
	if err != nil {
		return err
	}
	return restock.Cron("0 3 * * *", fullStock)
}

func logMail(ctx context.Context, mail Mail) error {
	slog.InfoContext(ctx, "mail", "to", mail.To, "subject", mail.Subject, "text", mail.Text)
	return nil
}
