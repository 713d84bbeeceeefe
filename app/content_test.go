package app_test

import (
	"context"
	"encoding/xml"
	"net/http"
	"net/url"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/weir/weir/app"
	"github.com/weir/weir/app/apptest"
)

func journal(more ...string) fstest.MapFS {
	return shop(append([]string{
		"views/layout.html", `<link rel="canonical" href="{{canonical}}">{{alternates}}{{block "content" .}}{{end}}`,
		"views/content.html", `{{template "layout" .}}{{define "content"}}<h1>{{.Title}}</h1>{{.Body}}{{end}}`,
		"views/wide.html", `wide {{.Title}}`,
		"views/pages/latest.html", `{{range pages "/blog" 1}}<a href="{{.URL}}">{{.Title}}</a>{{end}}`,
		"content/en/blog/index.md", "# Blog",
		"content/en/blog/hello.md", "---\ntitle: Hello & bye\ndate: 2027-03-08\n---\n[a](/prices) [b](solo.md) <i>",
		"content/de/blog/hello.md", "---\ntitle: Hallo\nslug: grüß-gott\ndate: 2027-03-08\n---\n[a](/prices) [b](solo.md)",
		"content/pl/blog/hello.md", "---\ntitle: Cześć\nview: wide\n---",
		"content/en/blog/solo.md", "Only in English",
		"content/en/blog/draft.md", "---\ndraft: true\n---",
	}, more...)...)
}

func TestMarkdownPages(t *testing.T) {
	t.Parallel()
	const german = "/base/de/blog/gr%C3%BC%C3%9F-gott"
	files := journal()
	site := apptest.Start(t, app.Config{Files: files, PublicURL: "https://a.example/base"}, func(s *app.Site) {
		s.Form("/blog/solo", "content", func(context.Context, *app.Request) (any, error) { return nil, nil })
	})
	page := site.Get("/base/en/blog/hello").Expect(http.StatusOK, "<h1>Hello &amp; bye</h1>", "&lt;i&gt;", `hreflang="de" href="https://a.example`+german)
	if strings.Contains(page.Body, `hreflang="ar"`) || page.Header.Get("Cache-Control") != "no-cache" {
		t.Errorf("the page must be cached, and not advertised in Arabic: %v\n%s", page.Header, page.Body)
	}
	site.Get("/base/de/blog/hello").Follow().Expect(http.StatusOK, "Hallo", `href="/base/de/preise"`, `href="/base/en/blog/solo"`)
	site.Get("/base/pl/blog/hello").Expect(http.StatusOK, "wide Cześć")
	site.Get("/base/de-AT/blog/hello").Follow().Expect(http.StatusOK, "Hallo")
	site.Get("/base/blog/solo", "Accept-Language", "de").Follow().Expect(http.StatusOK, "Only in English")
	site.Post("/base/en/blog/solo", url.Values{}).Expect(http.StatusOK, "Only in English")
	for _, path := range []string{"/ar/blog/hello", "/en/blog/draft", "/pl/blog/feed.xml"} {
		site.Get("/base" + path).Expect(http.StatusNotFound)
	}
	if sitemap := site.Get("/base/sitemap.xml").Expect(http.StatusOK, german+"</loc>", "<lastmod>2027-03-08"); strings.Contains(sitemap.Body, "feed.xml") {
		t.Error("the sitemap lists a feed")
	}

	var feed struct {
		Title string `xml:"title"`
		Entry []struct {
			ID      string `xml:"id"`
			Title   string `xml:"title"`
			Content string `xml:"content"`
		} `xml:"entry"`
	}
	res := site.Get("/base/en/blog/feed.xml").Expect(http.StatusOK)
	if err := xml.Unmarshal([]byte(res.Body), &feed); err != nil || feed.Title != "Blog" || len(feed.Entry) != 1 || !strings.HasPrefix(res.Body, "<?xml") {
		t.Fatalf("%v\n%s", err, res.Body)
	}
	if e := feed.Entry[0]; e.ID != "https://a.example/base/en/blog/hello" || e.Title != "Hello & bye" || !strings.HasPrefix(e.Content, "<p><a ") {
		t.Errorf("the entry is %+v", e)
	}
	expectHeaders(t, res, "Content-Type", "application/atom+xml; charset=utf-8")

	// A reload reaches the cached pages that list the folder or link into it.
	site.Get("/base/de/latest").Expect(http.StatusOK, german)
	files["content/de/blog/solo.md"] = &fstest.MapFile{Data: []byte("---\nslug: allein\ndate: 2027-04-01\n---")}
	if err := site.Reload(t.Context()); err != nil {
		t.Fatal(err)
	}
	site.Get("/base/de/latest").Expect(http.StatusOK, "/base/de/blog/allein")
	site.Get(german).Expect(http.StatusOK, "/base/de/blog/allein")

	for text, want := range map[string]string{
		"---\nslug: grüß-gott\n---": "content/de/blog/solo.md: page /blog/solo in de",
		"---\nview: gone\n---":      "content/de/blog/solo.md: views/gone.html",
		"---\n\ndate: soon\n---":    "content/de/blog/solo.md:3: date",
	} {
		files["content/de/blog/solo.md"] = &fstest.MapFile{Data: []byte(text)}
		if err := site.Reload(t.Context()); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: %v, want %s", text, err, want)
		}
	}
	site.Get("/base/de/blog/allein").Expect(http.StatusOK)
}

func TestMarkdownInDevelopmentAndWithHTML(t *testing.T) {
	t.Parallel()
	site := apptest.Start(t, app.Config{Files: journal("weir.yaml", "markdown-html: true"), Dev: true})
	site.Get("/en/blog/draft").Expect(http.StatusOK)
	site.Get("/en-XA/blog/hello").Expect(http.StatusOK, "<i>")
	site.Get("/en-XA/latest").Expect(http.StatusOK, "Hello")
}

func TestMarkdownPagesContinueTheSlugOfTheirFolder(t *testing.T) {
	site := apptest.Start(t, app.Config{Files: shop(
		"views/content.html", "{{.URL}}",
		"content/de/news/index.md", "---\nslug: aktuelles\n---",
		"content/de/news/2027/bridge.md", "---\nslug: bruecke\n---",
		"content/de/news/fair.md", "---\nslug: /markt\n---",
		"content/en/news/2027/bridge.md", "",
	)})
	for asked, own := range map[string]string{
		"/de/news/2027/bridge": "/de/aktuelles/2027/bruecke", "/de/news/fair": "/de/markt", "/en/news/2027/bridge": "/en/news/2027/bridge",
	} {
		site.Get(asked).Follow().Expect(http.StatusOK, own)
	}
}
