package app_test

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/gofiber/fiber/v2"
	"github.com/weir/weir/app"
	"github.com/weir/weir/internal/testenv/sitetest"
	"github.com/valyala/fasthttp"
)

type contextKey struct{}

func TestLoaderSeesTheRequestAsMiddlewareLeftIt(t *testing.T) {
	t.Parallel()
	kept := make(chan *app.Request, 2)
	site := sitetest.Start(t, app.Config{Files: shop(), TrustedProxies: []string{"127.0.0.1"}}, func(s *app.Site) {
		s.Fiber().Use(func(c *fiber.Ctx) error {
			c.Request().Header.Del("X-Role")
			c.Locals("user", c.Get("X-User"))
			c.SetUserContext(context.WithValue(c.UserContext(), contextKey{}, "traced"))
			return c.Next()
		})
		s.Page("/files/*", "echo", func(ctx context.Context, r *app.Request) (any, error) {
			kept <- r
			return fmt.Sprintln(r.Locale(), r.T("hello"), r.Header("x-role") == "", r.Cookie("b"), r.ClientAddr(), ctx.Value(contextKey{})), nil
		})
	})
	res := site.Get("/de/files/a/b?q=one", "X-User", "first", "X-Role", "admin", "Cookie", "a=1; b=2", "X-Forwarded-For", "192.0.2.1")
	expect(t, res, http.StatusOK, "de Hallo true 2 192.0.2.1 traced")
	site.Get("/de/files/c/d?q=two", "X-User", "other")
	if r := <-kept; r.Param("*") != "a/b" || r.Query("q") != "one" || r.Header("X-User") != "first" || r.Local("user") != "first" {
		t.Errorf("a kept request changed: %+v", r)
	}
}

func TestLoaderAnswers(t *testing.T) {
	t.Parallel()
	site := sitetest.Start(t, app.Config{Files: shop("views/broken.html", `half a page {{.Missing}}`)}, echo("/do/:what", func(r *app.Request) (any, error) {
		r.SetCookie(&http.Cookie{Name: "a", Value: "1"})
		r.SetCookie(&http.Cookie{Name: "b", Value: "2"})
		r.SetHeader("X-Note", "one\r\nX-Forged: two")
		switch r.Param("what") {
		case "missing":
			return nil, fmt.Errorf("no row: %w", app.ErrNotFound)
		case "redirect":
			return nil, app.Redirect(r.URL("/prices") + "?q=ż\r\n")
		case "moved":
			return nil, app.RedirectPermanently("https://other.example/")
		case "forbid":
			return nil, fiber.ErrForbidden
		case "fail":
			return nil, errors.New("secret")
		case "panic":
			panic("secret")
		}
		r.SetStatus(http.StatusGone)
		return "<gone>", nil
	}), func(s *app.Site) {
		s.Page("/broken", "broken", func(context.Context, *app.Request) (any, error) { return 1, nil })
	})

	gone := site.Get("/en/do/gone")
	expect(t, gone, http.StatusGone, "&lt;gone&gt;")
	expectHeaders(t, gone, "X-Forged", "", "Cache-Control", "private, no-cache", "Content-Type", "text/html; charset=utf-8")
	if got := strings.Join(gone.Header["Set-Cookie"], ", "); got != "a=1; Path=/, b=2; Path=/" {
		t.Errorf("cookies: %s", got)
	}
	expect(t, site.Get("/pl/do/missing"), http.StatusNotFound, `lang="pl"`)
	expect(t, site.Get("/pl/do/forbid"), http.StatusForbidden)
	checkRoutes(t, site, map[string]string{"/pl/do/redirect": "302 /pl/cennik?q=%C5%BC%0D%0A", "/pl/do/moved": "301 https://other.example/"})
	expectHeaders(t, site.Get("/pl/do/redirect"), "Set-Cookie", "a=1; Path=/")

	for _, path := range []string{"/de/do/fail", "/de/do/panic", "/de/broken"} {
		res := site.Get(path)
		id := res.Header.Get("X-Request-ID")
		expect(t, res, http.StatusInternalServerError, `lang="de"`, id)
		if id == "" || !strings.Contains(site.Log(), "request_id="+id) || strings.Contains(res.Body, "secret") || strings.Contains(res.Body, "half a page") {
			t.Errorf("%s: ID %q, body %s, log %s", path, id, res.Body, site.Log())
		}
	}
}

func TestUncachedPagesAreCompressedAndRevalidated(t *testing.T) {
	t.Parallel()
	text := strings.Repeat("water over the weir ", 200)
	site := sitetest.Start(t, app.Config{Files: shop()}, echo("/long", func(r *app.Request) (any, error) { return text + r.Query("q"), nil }))
	plain, zipped := site.Get("/en/long"), site.Get("/en/long", "Accept-Encoding", "gzip, br")
	expectHeaders(t, zipped, "Content-Encoding", "gzip", "Vary", "Accept-Encoding")
	if body, err := fasthttp.AppendGunzipBytes(nil, []byte(zipped.Body)); err != nil || string(body) != text || plain.Body != text {
		t.Errorf("the bodies differ: %v", err)
	}
	etag := plain.Header.Get("ETag")
	expect(t, site.Get("/en/long", "If-None-Match", etag), http.StatusNotModified)
	expect(t, site.Get("/en/long?q=1", "If-None-Match", etag), http.StatusOK)
	expect(t, site.Get("/en/long", "If-None-Match", etag, "Accept-Encoding", "gzip"), http.StatusOK)
	expectHeaders(t, site.Do(http.MethodHead, "/en/long", ""), "Content-Length", fmt.Sprint(len(text)), "ETag", etag)
}

func TestDevShowsCausesAndAPseudoLocale(t *testing.T) {
	t.Parallel()
	site := sitetest.Start(t, app.Config{Files: shop(), Dev: true}, echo("/fail", func(*app.Request) (any, error) { return nil, errors.New("<cause>") }))
	expect(t, site.Get("/en/fail"), http.StatusInternalServerError, "&lt;cause&gt;")
	expect(t, site.Get("/en-XA/"), http.StatusOK, "en-XA: [Héļļö·]")
}
