package store_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"testing/fstest"

	"github.com/weir/weir/app/store"
	"github.com/weir/weir/i18n"
)

// A store makes a catalog's edits outlive the process.
func Example() {
	ctx := context.Background()
	dir, _ := os.MkdirTemp("", "weir")
	defer os.RemoveAll(dir)
	db, err := store.Open(ctx, store.Config{Dir: dir}) // or URL: "postgres://…"
	if err != nil {
		log.Fatal(err)
	}
	defer db.Close()

	config := i18n.Config{Files: fstest.MapFS{"en.json": {Data: []byte(`{"hello": "Hello"}`)}}, Store: db}
	catalog, err := i18n.New(config)
	if err != nil {
		log.Fatal(err)
	}
	if _, _, err := catalog.Save(ctx, i18n.Draft{Locale: "en", Key: "hello", Text: "Good day"}); err != nil {
		log.Fatal(err)
	}
	catalog.Close()

	restarted, err := i18n.New(config)
	if err != nil {
		log.Fatal(err)
	}
	defer restarted.Close()
	fmt.Println(restarted.Table("en").T("hello"))
	// Output: Good day
}
