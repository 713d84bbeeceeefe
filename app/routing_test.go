package app_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/gofiber/fiber/v2"
	"github.com/weir/weir/app"
	"github.com/weir/weir/internal/testenv/sitetest"
)

var product = echo("/products/:id", func(r *app.Request) (any, error) { return "product " + r.Param("id"), nil },
	app.Slugs(map[string]string{"pl": "/produkty/:id"}))

// checkRoutes compares each path's status, and its location or the start of its body.
func checkRoutes(t *testing.T, site *sitetest.Site, routes map[string]string, headers ...string) {
	t.Helper()
	for path, want := range routes {
		res := site.Get(path, headers...)
		got := fmt.Sprint(res.Status, " ", res.Header.Get("Location"), res.Body)
		if !strings.HasPrefix(got, want) || (res.Status/100 == 3 && got != want) {
			t.Errorf("%s: got %.80q, want %q", path, got, want)
		}
	}
}

func TestRoutes(t *testing.T) {
	t.Parallel()
	site := sitetest.Start(t, app.Config{Files: shop("static/favicon.ico", "icon", "views/pages/docs/index.html", "docs")}, product)
	checkRoutes(t, site, map[string]string{
		"/pl/":                   "200 pl: Cześć, English only",
		"/de-AT/":                "200 de-AT: Hallo, Servus",
		"/en/docs":               "200 docs",
		"/pl":                    "301 /pl/",
		"/PL/":                   "301 /pl/",
		"/pl//":                  "301 /pl/",
		"/de_at":                 "301 /de-AT/",
		"/en/prices/?a=1":        "301 /en/prices?a=1",
		"/pl/prices":             "301 /pl/cennik",
		"/de-AT/prices":          "301 /de-AT/preise",
		"/pl/cennik":             "200 <link",
		"/en/cennik":             "404",
		"/pl/%C5%BCaba":          `200 frog <a href="/pl/cennik?a=b#c">`,
		"/pl/%c5%bcaba":          "200 frog",
		"/PL/%C5%BCaba":          "301 /pl/%C5%BCaba",
		"/pl/produkty/a%20b":     "200 product a b",
		"/pl/products/a%2Fb":     "301 /pl/produkty/a%2Fb",
		"/products/7":            "302 /en/products/7",
		"/en//other.example":     "404",
		"//other.example/":       "404",
		"/en/products/%2e%2e":    "404",
		"/en/products/%00":       "404",
		"/favicon.ico":           "200 icon",
		"/deals":                 "404",
		"/fr/":                   "404",
		"/en/echo":               "404",
		"/weir.yaml":             "404",
		"/static/../weir.yaml":   "404",
		"/static/..%2fweir.yaml": "404",
		"/healthz":               "200 ok",
		"/readyz":                "200 ok",
	})
	expect(t, site.Get("/ar/none"), http.StatusNotFound, `lang="ar"`, `dir="rtl"`)
	expect(t, site.Get("/none", "Accept-Language", "de"), http.StatusNotFound, `lang="de"`)
	res := site.Do(http.MethodPost, "/en/prices", "")
	expect(t, res, http.StatusMethodNotAllowed)
	expectHeaders(t, res, "Allow", "GET, HEAD", "X-Content-Type-Options", "nosniff")
}

func TestNegotiation(t *testing.T) {
	t.Parallel()
	site := sitetest.Start(t, app.Config{Files: shop()})
	for header, want := range map[string]string{"": "/en/", "pl-PL,pl;q=0.9,en;q=0.8": "/pl/", "arn": "/en/", "de;q=0": "/en/"} {
		res := site.Get("/", "Accept-Language", header)
		expect(t, res, http.StatusFound)
		expectHeaders(t, res, "Location", want, "Vary", "Accept-Language, Cookie", "Cache-Control", "private, no-store")
	}
	expect(t, site.Get("/en/", "Accept-Language", "pl", "Cookie", "weir_lang=de"), http.StatusOK, "Hello")

	chosen := site.Get("/de/preise?lang")
	expectHeaders(t, chosen, "Location", "/de/preise", "Cache-Control", "no-store")
	cookie, _, _ := strings.Cut(chosen.Header.Get("Set-Cookie"), ";")
	expectHeaders(t, site.Get("/", "Accept-Language", "pl", "Cookie", cookie), "Location", "/de/")
	expectHeaders(t, site.Get("/", "Accept-Language", "pl", "Cookie", "weir_lang=//x"), "Location", "/pl/")
	expectHeaders(t, site.Get("/de/preise"), "Set-Cookie", "")
}

func TestBareDefault(t *testing.T) {
	t.Parallel()
	site := sitetest.Start(t, app.Config{Files: shop(), BareDefault: true}, echo("/:name", func(r *app.Request) (any, error) {
		return r.URL("//" + r.Param("name") + "/x"), nil
	}))
	checkRoutes(t, site, map[string]string{
		"/":                  "200 en: Hello",
		"/prices":            "200 <link",
		"/en/prices":         "301 /prices",
		"/en":                "301 /",
		"/pl/cennik":         "200 <link",
		"/en//other.example": "301 /other.example",
		"/en/%5Cother":       "301 /%5Cother",
		"/other.example":     "200 /other.example/x",
		"/robots.txt":        "200 User-agent",
	})
	checkRoutes(t, site, map[string]string{"/": "302 /pl/", "/prices": "200"}, "Accept-Language", "pl")
	checkRoutes(t, site, map[string]string{"/": "200 en"}, "Accept-Language", "pl", "Sec-Fetch-Site", "same-origin")
}

func TestLinksUseOnlyAKnownOrigin(t *testing.T) {
	t.Parallel()
	site := sitetest.Start(t, app.Config{Files: shop(), PublicURL: "https://shop.example:8443/"})
	for _, path := range []string{"/en/prices", "/pl/cennik", "/de-AT/preise"} {
		res := site.Get(path, "Host", "forged.example")
		expect(t, res, http.StatusOK,
			`<link rel="canonical" href="https://shop.example:8443`+path+`">`,
			`hreflang="en" href="https://shop.example:8443/en/prices"`,
			`hreflang="pl" href="https://shop.example:8443/pl/cennik"`,
			`hreflang="de-AT" href="https://shop.example:8443/de-AT/preise"`,
			`hreflang="x-default" href="https://shop.example:8443/en/prices"`,
			`<a href="/pl/cennik?lang">`, "1000000")
		expectHeaders(t, res, "Strict-Transport-Security", "max-age=15552000")
	}

	unset := sitetest.Start(t, app.Config{Files: shop()})
	expect(t, unset.Get("/en/prices", "Host", "forged.example"), http.StatusOK, `<link rel="canonical" href="/en/prices">`)
	expect(t, unset.Get("/en/prices"), http.StatusOK, `<link rel="canonical" href="http://`+unset.Addr()+`/en/prices">`)
}

func TestMiddlewareGuardsEverySpelling(t *testing.T) {
	t.Parallel()
	site := sitetest.Start(t, app.Config{Files: shop("static/private/plan.txt", "plan")}, product, func(s *app.Site) {
		for _, prefix := range []string{"/prices", "/products/7", "/żaba", "/static/private"} {
			s.Fiber().Use(prefix, func(*fiber.Ctx) error { return fiber.ErrUnauthorized })
		}
		s.Fiber().Get("/feed", func(c *fiber.Ctx) error { return c.SendString(s.Translations(c).T("hello")) })
		s.Fiber().Get("/panic", func(*fiber.Ctx) error { panic("secret") })
	})
	checkRoutes(t, site, map[string]string{
		"/en/prices": "401", "/pl/cennik": "401", "/pl/%63ennik": "401", "/pl/produkty/%37": "401", "/pl/%C5%BCaba": "401",
		"/static/private/plan.txt": "401", "/private/plan.txt": "401", "/%70rivate/plan.txt": "401",
		"/pl/produkty/8": "200 product 8", "/de/feed": "200 Hallo", "/feed": "200 Hello", "/de/panic": "500 <!doctype",
	})
	preview := site.Admin(http.MethodGet, "/static/private/plan.txt", "")
	if strings.Contains(preview.Body, "plan") && preview.Status == http.StatusOK {
		t.Error("the admin listener serves a guarded file")
	}
}

func TestMiddlewareSeesTheSegmentsThatTheLoaderDoes(t *testing.T) {
	t.Parallel()
	bills := echo("/teams/:team/bills", func(r *app.Request) (any, error) { return "bills of " + r.Param("team"), nil })
	site := sitetest.Start(t, app.Config{Files: shop()}, bills, func(s *app.Site) {
		s.Fiber().Use("/teams/:team/bills", func(c *fiber.Ctx) error { return fiber.NewError(http.StatusForbidden, c.Params("team")+".") })
	})
	checkRoutes(t, site, map[string]string{
		"/en/teams/a/bills": "403 a.", "/en/teams/a%2F/bills": "403 a%2F.", "/en/teams/%2fa/bills": "403 %2Fa.",
		"/en/teams/a+b/bills": "403 a+b.", "/en/teams/a%2Bb/bills": "403 a+b.", "/en/teams/a%20b/bills": "403 a b.",
	})
}
