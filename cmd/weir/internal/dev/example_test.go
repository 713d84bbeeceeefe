package dev_test

import (
	"context"
	"log"
	"net"
	"os"

	"github.com/weir/weir/app"
	"github.com/weir/weir/cmd/weir/internal/dev"
)

func Example() {
	listener, err := net.Listen("tcp", "127.0.0.1:3000")
	if err != nil {
		log.Fatal(err)
	}
	log.Fatal(dev.Serve(context.Background(), listener, dev.Config{
		Dir: "site", Settings: app.Config{Files: os.DirFS("site")}.Resolve, Progress: os.Stderr,
	}))
}
