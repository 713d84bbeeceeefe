package app_test

import (
	"context"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/gofiber/fiber/v2/utils"
	"github.com/weir/weir/app"
	"github.com/weir/weir/internal/testenv"
	"github.com/weir/weir/internal/testenv/sitetest"
)

func TestMain(m *testing.M) {
	utils.StartTimeStampUpdater() // Fiber's sessions would start it, and never stop it
	testenv.RunWithoutLeaks(m)
}

// shop is a small site folder, with more files as pairs of name and content.
func shop(more ...string) fstest.MapFS {
	return sitetest.Files(slices.Concat([]string{
		"locales/en.json", `{"hello": "Hello", "only": "English only", "required": "{field} is required"}`,
		"locales/de.json", `{"hello": "Hallo", "required": "{field} fehlt"}`,
		"locales/de-AT.json", `{"only": "Servus"}`,
		"locales/pl.json", `{"hello": "Cześć"}`,
		"locales/ar.json", `{"hello": "مرحبا"}`,
		"views/pages/index.html", `{{locale}}: {{t "hello"}}, {{t "only"}}`,
		"views/pages/prices.html", `<link rel="canonical" href="{{canonical}}">{{alternates}}{{range languages}}<a href="{{.Switch}}">{{.Name}}</a>{{end}}{{.amount}}`,
		"views/pages/żaba.html", `frog <a href="{{url "/prices?a=b#c"}}">`,
		"views/echo.html", `{{.}}`,
		"data/prices.json", `{"amount": 1000000}`,
		"weir.yaml", "slugs:\n  /prices: {pl: /cennik, de: /preise}\n",
	}, more)...)
}

// echo declares a page that shows what load returns.
func echo(path string, load func(*app.Request) (any, error), options ...app.Option) func(*app.Site) {
	return echoIn(path, "echo", load, options...)
}

// echoIn is echo with another view.
func echoIn(path, view string, load func(*app.Request) (any, error), options ...app.Option) func(*app.Site) {
	return func(s *app.Site) {
		s.Page(path, view, func(_ context.Context, r *app.Request) (any, error) { return load(r) }, options...)
	}
}

// expect fails the test unless the response has the status and holds every part in its body.
func expect(t *testing.T, res sitetest.Response, status int, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(res.Body, part) {
			t.Errorf("the body lacks %q: %.600s", part, res.Body)
		}
	}
	if res.Status != status {
		t.Errorf("status %d, want %d: %.200s", res.Status, status, res.Body)
	}
}

// expectHeaders takes pairs of name and value.
func expectHeaders(t *testing.T, res sitetest.Response, pairs ...string) {
	t.Helper()
	for pair := range slices.Chunk(pairs, 2) {
		if got := res.Header.Get(pair[0]); got != pair[1] {
			t.Errorf("%s: %q, want %q", pair[0], got, pair[1])
		}
	}
}
