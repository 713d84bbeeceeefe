package dev_test

import (
	"context"
	"log"
	"os"

	"github.com/weir/weir/app"
	"github.com/weir/weir/cmd/weir/internal/dev"
)

func Example() {
	log.Fatal(dev.Serve(context.Background(), dev.Config{
		Dir: "site", Addr: "127.0.0.1:3000", Settings: app.Config{Files: os.DirFS("site")}.Resolve, Progress: os.Stderr,
	}))
}
