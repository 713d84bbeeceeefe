package i18n_test

import (
	"context"
	"fmt"
	"log"
	"testing/fstest"

	"github.com/weir/weir/i18n"
)

func Example() {
	catalog, err := i18n.New(i18n.Config{Files: fstest.MapFS{
		"en.json": {Data: []byte(`{"cart": "{count, plural, one {# item} other {# items}}", "pay": "Pay"}`)},
		"pl.json": {Data: []byte(`{"cart": "{count, plural, one {# rzecz} other {# rzeczy}}"}`)},
	}})
	if err != nil {
		log.Fatal(err)
	}
	defer catalog.Close()

	table := catalog.Table(catalog.Negotiate("pl-PL,pl;q=0.9,en;q=0.8"))
	fmt.Println(table.T("cart", "count", 5))
	fmt.Println(table.T("pay"))
	// Output:
	// 5 rzeczy
	// Pay
}

func ExampleSource() {
	greeting := "Hello"
	catalog, err := i18n.New(i18n.Config{Source: i18n.SourceFunc(func(context.Context, string) ([]i18n.Edit, error) {
		return []i18n.Edit{{Key: "greeting", Text: greeting}}, nil
	})})
	if err != nil {
		log.Fatal(err)
	}
	defer catalog.Close()

	fmt.Println(catalog.Table("en").T("greeting"))
	greeting = "Welcome"
	if err := catalog.Invalidate(context.Background(), "en"); err != nil {
		log.Fatal(err)
	}
	fmt.Println(catalog.Table("en").T("greeting"))
	// Output:
	// Hello
	// Welcome
}
