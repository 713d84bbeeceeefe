package content_test

import (
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"golang.org/x/text/encoding/unicode"

	"github.com/weir/weir/internal/release/content"
)

// site serves a set under /base, with the page /pricing and the file logo.png besides.
type site struct{ set *content.Set }

func (s site) AppendURL(dst []byte, locale, path string) []byte {
	for _, route := range s.set.Routes {
		if version := route.In(locale); route.Path == path && version != nil {
			path = version.Slug
		}
	}
	return append(dst, "/base/"+locale+path...)
}

func (s site) Leads(path string, _ bool) bool {
	return path == "/pricing" || slices.ContainsFunc(s.set.Routes, func(r *content.Route) bool { return r.Path == path })
}

func (site) Asset(name string) (string, error) {
	if name != "logo.png" {
		return "", fs.ErrNotExist
	}
	return "/static/logo.123.png", nil
}

func (site) Base(string) string { return "/base" }

func load(config content.Config, pairs ...string) (*content.Set, error) {
	folder := fstest.MapFS{}
	for pair := range slices.Chunk(pairs, 2) {
		folder["content/"+pair[0]] = &fstest.MapFile{Data: []byte(pair[1])}
	}
	files, err := content.Load(folder, nil)
	if err != nil {
		return nil, err
	}
	config.Locales = []string{"en", "de", "de-AT"}
	set, err := content.New(files, config)
	set.Bind(site{set})
	return set, err
}

func mustLoad(t *testing.T, config content.Config, pairs ...string) *content.Set {
	t.Helper()
	set, err := load(config, pairs...)
	if err != nil {
		t.Fatal(err)
	}
	return set
}

func body(t *testing.T, page *content.Page) string {
	t.Helper()
	html, err := page.Body()
	if err != nil {
		t.Fatal(err)
	}
	return string(html)
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	const clean = "---\ntitle: Grüße\ndate: 2027-03-08\nmood: calm\n---\nOne\ntwo\n"
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	for _, text := range []string{
		clean, "\ufeff" + clean, utf16, strings.ReplaceAll(clean, "\n", "\r\n"), strings.ReplaceAll(clean, "\n", "\r"), "\n\n" + clean,
		"--- \nTitle: 'Grüße'\nDATE: \"2027-03-08\"\nmood: calm\nslug:\n---  \n\nOne\ntwo",
		"+++\ntitle = 'Grüße'\ndate = 2027-03-08\nmood = 'calm'\n+++\nOne\ntwo\n",
		"---\ndate: 2027-03-08\nmood: calm\n---\n\n# *Gr&uuml;ße*\nOne\ntwo\n",
	} {
		page := mustLoad(t, content.Config{}, "en/a.MD", text).List("en", "/")[0]
		got := fmt.Sprint(page.Title(), "|", page.Date(), "|", page.Params(), "|", page.Description(), "|", body(t, page))
		if want := "Grüße|2027-03-08 00:00:00 +0000 UTC|map[mood:calm]|One two|<p>One\ntwo</p>\n"; got != want {
			t.Errorf("%q gives %q", text, got)
		}
	}
}

func TestBrokenFilesAreNamedWithTheirLine(t *testing.T) {
	for text, want := range map[string]string{
		"\n---\ntitle: A\n":                        "a.md:2: the front matter is not closed",
		"---\nslug: a\ntitle: Tea: a story\n---\n": "a.md:3: front matter: put a value that holds a colon in quotes",
		"---\ntitle: A\ndate: 08.03.2027\n---\n":   `a.md:3: date: "08.03.2027" is not a date such as`,
		"---\ntitle: A\nTitle: B\n---\n":           "a.md:3: Title is set twice",
		"---\ntitle: [A]\n---\n":                   "a.md:2: title: write one text",
		"---\nslug: ../admin\n---\n":               `a.md:2: slug: ".." cannot be part of an address`,
		"---\ndraft: perhaps\n---\n":               "a.md:2: draft: write true or false",
		"+++\n\ntitle = \n+++\n":                   "a.md:3: front matter: ",
		"One\nGr\xfc\xdfe":                         "a.md:2: not UTF-8",
		"\n" + strings.Repeat("- ", 2000):          "a.md:2: quotes and lists are nested",
		strings.Repeat("[a](", 2000):               "a.md:1: more than 1000 links",
		strings.Repeat("a", 2<<20+1):               "a.md: larger than 2 MiB",
	} {
		if _, err := load(content.Config{}, "en/a.md", text); err == nil || !strings.Contains(err.Error(), "content/en/"+want) {
			t.Errorf("%.40q: %v, want %s", text, err, want)
		}
	}
	if _, err := load(content.Config{}, "en/a.md", "", "en/a/index.md", ""); err == nil || !strings.Contains(err.Error(), "the same page as") {
		t.Errorf("two files for one page: %v", err)
	}
}

func TestBodies(t *testing.T) {
	for source, want := range map[string]string{
		"## Grüner Tee!\n## Grüner Tee\n## 緑茶 {#green style=x}": `<h2 id="grüner-tee">Grüner Tee!</h2> <h2 id="grüner-tee-1">Grüner Tee</h2> <h2 id="green">緑茶</h2>`,
		"[a](b.md#top) [a](../blog/b) [a](/blog/b?x=1&y=2)":     `<p><a href="/base/de/blog/zwei#top">a</a> <a href="/base/de/blog/zwei">a</a> <a href="/base/de/blog/zwei?x=1&amp;y=2">a</a></p>`,
		"[a](/pricing) [a](/own/) [a](#x) [a](//x.example/b)":   `<p><a href="/base/de/pricing">a</a> <a href="/base/own/">a</a> <a href="#x">a</a> <a href="//x.example/b">a</a></p>`,
		"![a](/static/logo.png) ![a](/logo.png)":                `<p><img src="/base/static/logo.123.png" alt="a"> <img src="/base/static/logo.123.png" alt="a"></p>`,
		"<script>x()</script>\n\nA <b>b</b><!-- note -->":       `<p>&lt;script&gt;x()&lt;/script&gt;</p> <p>A &lt;b&gt;b&lt;/b&gt;</p>`,
		"[a](javascript:x())":                                   `<p><a href="">a</a></p>`,
		"a|\n-:|":                                               `<table> <thead> <tr> <th align="right">a</th> </tr> </thead> </table>`,
	} {
		set := mustLoad(t, content.Config{}, "de/blog/a.md", source, "de/blog/b.md", "---\nslug: zwei\n---")
		if got := strings.Join(strings.Fields(body(t, set.List("de", "/blog")[0])), " "); got != want {
			t.Errorf("%q:\n got %s\nwant %s", source, got, want)
		}
	}
	if got := body(t, mustLoad(t, content.Config{RawHTML: true}, "en/a.md", "A <b>b</b>").List("en", "/")[0]); got != "<p>A <b>b</b></p>\n" {
		t.Errorf("with raw HTML: %q", got)
	}
}

func TestRoutesListsAndFeeds(t *testing.T) {
	set := mustLoad(t, content.Config{},
		"en/about.md", "", "en/blog/index.md", "", "en/blog/old.md", "---\ndate: 2026-01-01\nupdated: 2028-01-01\n---", "en/blog/colophon.md", "",
		"en/blog/2027/new.md", "---\ndate: 2027-01-01\n---", "en/blog/draft.md", "---\ndraft: true\n---", "en/.notes/x.md", "---",
		"de/blog/_index.md", "---\nslug: tagebuch\n---", "de/blog/old.md", "---\nslug: /tagebuch/alt\ndate: 2026-01-01\n---", "de_at/blog/old.md", "",
		"fr/a.md", "", "stray.md", "")
	var got []string
	for _, route := range set.Routes {
		line := route.Path
		for _, version := range route.Versions {
			line += " " + version.Locale + ":" + version.Slug
		}
		got = append(got, line)
	}
	if want := []string{
		"/about en:/about", "/blog en:/blog de:/tagebuch de-AT:/tagebuch", "/blog/2027/feed.xml en:/blog/2027/feed.xml",
		"/blog/2027/new en:/blog/2027/new", "/blog/colophon en:/blog/colophon", "/blog/feed.xml en:/blog/feed.xml de:/tagebuch/feed.xml",
		"/blog/old en:/blog/old de:/tagebuch/alt de-AT:/tagebuch/old",
	}; !slices.Equal(got, want) {
		t.Errorf("routes:\n%s", strings.Join(got, "\n"))
	}
	for folder, want := range map[string]string{"/": "about blog ", "blog/": "new old colophon "} {
		var titles string
		for _, page := range set.List("en", folder) {
			titles += page.Title() + " "
		}
		if titles != want {
			t.Errorf("%s lists %q, want %q", folder, titles, want)
		}
	}
	if feed := set.Routes[5].In("en").Feed; len(feed.Pages) != 2 || feed.Updated().Year() != 2028 || feed.Pages[1].Feed() != "/base/en/blog/feed.xml" {
		t.Errorf("feed: %+v", feed)
	}
	if got := fmt.Sprint(set.Warnings); !strings.Contains(got, "content/stray.md") || !strings.Contains(got, "locales/fr.json") {
		t.Errorf("warnings: %s", got)
	}
}

func TestCheck(t *testing.T) {
	set := mustLoad(t, content.Config{}, "de/a.md", "---\ntitle: A\n---\n[ok](a.md) [own](/own)\n[x](gone.md)\n\n![x](x.png)\n\n<b>x</b>\n\n<div>\n")
	var got []string
	for _, problem := range set.Check() {
		got = append(got, fmt.Sprintf("%d %.19s", problem.Line, problem.Text))
	}
	if want := []string{"5 the link gone.md le", "7 there is no image x", "9 HTML shows as text ", "11 HTML shows as text "}; !slices.Equal(got, want) {
		t.Errorf("%q", got)
	}
}
