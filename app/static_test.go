package app_test

import (
	"io/fs"
	"net/http"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/weir/weir/app"
	"github.com/weir/weir/internal/testenv"
	"github.com/weir/weir/internal/testenv/sitetest"
)

func TestStaticFiles(t *testing.T) {
	t.Parallel()
	css, film := strings.Repeat("body{margin:0}", 100), strings.Repeat("0123456789", 500_000)
	files := shop("static/a b.css", css, "static/film.bin", film, "static/.env", "secret", "static/.well-known/x.txt", "known",
		"static/robots.txt", "mine", "views/pages/assets.html", `{{asset "a b.css"}}`, "private/key", "secret")
	files["static/key"] = &fstest.MapFile{Mode: fs.ModeSymlink, Data: []byte("../private/key")}
	files["static/folder"] = &fstest.MapFile{Mode: fs.ModeSymlink, Data: []byte("../private")}
	site := sitetest.Start(t, app.Config{Files: files})
	checkRoutes(t, site, map[string]string{
		"/static/.env": "404", "/static/key": "404", "/static/folder/key": "404", "/static/": "404", "/static/../private/key": "404",
		"/.well-known/x.txt": "200 known", "/robots.txt": "200 mine",
	})

	url := site.Get("/en/assets").Body
	expectHeaders(t, site.Get(url), "Cache-Control", "max-age=31536000, immutable", "Content-Type", "text/css; charset=utf-8")
	expectHeaders(t, site.Get("/static/a%20b.css?v=older"), "Cache-Control", "no-cache")
	testenv.Eventually(t, "Brotli is sent", func() bool {
		return site.Get(url, "Accept-Encoding", "gzip, br").Header.Get("Content-Encoding") == "br"
	})
	for path, content := range map[string]string{url: css, "/static/film.bin": film} {
		whole := site.Get(path)
		part := site.Get(path, "Range", "bytes=2-5")
		if whole.Body != content || part.Status != http.StatusPartialContent || part.Body != content[2:6] {
			t.Errorf("%s: %d bytes, and for a range %d %q", path, len(whole.Body), part.Status, part.Body)
		}
		expect(t, site.Get(path, "If-None-Match", whole.Header.Get("ETag")), http.StatusNotModified)
		expect(t, site.Get(path, "Range", "bytes=9000000-"), http.StatusRequestedRangeNotSatisfiable)
		expectHeaders(t, site.Do(http.MethodHead, path, ""), "Content-Length", whole.Header.Get("Content-Length"))
	}
}

func TestALargeEmbeddedFileIsKnownByItsContent(t *testing.T) {
	t.Parallel()
	version := func(content string) (url, etag string) {
		files := shop("static/film.bin", strings.Repeat(content, 5<<20), "views/pages/film.html", `{{asset "film.bin"}}`)
		site := sitetest.Start(t, app.Config{Files: files})
		url = site.Get("/en/film").Body
		res := site.Do(http.MethodHead, url, "")
		expectHeaders(t, res, "Cache-Control", "max-age=31536000, immutable")
		return url, res.Header.Get("ETag")
	}
	oldURL, oldTag := version("a")
	if url, tag := version("b"); url == oldURL || tag == oldTag {
		t.Errorf("other content has the address %s and the tag %s again", url, tag)
	}
}
