package address_test

import (
	"fmt"

	"github.com/weir/weir/internal/web/address"
	"github.com/weir/weir/internal/web/route"
	"github.com/weir/weir/internal/web/static"
)

func Example() {
	pattern, _ := route.Parse("/posts/:slug")
	m, _ := address.New(address.Config{
		Settings: address.Settings{PublicURL: "https://example.com/blog", Domains: map[string]string{"de": "https://example.de"}},
		Locales:  []string{"en", "de"}, Static: &static.Folder{},
		Pages: []address.Declaration{{Pattern: pattern, Slugs: map[string]string{"de": "/beitraege/:slug"}}},
	})
	fmt.Println(m.AbsoluteURL("en", "/posts/tea"), m.AbsoluteURL("de", "/posts/tee"))

	match := m.Locate(m.OriginFor("example.de", "/beitraege/tee"), "/beitraege/tee", false)
	fmt.Println(match.Locale.Tag, match.Page.Path, match.Params)
	// Output:
	// https://example.com/blog/en/posts/tea https://example.de/beitraege/tee
	// de /posts/:slug [tee]
}
