package app_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/gofiber/fiber/v2"
	"github.com/weir/weir/app"
	"github.com/weir/weir/app/apptest"
)

func TestALoadersCookieKeepsItsPageFromProxies(t *testing.T) {
	t.Parallel()
	site := apptest.Start(t, app.Config{Files: shop()}, echo("/cart", func(r *app.Request) (any, error) {
		r.SetCookie(&http.Cookie{Name: "cart", Value: "7"})
		r.SetHeader("Cache-Control", r.Header("X-Control"))
		return nil, nil
	}))
	for given, want := range map[string]string{
		"max-age=60":               "private, max-age=60",
		"Max-Age=60, s-maxage=600": "private, max-age=60",
		"public, max-age=60":       "public, max-age=60",
	} {
		expectHeaders(t, site.Get("/en/cart", "X-Control", given), "Cache-Control", want)
	}
}

func TestOnlyTheWordPublicLetsAProxyKeepAFileThatPassedMiddleware(t *testing.T) {
	t.Parallel()
	site := apptest.Start(t, app.Config{Files: shop("static/members/a.txt", "secret")}, func(s *app.Site) {
		s.Fiber().Use(func(c *fiber.Ctx) error {
			if control := c.Get("X-Before"); control != "" {
				c.Set(fiber.HeaderCacheControl, control)
			}
			if control := c.Get("X-After"); control != "" {
				defer c.Set(fiber.HeaderCacheControl, control)
			}
			return c.Next()
		})
	})
	for _, when := range []string{"X-Before", "X-After"} {
		expectHeaders(t, site.Get("/members/a.txt", when, "max-age=60"), "Cache-Control", "private, max-age=60")
		expectHeaders(t, site.Get("/members/a.txt", when, "public, max-age=60"), "Cache-Control", "public, max-age=60")
	}
}

func TestPublicAloneDoesNotOpenAVisitorsPageToProxies(t *testing.T) {
	t.Parallel()
	greet := echo("/me", func(r *app.Request) (any, error) { return r.Cookie("user"), nil })
	site := apptest.Start(t, app.Config{Files: shop()}, greet, func(s *app.Site) {
		s.Fiber().Use(func(c *fiber.Ctx) error { c.Set(fiber.HeaderCacheControl, "public"); return c.Next() })
	})
	expectHeaders(t, site.Get("/en/me", "Cookie", "user=ann").Expect(http.StatusOK, "ann"), "Cache-Control", "private, no-cache")
	expectHeaders(t, site.Get("/en/"), "Cache-Control", "no-cache")
}

func TestMiddlewareThatTestsThePathKnowsAFileByOneName(t *testing.T) {
	t.Parallel()
	cfg := app.Config{Files: shop("static/members/a.txt", "secret"), PublicURL: "https://example.com/shop"}
	site := apptest.Start(t, cfg, func(s *app.Site) {
		s.Fiber().Use(func(c *fiber.Ctx) error {
			if strings.HasPrefix(c.Path(), "/static/members/") {
				return fiber.ErrUnauthorized
			}
			return c.Next()
		})
	})
	for _, path := range []string{"/shop/static/members/a.txt", "/shop/members/a.txt", "/shop/%6Dembers%2Fa.txt", "/%73hop/%73tatic/members/a.txt"} {
		site.Get(path).Expect(http.StatusUnauthorized)
	}
}
