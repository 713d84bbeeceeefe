package app_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/gofiber/fiber/v2"
	"github.com/weir/weir/app"
	"github.com/weir/weir/internal/testenv/sitetest"
)

func TestAPlusInAPathStaysAPlus(t *testing.T) {
	t.Parallel()
	site := sitetest.Start(t, app.Config{Files: shop("static/c++/plan.txt", "plan")}, func(s *app.Site) {
		s.Fiber().Use(`/static/c\+\+`, func(*fiber.Ctx) error { return fiber.ErrUnauthorized })
		s.Fiber().Get("/users/:email", func(c *fiber.Ctx) error { return c.SendString(c.Params("email")) })
	})
	checkRoutes(t, site, map[string]string{
		"/users/a+b@c": "200 a+b@c", "/de/users/a+b@c": "200 a+b@c", "/users/a%2Bb%20c": "200 a+b c",
		"/static/c++/plan.txt": "401", "/c%2B%2B/plan.txt": "401",
	})
}

func TestNoProxyMayKeepACookieOfMiddleware(t *testing.T) {
	t.Parallel()
	files := shop("static/a.css", "a{}", "views/pages/assets.html", `{{asset "a.css"}}`)
	site := sitetest.Start(t, app.Config{Files: files}, echo("/own", counting(nil)), func(s *app.Site) {
		s.Fiber().Use(func(c *fiber.Ctx) error {
			if strings.HasSuffix(c.Path(), ".css") {
				c.Set(fiber.HeaderCacheControl, "public")
			}
			if c.Cookies("session") == "" {
				defer c.Cookie(&fiber.Cookie{Name: "session", Value: "new"})
			}
			return c.Next()
		})
	})
	for path, control := range map[string]string{"/en/": "no-cache", site.Get("/en/assets").Body: "max-age=31536000, immutable"} {
		expectHeaders(t, site.Get(path), "Cache-Control", "private, "+control)
		expectHeaders(t, site.Get(path, "Cookie", "session=old"), "Cache-Control", control)
	}
	own := site.Get("/en/own")
	expect(t, own, http.StatusOK)
	expectHeaders(t, own, "Cache-Control", "private, no-cache")
}
