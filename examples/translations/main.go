// Command translations is a plain Fiber app that uses Weir's translations alone.
//
//	go run ./examples/translations
package main

import (
	"embed"
	"flag"
	"log"

	"github.com/gofiber/fiber/v2"

	"github.com/weir/weir/i18n"
)

//go:embed locales
var locales embed.FS

func main() {
	addr := flag.String("addr", "127.0.0.1:3000", "address to listen on")
	flag.Parse()

	app := fiber.New()

	catalog, err := i18n.New(i18n.Config{Files: locales})
	if err != nil {
		log.Fatal(err)
	}
	app.Use(catalog.Middleware())

	app.Get("/cart", func(c *fiber.Ctx) error {
		return c.SendString(i18n.From(c).T("cart.items", "count", c.QueryInt("items")))
	})
	log.Fatal(app.Listen(*addr))
}
