package pagecache_test

import (
	"fmt"
	"log"
	"time"

	"github.com/weir/weir/internal/web/pagecache"
)

func Example() {
	pages, err := pagecache.New[string](pagecache.Config{})
	if err != nil {
		log.Fatal(err)
	}
	defer pages.Close()

	current := func(string) bool { return true }
	entry, _, _ := pages.Fill(pagecache.Key{ID: "/en/pricing"}, current, func(*pagecache.Entry[string]) (pagecache.Page[string], error) {
		return pagecache.Page[string]{Value: "<h1>Pricing</h1>", Size: 16, Expires: time.Now().Add(time.Minute), Tags: []string{"prices"}}, nil
	})
	kept := pages.Lookup("/en/pricing", current) != nil
	pages.Purge("prices")
	fmt.Println(entry.Value, kept, entry.Fresh())
	// Output: <h1>Pricing</h1> true false
}
