package release_test

import (
	"fmt"
	"log"
	"testing/fstest"

	"github.com/weir/weir/i18n"
	"github.com/weir/weir/internal/release"
)

func ExamplePseudoTable() {
	catalog, err := i18n.New(i18n.Config{Files: fstest.MapFS{"en.json": {Data: []byte(`{"hello": "Hello, {name}"}`)}}})
	if err != nil {
		log.Fatal(err)
	}
	defer catalog.Close()

	fmt.Println(release.PseudoTable(catalog.Table("en")).T("hello", "name", "Ada"))
	// Output: [Héļļö·, Ada]
}
