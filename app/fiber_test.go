package app_test

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/gofiber/fiber/v2"
	"github.com/gofiber/fiber/v2/middleware/adaptor"
	"github.com/gofiber/fiber/v2/middleware/basicauth"
	"github.com/gofiber/fiber/v2/middleware/cache"
	"github.com/gofiber/fiber/v2/middleware/compress"
	"github.com/gofiber/fiber/v2/middleware/cors"
	"github.com/gofiber/fiber/v2/middleware/csrf"
	"github.com/gofiber/fiber/v2/middleware/etag"
	"github.com/gofiber/fiber/v2/middleware/limiter"
	"github.com/gofiber/fiber/v2/middleware/rewrite"
	"github.com/gofiber/fiber/v2/middleware/session"
	"github.com/weir/weir/app"
	"github.com/weir/weir/app/apptest"
	"github.com/weir/weir/internal/testenv/sitetest"
	"github.com/valyala/fasthttp"
)

// target is something for middleware to stand in front of.
type target struct{ path, declared, text string }

var padding = strings.Repeat(" water over the weir", 40)

var targets = []target{
	{"/en/members/page", "/members/page", "page in en"},
	{"/de/mitglieder/konto", "/members/account", "account in de"},
	{"/de/members/cached", "/members/cached", "cached in de"},
	{"/static/members/report.txt", "/static/members/report.txt", "the report"},
	{"/members/report.txt", "/static/members/report.txt", "the report"},
}

func members(s *app.Site) {
	for name, options := range map[string][]app.Option{
		"page": nil, "account": {app.Slugs(map[string]string{"de": "/mitglieder/konto"})}, "cached": {app.Cache(time.Hour)},
	} {
		echo("/members/"+name, func(r *app.Request) (any, error) { return name + " in " + r.Locale() + padding, nil }, options...)(s)
	}
}

func cookieOf(res apptest.Response) string {
	cookie, _, _ := strings.Cut(res.Header.Get("Set-Cookie"), ";")
	return cookie
}

func TestFibersMiddlewareInFrontOfEverything(t *testing.T) {
	t.Parallel()
	sessions := session.New()
	netGuard := func(next http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if strings.Contains(r.URL.Path, "/members/") && r.Header.Get("X-Key") == "" {
				http.Error(w, "who is "+r.URL.Path, http.StatusUnauthorized)
				return
			}
			next.ServeHTTP(w, r)
		})
	}
	// Each case's middleware runs only for the requests that name it, so that one site serves them all.
	type get func(headers ...string) apptest.Response
	cases := []struct {
		name, prefix string
		handler      fiber.Handler
		check        func(t *testing.T, get get, to target, v *apptest.Visitor)
	}{
		{"session", "/", func(c *fiber.Ctx) error {
			s, err := sessions.Get(c)
			if err != nil {
				return err
			}
			visits, _ := s.Get("visits").(int)
			s.Set("visits", visits+1)
			c.Set("X-Visits", fmt.Sprint(visits+1))
			return errors.Join(c.Next(), s.Save())
		}, func(t *testing.T, get get, to target, _ *apptest.Visitor) {
			first := get().Expect(http.StatusOK, to.text)
			expectHeaders(t, get("Cookie", cookieOf(first)), "X-Visits", "2")
			expectHeaders(t, get(), "X-Visits", "1")
			expectHeaders(t, first, "Cache-Control", "private, no-cache")
		}},
		{"csrf", "/", csrf.New(), func(_ *testing.T, get get, to target, v *apptest.Visitor) {
			cookie := cookieOf(get().Expect(http.StatusOK, to.text))
			v.Post(to.path, url.Values{}, "X-Case", "csrf").Expect(http.StatusForbidden)
			v.Post(to.path, url.Values{}, "X-Case", "csrf", "Cookie", cookie, csrf.HeaderName, strings.TrimPrefix(cookie, "csrf_=")).
				Expect(http.StatusMethodNotAllowed)
		}},
		{"basicauth", "/members", basicauth.New(basicauth.Config{Users: map[string]string{"a": "b"}}), func(_ *testing.T, get get, to target, _ *apptest.Visitor) {
			get("Authorization", "Basic YTpi").Expect(http.StatusOK, to.text)
			get().Expect(http.StatusUnauthorized)
		}},
		{"cors", "/", cors.New(cors.Config{AllowOrigins: "https://a.example"}), func(t *testing.T, get get, to target, _ *apptest.Visitor) {
			res := get("Origin", "https://a.example").Expect(http.StatusOK, to.text)
			expectHeaders(t, res, "Access-Control-Allow-Origin", "https://a.example", "Vary", "Origin, Accept-Encoding")
			expectHeaders(t, get("Origin", "https://b.example"), "Access-Control-Allow-Origin", "")
		}},
		{"compress", "/", compress.New(), func(t *testing.T, get get, to target, _ *apptest.Visitor) {
			body, err := fasthttp.AppendGunzipBytes(nil, []byte(get("Accept-Encoding", "gzip").Body))
			if err != nil || string(body) != to.text+padding {
				t.Errorf("%s: %.40q, %v", to.path, body, err)
			}
			get().Expect(http.StatusOK, to.text)
		}},
		{"etag", "/", etag.New(), func(_ *testing.T, get get, to target, _ *apptest.Visitor) {
			get("If-None-Match", get().Expect(http.StatusOK, to.text).Header.Get("ETag")).Expect(http.StatusNotModified)
		}},
		{"limiter", "/", limiter.New(limiter.Config{Max: 2, Expiration: time.Hour, KeyGenerator: func(c *fiber.Ctx) string {
			return strings.Clone(c.Get("X-Client"))
		}}), func(t *testing.T, get get, to target, _ *apptest.Visitor) {
			for _, status := range []int{http.StatusOK, http.StatusOK, http.StatusTooManyRequests} {
				get("X-Client", t.Name()+to.path).Expect(status)
			}
		}},
		{"rewrite", "/", rewrite.New(rewrite.Config{Rules: map[string]string{"^/old/*": "/$1"}}), func(_ *testing.T, _ get, to target, v *apptest.Visitor) {
			locale := to.path[:3]
			if strings.HasSuffix(to.path, ".txt") {
				locale = ""
			}
			for _, path := range []string{locale + "/old" + to.declared, "/pl/old" + to.path} {
				v.Get(path, "X-Case", "rewrite").Expect(http.StatusOK, to.text)
				v.Get(path, "X-Case", "rewrite,basicauth").Expect(http.StatusUnauthorized)
			}
		}},
		{"adaptor", "/", adaptor.HTTPMiddleware(netGuard), func(_ *testing.T, get get, to target, _ *apptest.Visitor) {
			get("X-Key", "1").Expect(http.StatusOK, to.text)
			get().Expect(http.StatusUnauthorized, "who is "+to.declared)
		}},
	}
	site := sitetest.Start(t, app.Config{Files: shop("static/members/report.txt", "the report"+padding)}, members, func(s *app.Site) {
		for _, c := range cases {
			s.Fiber().Use(c.prefix, func(ctx *fiber.Ctx) error {
				if strings.Contains(ctx.Get("X-Case"), c.name) {
					return c.handler(ctx)
				}
				return ctx.Next()
			})
		}
	})
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			eachWay(t, site, func(t *testing.T, v *apptest.Visitor) {
				for _, to := range targets {
					c.check(t, func(headers ...string) apptest.Response { return v.Get(to.path, append(headers, "X-Case", c.name)...) }, to, v)
				}
			})
		})
	}
	t.Run("cache", func(t *testing.T) {
		expectRefusal(t, "app.Cache", func(s *app.Site) { s.Fiber().Use(cache.New()) })
	})
}

// expectRefusal checks that neither Start nor Run takes what declare adds.
func expectRefusal(t *testing.T, cause string, declare func(*app.Site)) {
	t.Helper()
	for _, start := range []func(*app.Site, context.Context) error{(*app.Site).Start, (*app.Site).Run} {
		site, err := app.New(app.Config{Files: shop(), DataDir: t.TempDir(), Addr: "127.0.0.1:0", AdminAddr: "off"})
		if err != nil {
			t.Fatal(err)
		}
		declare(site)
		ended, cancel := context.WithCancel(t.Context())
		cancel()
		if err := start(site, ended); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("got %v, want an error that names %s", cmp.Or(err, site.Shutdown(ended)), cause)
		}
	}
}

func TestARouteThatWouldNeverMatchIsRefused(t *testing.T) {
	t.Parallel()
	expectRefusal(t, "mount it on /prices", func(s *app.Site) { s.Fiber().Use("/cennik", func(*fiber.Ctx) error { return nil }) })
	expectRefusal(t, "declare it as /old", func(s *app.Site) { s.Fiber().Get("/de/old", func(*fiber.Ctx) error { return nil }) })
}

func TestHandlersSeeTheClientThatATrustedProxyNames(t *testing.T) {
	t.Parallel()
	claims := []string{"Host", "site.example", "X-Forwarded-For", "203.0.113.9, 192.0.2.1", "X-Forwarded-Host", "front.example", "X-Forwarded-Proto", "https"}
	for proxy, want := range map[string]string{
		"127.0.0.1":    "192.0.2.1 front.example https://front.example 192.0.2.1 front.example",
		"198.51.100.1": "127.0.0.1 site.example http://site.example 127.0.0.1 site.example",
	} {
		site := sitetest.Start(t, app.Config{Files: shop(), TrustedProxies: []string{proxy}}, func(s *app.Site) {
			s.Fiber().Get("/who", func(c *fiber.Ctx) error {
				r, err := adaptor.ConvertRequest(c, true)
				if err != nil {
					return err
				}
				addr, _, _ := strings.Cut(r.RemoteAddr, ":")
				return c.SendString(fmt.Sprintln(c.IP(), c.Hostname(), c.BaseURL(), addr, r.Host, c.OriginalURL(), s.OriginalURL(c)))
			})
		})
		eachWay(t, site, func(_ *testing.T, v *apptest.Visitor) {
			v.Get("/de/who?a=b", claims...).Expect(http.StatusOK, want+" /who?a=b /de/who?a=b")
		})
	}
}

func TestOwnRoutesAnswerAsInAnyFiberApp(t *testing.T) {
	t.Parallel()
	site := apptest.Start(t, app.Config{Files: shop("static/a.css", "a{}")}, product, echo("/api/page", func(*app.Request) (any, error) {
		return nil, app.ErrNotFound
	}), func(s *app.Site) {
		s.Fiber().Use(func(c *fiber.Ctx) error {
			defer func() { c.Set("X-Route", c.Route().Path) }()
			return c.Next()
		})
		api := fiber.New(fiber.Config{ErrorHandler: func(c *fiber.Ctx, err error) error {
			return c.Status(http.StatusUnprocessableEntity).JSON(fiber.Map{"error": err.Error()})
		}})
		api.Get("/fail", func(*fiber.Ctx) error { return errors.New("no such tea") })
		s.Fiber().Mount("/api", api)
		s.Fiber().Get("/old", func(*fiber.Ctx) error { return app.Redirect("/de/preise") })
	})
	site.Get("/api/fail").Expect(http.StatusUnprocessableEntity, `{"error":"no such tea"}`)
	site.Get("/de/api/page").Expect(http.StatusNotFound, `lang="de"`)
	expectHeaders(t, site.Get("/old").Expect(http.StatusFound), "Location", "/de/preise")
	for path, route := range map[string]string{"/de/products/7": "/products/:id", "/de/preise": "/prices", "/a.css": "/static/*", "/old": "/old"} {
		expectHeaders(t, site.Get(path), "X-Route", route)
	}
}
