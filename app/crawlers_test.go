package app_test

import (
	"context"
	"encoding/xml"
	"net/http"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/weir/weir/app"
	"github.com/weir/weir/internal/testenv"
	"github.com/weir/weir/internal/testenv/sitetest"
	"github.com/weir/weir/render"
)

func TestSitemap(t *testing.T) {
	t.Parallel()
	site := sitetest.Start(t, app.Config{Files: shop(), PublicURL: "https://shop.example"}, product, echo("/hidden", counting(nil), app.Unlisted()),
		echo("/posts/:name", counting(nil), app.Sitemap(func(context.Context) ([]app.SitemapEntry, error) {
			return []app.SitemapEntry{{Params: []string{"a&ż"}, Modified: time.Date(2027, 3, 8, 0, 0, 0, 0, time.UTC)}}, nil
		})))
	expect(t, site.Get("/robots.txt"), http.StatusOK, "Sitemap: https://shop.example/sitemap.xml")
	res := site.Get("/sitemap.xml")
	expect(t, res, http.StatusOK, "<loc>https://shop.example/pl/cennik</loc>", `hreflang="x-default" href="https://shop.example/en/prices"`,
		"<loc>https://shop.example/de/posts/a&amp;%C5%BC</loc><lastmod>2027-03-08T00:00:00Z</lastmod>")
	var set struct {
		URLs []string `xml:"url>loc"`
	}
	if err := xml.Unmarshal([]byte(res.Body), &set); err != nil || len(set.URLs) != 4*5 {
		t.Errorf("%d URLs, error %v", len(set.URLs), err)
	}
	for _, url := range set.URLs {
		expect(t, site.Get(strings.TrimPrefix(url, "https://shop.example")), http.StatusOK)
	}
	expect(t, site.Get("/sitemap-1.xml"), http.StatusNotFound)
}

func TestALargeSitemapIsSplit(t *testing.T) {
	t.Parallel()
	site := sitetest.Start(t, app.Config{Files: sitetest.Files("locales/en.json", "{}", "views/echo.html", ""), Limiter: render.LimiterConfig{Deadline: time.Minute}},
		echo("/p/:id", counting(nil), app.Sitemap(func(context.Context) (entries []app.SitemapEntry, _ error) {
			for i := range 50_001 {
				entries = append(entries, app.SitemapEntry{Params: []string{strconv.Itoa(i)}})
			}
			return entries, nil
		})))
	// On a busy machine, the build can take longer than one request waits for it.
	testenv.Eventually(t, "the sitemap is built", func() bool { return site.Get("/sitemap.xml").Status != http.StatusServiceUnavailable })
	expect(t, site.Get("/sitemap.xml"), http.StatusOK, "<sitemapindex", "<loc>http://"+site.Addr()+"/sitemap-2.xml</loc>")
	for path, want := range map[string]int{"/sitemap-1.xml": 50_000, "/sitemap-2.xml": 1, "/sitemap-3.xml": 0} {
		if got := strings.Count(site.Get(path).Body, "<url>"); got != want {
			t.Errorf("%s lists %d URLs, want %d", path, got, want)
		}
	}
}
