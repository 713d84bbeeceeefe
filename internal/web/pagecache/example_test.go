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

	key := pagecache.Key{ID: "/en/pricing"}
	html, _, _ := pages.Fill(key, func() (pagecache.Page[string], error) {
		return pagecache.Page[string]{Value: "<h1>Pricing</h1>", Size: 16, Lifetime: time.Minute, Tags: []string{"prices"}}, nil
	})
	_, kept := pages.Lookup(key)
	pages.Purge("prices")
	_, keptAfterPurge := pages.Lookup(key)
	fmt.Println(html, kept, keptAfterPurge)
	// Output: <h1>Pricing</h1> true false
}
