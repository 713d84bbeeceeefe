package sitemap_test

import (
	"bytes"
	"compress/gzip"
	"io"
	"os"
	"time"

	"github.com/weir/weir/internal/web/sitemap"
)

func Example() {
	var builder sitemap.Builder
	builder.Add([]sitemap.Alternate{{Tag: "en", URL: "https://example.com/en/"}}, "https://example.com/en/", time.Time{})

	text, _ := gzip.NewReader(bytes.NewReader(builder.Files("https://example.com")[0].Gzip))
	_, _ = io.Copy(os.Stdout, text)
	// Output:
	// <?xml version="1.0" encoding="UTF-8"?>
	// <urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9" xmlns:xhtml="http://www.w3.org/1999/xhtml">
	// <url><loc>https://example.com/en/</loc><xhtml:link rel="alternate" hreflang="en" href="https://example.com/en/"/><xhtml:link rel="alternate" hreflang="x-default" href="https://example.com/en/"/></url>
	// </urlset>
}
