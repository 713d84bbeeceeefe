package format_test

import (
	"fmt"
	"log"
	"os"
	"testing/fstest"

	"github.com/weir/weir/i18n/format"
)

func ExampleLoad() {
	folder := fstest.MapFS{
		"de.yml": {Data: []byte(`de: {inbox: {one: eine Nachricht, other: "%{count} Nachrichten"}}`)},
	}
	catalogs, err := format.Load(folder, format.Options{})
	if err != nil {
		log.Fatal(err)
	}
	inbox := catalogs.Locales["de"][0].Message
	fmt.Println(inbox.ICU())
	fmt.Println(inbox.Format("count", 3))
	// Output:
	// {count, plural, one {eine Nachricht} other {{count} Nachrichten}}
	// 3 Nachrichten <nil>
}

func ExampleExport() {
	doc := format.Document{Locale: "de", Units: []format.Unit{{Key: "hello", Text: "Hallo {name}"}}}
	if err := format.Export(os.Stdout, format.JSON, doc); err != nil {
		log.Fatal(err)
	}
	// Output:
	// {
	//   "hello": "Hallo {name}"
	// }
}
