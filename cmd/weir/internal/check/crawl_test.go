package check

import (
	"context"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"net/url"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/weir/weir/app"
	"github.com/weir/weir/app/apptest"
)

// A generatedSite is a site made by chance, with what it ought to advertise.
type generatedSite struct {
	config  app.Config
	declare []func(*app.Site)
	locales []string
	// advertised has, by the name that each page shows, the locales in which search engines should hear of it.
	advertised map[string][]string
}

func generateSite(random *rand.Rand) *generatedSite {
	chance := func(percent int) bool { return random.IntN(100) < percent }
	some := func(all []string, percent int) []string {
		return slices.DeleteFunc(slices.Clone(all), func(string) bool { return !chance(percent) })
	}
	words, used := []string{"tea", "grüner-tee", "чай", "شاي", "お茶", "a b", "50%", "r&d", "c++", "what?", "#1"}, 0
	word := func() string { used++; return fmt.Sprint(words[random.IntN(len(words))], used) }

	g := &generatedSite{locales: append([]string{"en"}, some([]string{"ar", "de", "es", "es-419", "ja", "zh-Hant"}, 45)...), advertised: map[string][]string{}}
	g.config = app.Config{
		PublicURL:   "https://example.com" + []string{"", "", "/shop", "/mein/geschäft"}[random.IntN(4)],
		BareDefault: chance(40), Domains: map[string]string{}, Slugs: map[string]map[string]string{},
	}
	for _, locale := range some(g.locales, 25) {
		g.config.Domains[locale] = "https://" + locale + ".example" + []string{"", ":8443", "/x"}[random.IntN(3)]
	}
	slugs := func(suffix string) map[string]string {
		byLocale := map[string]string{}
		for _, locale := range some(g.locales, 50) {
			byLocale[locale] = "/" + word() + suffix
		}
		return byLocale
	}

	site := files{"static/site.css": "", "views/layout.html": `<link rel="canonical" href="{{canonical}}">{{alternates}}<link href="{{asset "site.css"}}">
		{{range languages}}<a href="{{.Switch}}"></a><a href="{{.URL}}"></a>{{end}}
		<a href="{{url "/"}}"></a><a href="{{absolute (url "/about")}}"></a><a href="{{url "/legal"}}"></a><a href="{{url "/list?page=2&utm_source=x&unread=1"}}"></a>`}
	catalogs, translated := map[string][]string{}, map[string][]string{}
	for _, key := range []string{"home", "about", "legal", "list", "post"} {
		for _, locale := range g.locales {
			if locale == "en" || chance(70) {
				catalogs[locale] = append(catalogs[locale], fmt.Sprintf("%q: %q", key, key))
				translated[key] = append(translated[key], locale)
			} else if locale == "es-419" && slices.Contains(translated[key], "es") {
				translated[key] = append(translated[key], locale)
			}
		}
		site["views/"+key+".html"] = `{{template "layout"}}<h1>{{t "` + key + `"}}{{.Name}}</h1>{{locale}}.{{range .Links}}<a href="{{.}}"></a>{{end}}`
	}
	for _, locale := range g.locales {
		site["locales/"+locale+".json"] = "{" + strings.Join(catalogs[locale], ",") + "}"
	}
	site["views/pages/index.html"], site["views/pages/about.html"] = site["views/home.html"], site["views/about.html"]
	g.config.Files, g.config.Slugs["/about"] = site.config().Files, slugs("")
	both := func(a, b []string) []string {
		return slices.DeleteFunc(slices.Clone(a), func(locale string) bool { return !slices.Contains(b, locale) })
	}
	legalIn := append(some(g.locales, 50), g.locales[random.IntN(len(g.locales))])
	g.advertised = map[string][]string{"home": translated["home"], "about": translated["about"], "list": translated["list"], "legal": both(translated["legal"], legalIn)}

	var posts []app.SitemapEntry
	for i := range 3 {
		post := map[string][]string{}
		for _, locale := range some(g.locales, 70) {
			post[locale] = []string{word()}
		}
		posts = append(posts, app.SitemapEntry{Alternates: post})
		g.advertised[fmt.Sprint("post", i)] = both(translated["post"], slices.Collect(maps.Keys(post)))
	}
	type dot struct {
		Name  string
		Links []string
	}
	listSlugs, postSlugs := slugs(""), slugs("/:slug")
	g.declare = append(g.declare, func(s *app.Site) {
		s.Page("/legal", "legal", nil, app.Locales(legalIn...))
		listOptions := []app.Option{app.Slugs(listSlugs)}
		postOptions := []app.Option{app.Slugs(postSlugs), app.Sitemap(func(context.Context) ([]app.SitemapEntry, error) { return posts, nil })}
		if chance(50) {
			listOptions, postOptions = append(listOptions, app.Cache(time.Hour)), append(postOptions, app.Cache(time.Hour))
		}
		s.Page("/list", "list", func(_ context.Context, r *app.Request) (any, error) {
			var d dot
			for _, post := range posts {
				if params := post.Alternates[r.Locale()]; params != nil && r.Query("page") == "2" {
					d.Links = append(d.Links, r.URL("/posts/"+url.PathEscape(params[0])))
				}
			}
			r.Query("page")
			return d, nil
		}, listOptions...)
		s.Page("/posts/:slug", "post", func(_ context.Context, r *app.Request) (any, error) {
			for i, post := range posts {
				if slices.Equal(post.Alternates[r.Locale()], []string{r.Param("slug")}) {
					r.Alternates(post.Alternates)
					return dot{Name: fmt.Sprint(i)}, nil
				}
			}
			return nil, app.ErrNotFound
		}, postOptions...)
	})
	return g
}

var crawlSeeds = flag.Uint64("crawl-seeds", 8, "how many sites TestGeneratedSitesCrawlClean generates")

func TestGeneratedSitesCrawlClean(t *testing.T) {
	for seed := range *crawlSeeds {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			g := generateSite(rand.New(rand.NewPCG(seed, 13)))
			site := apptest.Start(t, g.config, g.declare...)
			report, err := Crawl(t.Context(), site.AbsoluteURL("en", "/"), CrawlOptions{Transport: site.Client.Transport})
			if err != nil {
				t.Fatal(err)
			}
			for _, problem := range report.Problems {
				t.Error(problem)
			}
			if !report.Crawled.Complete {
				t.Errorf("the crawl stopped after %d addresses", report.Crawled.Addresses)
			}

			// A site that advertised nothing would pass the crawl.
			client, listed, origins := newClient(&url.URL{Scheme: "https"}, site.Client.Transport), map[string][]string{}, map[string]bool{}
			for _, locale := range g.locales {
				origins[originOf(site.AbsoluteURL(locale, "/"))] = true
			}
			for origin := range origins {
				for _, file := range client.sitemapsOf(t.Context(), origin) {
					found, _ := client.sitemap(t.Context(), file, 1000)
					for _, entry := range found.entries {
						_, rest, _ := strings.Cut(site.Get(entry.address).Body, "<h1>")
						name, rest, _ := strings.Cut(rest, "</h1>")
						locale, _, _ := strings.Cut(rest, ".")
						listed[name] = append(listed[name], locale)
					}
				}
			}
			for name, want := range g.advertised {
				if got := slices.Sorted(slices.Values(listed[name])); !slices.Equal(got, slices.Sorted(slices.Values(want))) {
					t.Errorf("the sitemaps list %s in %v, want %v", name, got, want)
				}
			}
		})
	}
}

// faultySite has one of each fault, and says that it is at https://example.com.
func faultySite(t *testing.T) *httptest.Server {
	pages := map[string]string{
		"/robots.txt":  "Sitemap: https://example.com/sitemap.xml",
		"/sitemap.xml": `<urlset><url><loc>https://example.com/copy</loc></url><url><loc>https://example.com/old</loc></url></urlset>`,
		"/": `<link rel="canonical" href="https://example.com/"><link rel="alternate" hreflang="en" href="/"><link rel="alternate" hreflang="de" href="/de">
			<a href="/gone#top"></a><a href="/old"></a><a href="/busy"></a><a href="/de?lang"></a>
			<a href="https://elsewhere.example/gone"></a><a href="/out" rel="nofollow"></a><a href="mailto:a@example.com"></a>`,
		"/de":   `<link rel="alternate" hreflang="de" href="/de">`,
		"/copy": `<link rel="canonical" href="/">`,
		"/busy": "",
	}
	refusals := make(chan bool, 1)
	refusals <- true
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/html")
		switch text, exists := pages[r.URL.Path]; {
		case r.URL.Path == "/old" || r.URL.RawQuery == "lang":
			http.Redirect(w, r, "/de", http.StatusFound)
		case r.URL.Path == "/busy" && len(refusals) > 0 && <-refusals:
			w.Header().Set("Retry-After", "0")
			w.WriteHeader(http.StatusServiceUnavailable)
		case !exists:
			w.WriteHeader(http.StatusNotFound)
		default:
			fmt.Fprint(w, text)
		}
	}))
	t.Cleanup(server.Close)
	return server
}

func TestASiteInDevelopmentCrawlsClean(t *testing.T) {
	config := files{en: `{"a": "A"}`, pl: `{"a": "Ą"}`, index: `<link rel="canonical" href="{{canonical}}">{{alternates}}{{t "a"}}`}.config()
	config.Dev, config.PublicURL = true, "http://example.com"
	site := apptest.Start(t, config)
	report, err := Crawl(t.Context(), site.AbsoluteURL("en", "/"), CrawlOptions{Transport: site.Client.Transport})
	if err != nil || len(report.Problems) > 0 {
		t.Errorf("report %+v, error %v", report, err)
	}
}

func TestACrawlFindsEachFault(t *testing.T) {
	report, err := Crawl(t.Context(), faultySite(t).URL, CrawlOptions{})
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, problem := range report.Problems {
		got = append(got, strings.ReplaceAll(problem.String(), "https://example.com", ""))
	}
	want := []string{
		"/: error: the link /gone answers 404 [broken-link]",
		"/: error: /de has other alternates: for en, none there and / here [hreflang]",
		"/sitemap.xml: error: the sitemap entry /copy names another as canonical: / [canonical]",
		"/sitemap.xml: error: the sitemap entry /old redirects to /de [redirect]",
		"/: warning: the link /old redirects to /de [redirect]",
	}
	if !slices.Equal(got, want) || *report.Crawled != (Crawled{Addresses: 7, Complete: true}) {
		t.Errorf("%+v:\n%s", report.Crawled, strings.Join(got, "\n"))
	}
}

func TestACrawlKeepsToItsBound(t *testing.T) {
	var progress [2]int
	report, err := Crawl(t.Context(), faultySite(t).URL, CrawlOptions{MaxPages: 5, Progress: func(done, total int) { progress = [2]int{done, total} }})
	if err != nil || *report.Crawled != (Crawled{Addresses: 5}) || progress != [2]int{5, 5} {
		t.Errorf("report %+v, progress %v, error %v", report, progress, err)
	}
}
