package store_test

import (
	"context"
	"fmt"
	"io"
	"log"
	"os"

	"github.com/weir/weir/app/store"
)

func Example() {
	ctx := context.Background()
	dir, _ := os.MkdirTemp("", "weir")
	defer os.RemoveAll(dir)

	db, err := store.Open(ctx, store.Config{Dir: dir}) // or URL: "postgres://…"
	if err != nil {
		log.Fatal(err)
	}
	defer db.Close()

	secret, _ := db.CreateToken(ctx, store.Token{Name: "polish", Role: "editor", Locales: []string{"pl"}})
	token, _ := db.Authenticate(ctx, secret)
	fmt.Println(token.Name, token.Locales)

	summary, _ := db.Backup(ctx, io.Discard)
	fmt.Println(summary)
	// Output:
	// polish [pl]
	// edits: 0, history entries: 0, tokens: 1, jobs: 0
}
