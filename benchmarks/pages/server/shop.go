package main

import (
	"context"
	"crypto/rand"
	"database/sql"
	"io"
	"net/url"

	"github.com/gofiber/fiber/v2"
	"github.com/gofiber/fiber/v2/middleware/session"
	"github.com/weir/weir/app"
	"github.com/weir/weir/benchmarks/pages/port"
	"github.com/weir/weir/benchmarks/pages/workload"
	"github.com/weir/weir/examples/shop"
	"github.com/weir/weir/i18n/cldr"
	"github.com/weir/weir/internal/database"
)

func serveShop(w *workload.Workload) error {
	return serveWeir(w, func(site *app.Site) error {
		return shop.Register(context.Background(), site, shop.Config{PasswordRounds: 1000})
	})
}

const shopOrigin = workload.Origin //nolint:unused // the generated code uses it

// writeProduct is what quicktemplate made of port/shop.qtpl.
var writeProduct func(io.Writer, *page, *shopVisit)

// shopVisit is what the peer's template shows. The peer serves only English.
type shopVisit struct {
	shop.Product
	icon, styles, art string
	menu              []string
	user              string
	cart              int
	languages         [3]shopLanguage
}

type shopLanguage struct {
	tag, name, products string
	path                string // of the product, or else of the home page
	exists              bool
}

// productQuery is the shop's own.
const productQuery = `SELECT id, kind, colour, cents, stock, locale, name, slug FROM products JOIN product_names ON product = id
	WHERE id = (SELECT product FROM product_names WHERE locale = $1 AND slug = $2)`

// serveShopPeer reads the database that Weir's shop has filled, through the same driver, and keeps Fiber's sessions in memory.
func serveShopPeer(w *workload.Workload) error {
	messages, err := convertMessages(w)
	if err != nil {
		return err
	}
	db, err := sql.Open("sqlite", database.File(*dataDir))
	if err != nil {
		return err
	}
	db.SetMaxIdleConns(8)
	asset, english, sessions := port.Assets(w), newPage(messages, "en", ""), session.New()
	blank := shopVisit{icon: asset("icon.svg"), styles: asset("shop.css"), art: asset("art.svg"), menu: []string{"kettle", "teapot", "mug", "bowl", "vase"}}
	for i, l := range [][2]string{{"en", "products"}, {"ar", "منتجات"}, {"de", "produkte"}} {
		home := "/" + l[0] + "/"
		blank.languages[i] = shopLanguage{tag: l[0], name: cldr.For(l[0]).Name(), products: home + url.PathEscape(l[1]) + "/", path: home}
	}

	server := fiber.New(fiber.Config{DisableStartupMessage: true})
	server.Get("/en/products/:slug", func(c *fiber.Ctx) error {
		visit := blank
		if err := visit.load(db, c.Params("slug")); err != nil {
			return err
		}
		visitor, err := sessions.Get(c)
		if err != nil {
			return err
		}
		visit.user, _ = visitor.Get("name").(string)
		visit.cart, _ = visitor.Get("cart").(int)
		c.Set(fiber.HeaderContentSecurityPolicy, "default-src 'self'; script-src 'nonce-"+rand.Text()+"'; frame-ancestors 'none'; base-uri 'none'")
		return send(c, func(out io.Writer) error { writeProduct(out, english, &visit); return nil })
	})
	server.Post("/en/sign-up", func(c *fiber.Ctx) error {
		visitor, err := sessions.Get(c)
		if err != nil {
			return err
		}
		visitor.Set("name", c.FormValue("name"))
		visitor.Set("email", c.FormValue("email"))
		return visitor.Save()
	})
	return server.Listen(*addr)
}

func (v *shopVisit) load(db *sql.DB, slug string) error {
	rows, err := db.Query(productQuery, "en", slug)
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() {
		var p shop.Product
		if err := rows.Scan(&p.ID, &p.Kind, &p.Colour, &p.Price, &p.Stock, &p.Locale, &p.Name, &p.Slug); err != nil {
			return err
		}
		for i := range v.languages {
			if l := &v.languages[i]; l.tag == p.Locale {
				l.path, l.exists = l.products+url.PathEscape(p.Slug), true
			}
		}
		if p.Locale == "en" {
			v.Product = p
		}
	}
	if rows.Err() == nil && v.ID == 0 {
		return fiber.ErrNotFound
	}
	return rows.Err()
}

// choose shows a case of a select, each of which go-i18n's users keep as a message of its own.
//
//nolint:unused // the generated code calls it
func (p *page) choose(key, selector string) string {
	if p.messages[key+"."+selector] == nil {
		selector = "other"
	}
	return p.t(key + "." + selector)
}
