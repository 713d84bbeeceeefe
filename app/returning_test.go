package app_test

import (
	"context"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/gofiber/fiber/v2"
	"github.com/weir/weir/app"
	"github.com/weir/weir/app/apptest"
)

func TestAGuardedVisitorSignsInAndReturns(t *testing.T) {
	files := shop("views/signin.html", `{{t "hello"}} {{field "name"}} {{range languages}}[{{.Switch}}]{{end}}`)
	site := apptest.Start(t, app.Config{Files: files, PublicURL: "http://example.com/town"}, func(s *app.Site) {
		s.Fiber().Use("/prices", func(c *fiber.Ctx) error {
			return app.Redirect(s.URL(c, "/signin?next="+url.QueryEscape(s.OriginalURL(c))))
		})
		s.Form("/signin", "signin", func(_ context.Context, r *app.Request) (any, error) {
			return nil, app.Redirect(r.ReturnURL(r.Query("next"), "/"))
		}, app.Slugs(map[string]string{"de": "/anmelden"}))
	})
	const query = "?next=%2Ftown%2Fde%2Fpreise"
	refused := site.Get("/town/de/preise", "Accept-Language", "pl")
	expectHeaders(t, refused, "Location", "/town/de/anmelden"+query)
	refused.Follow().Expect(http.StatusOK, "Hallo", "[/town/pl/signin"+query+"&amp;lang]")
	expectHeaders(t, site.Post("/town/de/anmelden"+query, nil), "Location", "/town/de/preise")
	for _, elsewhere := range []string{"", "https://example.org/", "//example.org", `/\example.org`, "/\t/example.org", "javascript:1"} {
		expectHeaders(t, site.Post("/town/de/anmelden?next="+url.QueryEscape(elsewhere), nil), "Location", "/town/de/")
	}
}

func TestPagesAndFormsWithoutAView(t *testing.T) {
	submit := func(_ context.Context, r *app.Request) (any, error) {
		if r.Input("then").Required().Text() == "leave" {
			return nil, app.Redirect(r.URL("/"))
		}
		return nil, nil
	}
	site := apptest.Start(t, app.Config{Files: shop(), PublicURL: "http://example.com"}, func(s *app.Site) {
		s.Form("/signout", "", submit)
		s.Form("/prices", "", submit)
		echoIn("/latest", "", func(r *app.Request) (any, error) { return nil, app.Redirect(r.URL("/prices")) })(s)
	})
	site.Post("/de/signout", url.Values{"then": {"leave"}}).Follow().Expect(http.StatusOK, "Hallo")
	site.Post("/de/signout", nil).Expect(http.StatusUnprocessableEntity)
	site.Post("/de/signout", url.Values{"then": {"stay"}}).Expect(http.StatusInternalServerError)
	if !strings.Contains(site.Log(), "without a view") {
		t.Errorf("the log does not say why: %s", site.Log())
	}
	expectHeaders(t, site.Get("/de/signout").Expect(http.StatusMethodNotAllowed), "Allow", "POST")
	site.Post("/de/preise", nil).Expect(http.StatusUnprocessableEntity, "1000000")
	expectHeaders(t, site.Get("/de/latest"), "Location", "/de/preise")
	if listed := site.Get("/sitemap.xml").Expect(http.StatusOK, "/de/preise").Body; strings.Contains(listed, "signout") || strings.Contains(listed, "latest") {
		t.Errorf("the sitemap lists what shows nothing: %s", listed)
	}
}

func TestInputDoesNotPassOverAQuerySilently(t *testing.T) {
	site := apptest.Start(t, app.Config{Files: shop(), Dev: true}, echo("/list", func(r *app.Request) (any, error) { return r.Input("page").Int(), nil }))
	site.Get("/en/list?page=2").Expect(http.StatusInternalServerError, "with Query")
}

func TestThePseudoLocaleLoadsTheDefaultLocalesData(t *testing.T) {
	site := apptest.Start(t, app.Config{Files: shop(), Dev: true}, echo("/rows", func(r *app.Request) (any, error) {
		return "rows of " + r.Locale() + " at " + r.URL("/rows"), nil
	}))
	site.Get("/en-XA/rows").Expect(http.StatusOK, "rows of en at /en-XA/rows")
	site.Get("/de-AT/rows").Expect(http.StatusOK, "rows of de-AT at /de-AT/rows")
}
