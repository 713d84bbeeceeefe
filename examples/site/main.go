// Command site is a small Weir site: a page from the folder alone, and a form written in Go.
//
//	go run ./examples/site
package main

import (
	"context"
	"embed"
	"log"
	"net/mail"
	"os"
	"os/signal"
	"syscall"

	"github.com/weir/weir/app"
)

//go:embed data locales views weir.yaml
var files embed.FS

func main() {
	site, err := app.New(app.Config{Files: files})
	if err != nil {
		log.Fatal(err)
	}
	site.Form("/book", "pages/book", book)

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	if err := site.Run(ctx); err != nil {
		log.Fatal(err)
	}
}

func book(_ context.Context, r *app.Request) (any, error) {
	if _, err := mail.ParseAddress(r.Field("email")); err != nil {
		r.Reject("email", "book.invalid")
		return nil, nil
	}
	// Save the booking here.
	return nil, app.Redirect(r.URL("/thanks"))
}
