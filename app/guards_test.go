package app_test

import (
	"context"
	"net/http"
	"strings"
	"testing"

	"github.com/gofiber/fiber/v2"
	"github.com/weir/weir/app"
	"github.com/weir/weir/app/apptest"
)

func TestAGuardOnEitherAddressOfAFileHoldsForBoth(t *testing.T) {
	t.Parallel()
	guarded := []string{"/members/a.txt", "/inner/a.txt", "/group/a.txt", "/users/7/files/a.txt", "/mounted/a.txt", "/plan.pdf"}
	files := []string{"static/members.css", "open", "static/cdn/a.css", "open", "views/asset.html", `{{asset .}}`}
	for _, path := range guarded {
		files = append(files, "static"+path, "secret")
	}
	guard := func(c *fiber.Ctx) error {
		if c.Append("X-Guards", c.Path()); c.Get("X-Key") == "" {
			return fiber.ErrUnauthorized
		}
		return c.Next()
	}
	site := apptest.Start(t, app.Config{Files: shop(files...)}, func(s *app.Site) {
		s.Fiber().Use([]string{"/members", "/static/inner", "/users/:id/files", "/plan.pdf"}, guard)
		s.Fiber().Group("/group", guard)
		mounted := fiber.New()
		mounted.Use(guard)
		s.Fiber().Mount("/mounted", mounted)
		s.Fiber().Use("/cdn", func(c *fiber.Ctx) error { c.Set(fiber.HeaderCacheControl, "public"); return c.Next() })
		s.Fiber().Get("/:name", func(c *fiber.Ctx) error { return c.SendString("a profile") })
		echoIn("/asset/*", "asset", func(r *app.Request) (any, error) { return r.Param("*"), nil })(s)
	})
	address := func(path string) string { return site.Get("/en/asset" + path).Body }
	for _, path := range guarded {
		for _, path := range []string{path, "/static" + path, address(path)} {
			site.Get(path).Expect(http.StatusUnauthorized)
			site.Do(http.MethodHead, path, "").Expect(http.StatusUnauthorized)
			site.Get(path, "X-Key", "1").Expect(http.StatusOK, "secret")
		}
		expectHeaders(t, site.Get(address(path), "X-Key", "1"), "Cache-Control", "private, max-age=31536000, immutable")
	}
	for _, path := range []string{"/members.css", "/cdn/a.css"} {
		expectHeaders(t, site.Get(address(path)).Expect(http.StatusOK, "open"), "Cache-Control", "max-age=31536000, immutable")
	}
}

func TestAGuardOnAMethodHoldsForAFormThatNamesIt(t *testing.T) {
	t.Parallel()
	site := apptest.Start(t, app.Config{Files: shop()}, func(s *app.Site) {
		s.Fiber().Delete("/notes/:id", func(c *fiber.Ctx) error {
			if c.Get("X-Key") == "" {
				return fiber.ErrForbidden
			}
			return c.Next()
		})
		s.Form("/notes/:id", "echo", func(_ context.Context, r *app.Request) (any, error) {
			return r.Method() + " " + r.Field("text"), nil
		}, app.Methods(http.MethodPost, http.MethodDelete))
	})
	send := func(contentType, body string, headers ...string) apptest.Response {
		return site.Do(http.MethodPost, "/en/notes/7", body, append(headers, "Content-Type", contentType)...)
	}
	part := func(name, text string) string {
		return "--b\r\nContent-Disposition: form-data; name=" + name + "\r\n\r\n" + text + "\r\n"
	}
	const multipartType = "multipart/form-data; boundary=b"
	for contentType, body := range map[string]string{
		formType:      "text=a&_method=delete",
		multipartType: part(`"text"`, "a") + part(`"_method"`, "DELETE") + "--b--\r\n",
	} {
		send(contentType, body).Expect(http.StatusForbidden)
		send(contentType, body, "X-Key", "1").Expect(http.StatusOK, "DELETE a")
	}
	send(formType, "text=a&%5Fmethod=DELETE").Expect(http.StatusMethodNotAllowed)
	send(formType, "text=_method%3DDELETE").Expect(http.StatusOK, "POST _method=DELETE")
	send(multipartType, part(`"_method"; filename="a"`, "DELETE")+"--b--\r\n").Expect(http.StatusOK, "POST")
}

func TestAFeedHoldsNoPageFromBehindAnotherGuard(t *testing.T) {
	t.Parallel()
	const secret = "---\ndate: 2027-04-01\n---\nsecret"
	files := journal("content/en/members/plan.md", secret, "content/en/blog/paid/plan.md", secret, "content/en/blog/7/inner/plan.md", secret,
		"content/en/blog/single.md", secret)
	site := apptest.Start(t, app.Config{Files: files}, func(s *app.Site) {
		guard := func(c *fiber.Ctx) error {
			if c.Get("X-Key") == "" {
				return fiber.ErrUnauthorized
			}
			return c.Next()
		}
		s.Fiber().Use(func(c *fiber.Ctx) error { return c.Next() })
		s.Fiber().Use([]string{"/Members", "/blog/:n/inner"}, guard)
		s.Fiber().Get("/blog/single", guard)
		paid := fiber.New()
		paid.Use(guard)
		s.Fiber().Mount("/blog/paid", paid)
	})
	for range 2 {
		if feed := site.Get("/en/blog/feed.xml").Expect(http.StatusOK, "Hello"); strings.Contains(feed.Body, "secret") {
			t.Errorf("the blog's feed is %s", feed.Body)
		}
		site.Get("/en/feed.xml").Expect(http.StatusNotFound)
		site.Get("/en/members/feed.xml").Expect(http.StatusUnauthorized)
		site.Get("/en/members/feed.xml", "X-Key", "1").Expect(http.StatusOK, "secret")
		if err := site.Reload(t.Context()); err != nil {
			t.Fatal(err)
		}
	}
}
