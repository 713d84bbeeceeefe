package sitemap_test

import (
	"fmt"
	"log"
	"time"

	"github.com/weir/weir/internal/web/address"
	"github.com/weir/weir/internal/web/sitemap"
	"github.com/valyala/fasthttp"
)

func Example() {
	origin := &address.Origin{URL: "https://example.com"}
	builder := sitemap.NewBuilder([]*address.Origin{origin}, "", "")
	builder.Add([]address.Alternate{{Origin: origin, Hreflang: "en", URL: []byte("https://example.com/en/")}}, time.Time{})
	files, err := builder.Files()
	if err != nil {
		log.Fatal(err)
	}

	var ctx fasthttp.RequestCtx
	_ = sitemap.NewCache().Send(&ctx, files[origin.Index][0])
	fmt.Printf("%s", ctx.Response.Body())
	// Output:
	// <?xml version="1.0" encoding="UTF-8"?>
	// <urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9" xmlns:xhtml="http://www.w3.org/1999/xhtml">
	// <url><loc>https://example.com/en/</loc><xhtml:link rel="alternate" hreflang="en" href="https://example.com/en/"/><xhtml:link rel="alternate" hreflang="x-default" href="https://example.com/en/"/></url>
	// </urlset>
}
