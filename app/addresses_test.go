package app_test

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/gofiber/fiber/v2"
	"github.com/gofiber/fiber/v2/middleware/rewrite"
	"github.com/weir/weir/app"
	"github.com/weir/weir/app/apptest"
	"github.com/weir/weir/i18n"
	"github.com/weir/weir/internal/release"
	"github.com/weir/weir/internal/testenv/sitetest"
)

const linksView = `{{t "hello"}} canonical={{canonical}} {{alternates}} {{range languages}}[{{.Tag}} {{.Switch}}]{{end}} {{.}}`

func linked(cfg app.Config, more ...string) app.Config {
	cfg.Files = sitetest.Files(append([]string{
		"locales/en.json", `{"hello": "Hello", "other": "Other"}`, "locales/de.json", `{"hello": "Hallo"}`, "locales/pl.json", `{"hello": "Cześć"}`,
		"views/pages/index.html", linksView, "views/pages/pricing.html", linksView, "views/echo.html", linksView, "views/errors/404.html", linksView,
		"static/site.css", "h1 {}", "weir.yaml", "slugs: {/pricing: {de: /preise, pl: /cennik}}",
	}, more...)...)
	if cfg.PublicURL == "" {
		cfg.PublicURL = "https://example.com"
	}
	return cfg
}

var alternate = regexp.MustCompile(`hreflang="([^"]+)" href="([^"]+)"`)

// expectAlternates compares all of a page's alternates, as "tag address" between commas, without https://example.com.
func expectAlternates(t *testing.T, res apptest.Response, want string) {
	t.Helper()
	var got []string
	for _, found := range alternate.FindAllStringSubmatch(res.Body, -1) {
		got = append(got, found[1]+" "+strings.TrimPrefix(found[2], "https://example.com"))
	}
	if strings.Join(got, ", ") != want {
		t.Errorf("%s has the alternates %q, want %q", res.URL, strings.Join(got, ", "), want)
	}
}

// expectAnswers compares each address's status and location.
func expectAnswers(t *testing.T, site *apptest.Site, answers map[string]string, headers ...string) {
	t.Helper()
	for address, want := range answers {
		res := site.NewVisitor().Get(address, headers...)
		if got := strings.TrimSpace(fmt.Sprint(res.Status, " ", res.Header.Get("Location"))); got != want {
			t.Errorf("%s: got %q, want %q", address, got, want)
		}
	}
}

func TestSlugsPerItem(t *testing.T) {
	t.Parallel()
	slugs := map[string][]string{"en": {"green-tea"}, "DE": {"grüner-tee"}, "pl": {""}, "fr": {"thé"}}
	load := func(r *app.Request) (any, error) { r.Alternates(slugs); return "", nil }
	list := app.Sitemap(func(context.Context) ([]app.SitemapEntry, error) { return []app.SitemapEntry{{Alternates: slugs}}, nil })
	site := apptest.Start(t, linked(app.Config{}), echo("/posts/:slug", load, list), echo("/cached/:slug", load, app.Cache(time.Hour)))
	for _, path := range []string{"/posts", "/cached", "/cached"} {
		res := site.Get("/en"+path+"/green-tea").Expect(http.StatusOK, "[de /de"+path+"/gr%C3%BCner-tee?lang][pl /pl/?lang]")
		expectAlternates(t, res, fmt.Sprintf("en /en%s/green-tea, de /de%[1]s/gr%%C3%%BCner-tee, x-default /en%[1]s/green-tea", path))
		expectAnswers(t, site, map[string]string{"/de" + path + "/green-tea?a=1": "301 /de" + path + "/gr%C3%BCner-tee?a=1", "/pl" + path + "/green-tea": "404"})
	}
	if sitemap := site.Get("/sitemap.xml").Body; strings.Count(sitemap, "<url>") != 2*3+2 || strings.Contains(sitemap, "/de/posts/green-tea") {
		t.Errorf("the sitemap is %s", sitemap)
	}
}

func TestAPageInSomeLocales(t *testing.T) {
	t.Parallel()
	site := apptest.Start(t, linked(app.Config{}, "views/pages/menu.html", `{{url "/impressum"}}`), echo("/impressum", counting(nil), app.Locales("de", "pl")))
	expectAlternates(t, site.Get("/de/impressum").Expect(http.StatusOK, "[en /en/?lang]"), "de /de/impressum, pl /pl/impressum, x-default /de/impressum")
	expectAnswers(t, site, map[string]string{"/en/impressum": "404", "/impressum": "302 /de/impressum"})
	site.Get("/en/menu").Expect(http.StatusOK, "/de/impressum")

	homeless := apptest.Start(t, linked(app.Config{}), echo("/", counting(nil), app.Locales("en", "de")))
	homeless.Get("/en/").Expect(http.StatusOK, "[de /de/?lang][pl /pl/cennik?lang]")
}

func TestQueriesInLinks(t *testing.T) {
	t.Parallel()
	var renders atomic.Int64
	load := func(r *app.Request) (any, error) {
		renders.Add(1)
		return r.Query("page") + r.Query("q") + r.Query("gclid"), nil
	}
	all := func(r *app.Request) (any, error) { return len(r.Queries()), nil }
	site := apptest.Start(t, linked(app.Config{}), echo("/list", load), echo("/cached", load, app.Cache(time.Hour)),
		echo("/all", all), echo("/narrow", all, app.CanonicalQuery("page")))
	for address, canonical := range map[string]string{
		"/en/list?q=a+b&view=grid&page=2&gclid=1": "/en/list?page=2&amp;q=a&#43;b", "/en/list?page=&view=grid": "/en/list", "/en/cached?page=2": "/en/cached?page=2",
		"/en/all?b=2&a=1&b=1&utm_source=x": "/en/all?a=1&amp;b=2&amp;b=1", "/en/narrow?sort=name&page=3": "/en/narrow?page=3",
		"/en/list?q=" + strings.Repeat("a", 3000): "/en/list",
	} {
		site.Get(address).Expect(http.StatusOK, "canonical=https://example.com"+canonical+" ")
	}
	expectAlternates(t, site.Get("/en/list?page=2"), "en /en/list?page=2, de /de/list?page=2, pl /pl/list?page=2, x-default /en/list?page=2")
	site.Get("/en/list?q=tea&view=grid&fbclid=1").Expect(http.StatusOK, "[de /de/list?q=tea&amp;view=grid&amp;lang]")

	expectHeaders(t, site.Get("/de/list?q=tea&lang"), "Location", "/de/list?q=tea")
	expectHeaders(t, site.Get("/"), "Location", "/de/")

	before := renders.Load()
	for _, name := range []string{"srsltid", "gbraid", "wbraid", "dclid", "gad_source", "ttclid", "UTM_Source"} {
		if res := site.Get("/en/cached?page=2&" + name + "=x"); renders.Load() != before || strings.Contains(res.Body, name) {
			t.Errorf("%s costs a render, or shows in %s", name, res.Body)
		}
	}
}

func TestUntranslatedLanguagesAreNotAdvertised(t *testing.T) {
	t.Parallel()
	site := apptest.Start(t, linked(app.Config{}, "locales/es.json", "{}", "locales/pl.json", `{"other": "Inny"}`, "views/pages/plain.html", "{{alternates}}"))
	expectAlternates(t, site.Get("/en/pricing").Expect(http.StatusOK, "[es /es/?lang][pl /pl/?lang]"), "en /en/pricing, de /de/preise, x-default /en/pricing")
	expectAlternates(t, site.Get("/es/pricing").Expect(http.StatusOK, "canonical=https://example.com/en/pricing "), "")
	expectAlternates(t, site.Get("/en/plain"), "en /en/plain, de /de/plain, pl /pl/plain, x-default /en/plain")
	if sitemap := site.Get("/sitemap.xml").Body; strings.Contains(sitemap, "/es/") || strings.Contains(sitemap, "cennik") {
		t.Errorf("the sitemap is %s", sitemap)
	}

	if _, _, err := site.Catalog().Save(t.Context(), i18n.Draft{Locale: "es", Key: "hello", Text: "Hola"}); err != nil {
		t.Fatal(err)
	}
	for _, path := range []string{"/en/pricing", "/es/pricing"} {
		expectAlternates(t, site.Get(path), "en /en/pricing, de /de/preise, es /es/pricing, x-default /en/pricing")
	}
	site.Get("/sitemap.xml").Expect(http.StatusOK, "<loc>https://example.com/es/pricing</loc>")
}

func TestErrorPagesHaveNoAddress(t *testing.T) {
	t.Parallel()
	site := apptest.Start(t, linked(app.Config{}), echo("/gone", func(r *app.Request) (any, error) { r.SetStatus(http.StatusGone); return "", nil }))
	expectAlternates(t, site.Get("/de/nothing").Expect(http.StatusNotFound, "canonical= ", "[pl /pl/?lang]"), "")
	expectAlternates(t, site.Get("/de/gone").Expect(http.StatusGone, "canonical= "), "")
}

func TestAddressesThatVisitorsMean(t *testing.T) {
	t.Parallel()
	more := []string{"locales/he.json", "{}", "locales/zh-Hant.json", "{}", "locales/nb.json", "{}"}
	for _, bare := range []bool{false, true} {
		site := apptest.Start(t, linked(app.Config{BareDefault: bare}, more...))
		expectAnswers(t, site, map[string]string{
			"/cennik?a=1": "302 /pl/cennik?a=1", "/preise": "302 /de/preise", "/iw/": "301 /he/", "/iw": "301 /he/", "/de-DE/pricing": "301 /de/preise",
			"/zh-TW/": "301 /zh-Hant/", "/no/": "301 /nb/", "/da/": "404", "/iw/nothing": "404", "/deu/": "404",
		}, "Accept-Language", "pl")
		expectHeaders(t, site.Get("/pl/pricing"), "Location", "/pl/cennik", "Cache-Control", "no-cache")
	}
}

func TestHreflangIsOneThatSearchEnginesAccept(t *testing.T) {
	t.Parallel()
	const hola = `{"hello": "Hola"}`
	alone := apptest.Start(t, linked(app.Config{}, "locales/es-419.json", hola, "locales/ca-valencia.json", hola))
	alone.Get("/en/").Expect(http.StatusOK, `hreflang="es" href="https://example.com/es-419/"`, `hreflang="ca" href="https://example.com/ca-valencia/"`)
	site := apptest.Start(t, linked(app.Config{}, "locales/es-419.json", hola, "locales/es.json", hola, "locales/es-MX.json", hola))
	for _, path := range []string{"/en/", "/sitemap.xml"} {
		res := site.Get(path).Expect(http.StatusOK, `"es-AR" href="https://example.com/es-419/"`, `"es-CO" href="https://example.com/es-419/"`, `"es-MX" href="https://example.com/es-MX/"`)
		for _, unwanted := range []string{`"es-419"`, `"es-BR"`, `"es-ES"`, `"es-MX" href="https://example.com/es-419/"`} {
			if strings.Contains(res.Body, unwanted) {
				t.Errorf("%s has %s", path, unwanted)
			}
		}
	}
}

func TestDomainsAndABasePath(t *testing.T) {
	t.Parallel()
	cfg := linked(app.Config{PublicURL: "https://example.com/shop/", Domains: map[string]string{"de": "https://example.de"}},
		"views/pages/urls.html", `{{t "hello"}} {{url "/pricing"}} {{absolute (asset "site.css")}}`)
	site := apptest.Start(t, cfg, echo("/account", counting(nil)), echo("/mail", func(r *app.Request) (any, error) { return r.AbsoluteURL("/pricing"), nil }), func(s *app.Site) {
		s.Fiber().Use("/account", func(*fiber.Ctx) error { return fiber.ErrUnauthorized })
		s.Fiber().Get("/feed", func(c *fiber.Ctx) error { return c.SendString(s.Translations(c).T("hello")) })
		s.Fiber().Use(rewrite.New(rewrite.Config{Rules: map[string]string{"/tariff": "/pricing"}}))
		s.Form("/order", "echo", func(_ context.Context, r *app.Request) (any, error) { return nil, app.Redirect(r.URL("/")) })
	})
	expectAnswers(t, site, map[string]string{
		"/": "302 /shop/", "/healthz": "200", "/shop/readyz": "200", "/shop": "302 /shop/en/", "/shop/en/pricing": "200", "/en/pricing": "404", "/shopping/en/": "404", "/shop/static/site.css": "200",
		"/shop/de/pricing?a=1": "301 https://example.de/preise?a=1", "/shop/preise": "302 https://example.de/preise", "/shop/en/account": "401", "/shop/pl/tariff": "200",
		"https://example.de/": "200", "https://EXAMPLE.de:8443/preise": "200", "https://example.de/de/preise": "301 /preise", "https://example.de/account": "401",
		"https://example.de/pl/cennik": "301 https://example.com/shop/pl/cennik", "https://example.de/static/site.css": "200", "https://example.de/tariff": "200",
		"https://unknown.example/shop/en/": "200", "https://unknown.example/preise": "404",
	})
	expectAnswers(t, site, map[string]string{"/shop/": "302 https://example.de/", "https://example.de/": "200"}, "Accept-Language", "de")
	expectAnswers(t, site, map[string]string{"https://example.de/": "200", "/preise": "404"}, "Accept-Language", "pl", "X-Forwarded-Host", "example.de")

	expectAlternates(t, site.Get("https://example.de/preise").Expect(http.StatusOK, "Hallo canonical=https://example.de/preise ",
		"[en https://example.com/shop/en/pricing?lang][de /preise?lang]"), "en /shop/en/pricing, de https://example.de/preise, pl /shop/pl/cennik, x-default /shop/en/pricing")
	site.Get("/shop/pl/urls").Expect(http.StatusOK, " /shop/pl/cennik https://example.com/shop/static/site.css?v=")
	site.Get("https://example.de/urls").Expect(http.StatusOK, " /preise https://example.de/static/site.css?v=")
	site.Get("https://example.de/mail").Expect(http.StatusOK, "] https://example.de/preise")
	site.Get("https://example.de/feed").Expect(http.StatusOK, "Hallo")
	site.Get("/shop/pl/feed").Expect(http.StatusOK, "Cześć")
	expectHeaders(t, site.Post("https://example.de/order", url.Values{}, "Origin", "https://example.de"), "Location", "/")
	if got := site.AbsoluteURL("de-AT", "/pricing#top"); got != "https://example.de/preise#top" {
		t.Errorf("AbsoluteURL gives %s", got)
	}

	for root, other := range map[string]string{"https://example.com/shop": "example.de", "https://example.de": "example.com"} {
		origin, _ := url.Parse(root)
		site.Get("https://"+origin.Host+"/robots.txt").Expect(http.StatusOK, "Sitemap: "+root+"/sitemap.xml\n")
		if sitemap := site.Get(root+"/sitemap.xml").Expect(http.StatusOK, "<loc>"+root, `href="https://`+other).Body; strings.Contains(sitemap, "<loc>https://"+other) {
			t.Errorf("the sitemap of %s lists pages of %s", root, other)
		}
	}
}

func TestPreviewsOfALocaleWithADomain(t *testing.T) {
	t.Parallel()
	cfg := linked(app.Config{PublicURL: "https://example.com/shop", Domains: map[string]string{"de": "https://example.de"}})
	site := sitetest.Start(t, cfg, echo("/terms", counting(nil), app.Locales("en")))
	for path, want := range map[string]string{"/preise": "/shop/de/preise", "/": "/shop/de/", "/shop/pl/cennik": "/shop/de/preise", "/shop/en/terms": "/shop/de/terms"} {
		expect(t, site.Admin(http.MethodGet, "/api/preview?locale=de&path="+path, ""), http.StatusOK, `data-path="`+want+`"`)
	}
	expect(t, site.Admin(http.MethodGet, "/api/preview?locale=de&path=/shop/de/preise", ""), http.StatusOK, "Hallo")
	for _, path := range []string{"/static/site.css", "/shop/static/site.css"} {
		expect(t, site.Admin(http.MethodGet, path, ""), http.StatusOK, "h1 {}")
	}
}

func TestRedirects(t *testing.T) {
	t.Parallel()
	site := apptest.Start(t, linked(app.Config{Domains: map[string]string{"de": "https://example.de"}, Redirects: map[string]string{
		"/prices.html": "/pricing", "/older": "/prices.html#plans", "/pl/older": "/", "/item/:kind/:id": "/products/:id?kind=all", "/products/1": "/products/2",
		"/docs/*": "https://docs.example/v2/*", "/caf%C3%A9": "/de/pricing", "/style.css": "/static/site.css", "/any/*": "/*",
	}}), product, echo("/docs/here", counting(nil)))
	expectAnswers(t, site, map[string]string{
		"/pl/prices.html?a=1": "301 /pl/cennik?a=1", "/prices.html": "301 /pricing", "https://example.de/prices.html": "301 /preise",
		"/en/older?a=1": "301 /en/pricing?a=1#plans", "/pl/older": "301 /pl/", "/pl/item/tea/a%2Fb?x=1": "301 /pl/produkty/a%2Fb?kind=all&x=1",
		"/en/products/1": "301 /en/products/2", "/en/products/3": "200", "/docs/a/b%20c": "301 https://docs.example/v2/a/b%20c", "/en/docs/here": "200",
		"/caf%C3%A9": "301 https://example.de/preise", "/en/style.css": "301 /static/site.css", "/any//other.example": "301 /other.example",
	})
}

func TestAddressSettingsAreChecked(t *testing.T) {
	t.Parallel()
	for settings, want := range map[string]string{
		"redirects: {/a: /a}":                                        "weir.yaml:1: redirects: /a never arrives",
		"redirects: {/a/*: /a/b/*}":                                  "never arrives",
		"redirects: {/a: /de/b, /de/b: 'https://example.com/a'}":     "never arrives",
		"redirects: {/a/1/:y: /b/1/:y, /b/:x/2: /a/:x/2}":            "never arrives",
		"redirects: {/pricing: /}":                                   "still the address of page /pricing",
		"redirects: {/a/:id: /b/:slug}":                              "has no parameter :slug",
		"redirects: {/a: example.com}":                               "neither a path nor",
		"redirects: {'/index.php?p=1': /}":                           "has no query",
		"domains: {de: example.de}":                                  "weir.yaml:1: domains: de: must be an address",
		"domains: {de: 'https://example.de', pl: http://example.de}": "already serves de",
	} {
		folder, err := release.ConfigOf(linked(app.Config{}, "weir.yaml", settings))
		if err == nil {
			_, err = release.Load(folder, nil)
		}
		if !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%s: got %v, want %q", settings, err, want)
		}
	}
}

func TestASitemapIsBuiltOnceAndInItsOwnLane(t *testing.T) {
	t.Parallel()
	var builds atomic.Int64
	building, finish := make(chan bool, 2), make(chan bool)
	cfg := linked(app.Config{})
	cfg.Limiter.Slots = 1
	site := apptest.Start(t, cfg, echo("/p/:id", counting(nil), app.SitemapStream(func(_ context.Context, add func(app.SitemapEntry) error) error {
		building <- true
		<-finish
		return add(app.SitemapEntry{Params: []string{fmt.Sprint("build", builds.Add(1))}})
	})))
	answers := make(chan apptest.Response)
	for range 3 {
		go func() { answers <- site.Get("/sitemap.xml") }()
	}
	<-building
	site.Get("/en/p/1").Expect(http.StatusOK)
	close(finish)
	for range 3 {
		(<-answers).Expect(http.StatusOK, "/de/p/build1")
	}
	site.Get("/sitemap.xml", "If-None-Match", site.Get("/sitemap.xml").Header.Get("ETag")).Expect(http.StatusNotModified)
	if err := site.Purge(t.Context(), nil, []string{"/sitemap.xml"}); err != nil {
		t.Fatal(err)
	}
	site.Get("/sitemap.xml").Expect(http.StatusOK, "/de/p/build2")
}
