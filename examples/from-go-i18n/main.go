// Command from-go-i18n is a shop that moved from go-i18n to Weir with its TOML catalogs untouched.
//
//	go run ./examples/from-go-i18n
package main

import (
	"context"
	"embed"
	"log"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/weir/weir/app"
)

//go:embed locales views
var files embed.FS

type product struct {
	Name           string
	Price          float64
	Stock, Reviews int
	Arrives        time.Time
}

var (
	monday   = time.Date(2027, time.March, 8, 0, 0, 0, 0, time.UTC)
	products = map[string]product{
		"1": {Name: "Copper", Price: 249.5, Stock: 1, Reviews: 22, Arrives: monday},
		"2": {Name: "Steel", Price: 49, Stock: 22, Reviews: 1, Arrives: monday},
		"3": {Name: "Glass", Price: 30, Stock: 12000, Reviews: 5, Arrives: monday},
	}
)

func loadProduct(_ context.Context, r *app.Request) (any, error) {
	found, ok := products[r.Param("id")]
	if !ok {
		return nil, app.ErrNotFound
	}
	return map[string]any{"Product": found, "Visitor": r.Query("name")}, nil
}

func main() {
	site, err := app.New(app.Config{Files: files})
	if err != nil {
		log.Fatal(err)
	}
	site.Page("/products/:id", "product", loadProduct)

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	if err := site.Run(ctx); err != nil {
		log.Fatal(err)
	}
}
