// Command shop serves the example shop.
package main

import (
	"context"
	"log"
	"os"
	"os/signal"
	"syscall"

	"github.com/weir/weir/app"
	"github.com/weir/weir/examples/shop"
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	site, err := app.New(app.Config{Files: shop.Files})
	if err != nil {
		log.Fatal(err)
	}
	if err := shop.Register(ctx, site, shop.Config{}); err != nil {
		log.Fatal(err)
	}
	if err := site.Run(ctx); err != nil {
		log.Fatal(err)
	}
}
