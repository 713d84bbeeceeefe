package app_test

import (
	"context"
	"net/http"
	"net/url"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/gofiber/fiber/v2"
	"github.com/weir/weir/app"
	"github.com/weir/weir/app/apptest"
	"github.com/weir/weir/render"
)

func startClub(t *testing.T, cfg app.Config, declare ...func(*app.Site)) *apptest.Site {
	cfg.Files = fstest.MapFS{
		"locales/en.json":        {Data: []byte(`{"welcome": "Welcome, {name}: {n, plural, one {# visit} other {# visits}}", "day": "{d, date, long}"}`)},
		"locales/de.json":        {Data: []byte(`{"welcome": "Hallo, {name}: {n, plural, one {# Besuch} other {# Besuche}}"}`)},
		"views/pages/index.html": {Data: []byte(`home{{range flashes}} [{{.Kind}}: {{.}}]{{end}}`)},
		"views/user.html":        {Data: []byte(`user={{.}};{{range flashes}} [{{.}}]{{end}}`)},
	}
	user := func(_ context.Context, r *app.Request) (any, error) { return r.Session().Get("user"), nil }
	return apptest.Start(t, cfg, append(declare, func(site *app.Site) {
		site.Page("/me", "user", user)
		site.Page("/cached", "user", user, app.Cache(time.Minute))
		site.Form("/in", "user", func(_ context.Context, r *app.Request) (any, error) {
			r.Session().Set("user", r.Field("name"))
			return nil, app.Redirect(r.URL("/me"))
		})
		site.Form("/out", "user", func(_ context.Context, r *app.Request) (any, error) {
			r.Session().End()
			return nil, fiber.ErrUnauthorized
		})
	})...)
}

func signIn(v *apptest.Visitor, name string, headers ...string) apptest.Response {
	return v.Post("/en/in", url.Values{"name": {name}}, headers...)
}

func wantHeader(t *testing.T, res apptest.Response, name, want string) {
	t.Helper()
	if got := res.Header.Get(name); !strings.HasSuffix(got, want) || want == "" && got != "" {
		t.Errorf("%s: %s is %q, want %q", res.URL, name, got, want)
	}
}

func TestSessionFromSignInToSignOut(t *testing.T) {
	t.Parallel()
	site := startClub(t, app.Config{})
	wantHeader(t, site.Get("/en/me").Expect(200, "user=;"), "Set-Cookie", "")
	res := signIn(site.Visitor, "ann")
	wantHeader(t, res, "Set-Cookie", "; Path=/; Max-Age=1209600; HttpOnly; SameSite=Lax")
	stolen, _, _ := strings.Cut(res.Header.Get("Set-Cookie"), ";")
	wantHeader(t, res.Follow().Expect(200, "user=ann;"), "Set-Cookie", "")
	site.Get("/en/cached").Expect(200, "user=;")
	site.NewVisitor().Get("/en/me", "Referer", "/?a; "+stolen).Expect(200, "user=;")
	site.NewVisitor().Get("/en/me", "Cookie", stolen).Expect(200, "user=ann;")

	wantHeader(t, signIn(site.Visitor, strings.Repeat("x", 3000)).Expect(500), "Location", "")
	if !strings.Contains(site.Log(), "has room for") {
		t.Errorf("the log is %s", site.Log())
	}
	site.Get("/en/me").Expect(200, "user=ann;")

	wantHeader(t, site.Post("/en/out", nil).Expect(401), "Set-Cookie", "Max-Age=0; HttpOnly; SameSite=Lax")
	site.Get("/en/me", "Cookie", stolen).Expect(200, "user=;")
}

func TestSessionCookieIsSecureOverHTTPS(t *testing.T) {
	t.Parallel()
	const secure, plain = "HttpOnly; Secure; SameSite=Lax", "HttpOnly; SameSite=Lax"
	wantHeader(t, signIn(startClub(t, app.Config{PublicURL: "https://example.com"}).Visitor, "ann"), "Set-Cookie", secure)
	wantHeader(t, signIn(startClub(t, app.Config{TrustedProxies: []string{"0.0.0.0/0"}}).Visitor, "ann", "X-Forwarded-Proto", "https"), "Set-Cookie", secure)
	wantHeader(t, signIn(startClub(t, app.Config{}).Visitor, "ann", "X-Forwarded-Proto", "https"), "Set-Cookie", plain)
}

func TestMiddlewareSharesTheSessionWithLoaders(t *testing.T) {
	t.Parallel()
	site := startClub(t, app.Config{}, func(site *app.Site) {
		site.Fiber().Use("/cached", func(c *fiber.Ctx) error {
			if site.Session(c).Get("user") == "" {
				site.Session(c).Flash("error", "welcome", "name", "stranger", "n", 0)
				return app.Redirect("/en/")
			}
			c.Set("Cache-Control", "public, max-age=60, s-maxage=600")
			return c.Next()
		})
		site.Fiber().Use("/in", func(c *fiber.Ctx) error {
			session := site.Session(c)
			session.Set("before", "1")
			err := c.Next()
			c.Set("X-After", session.Get("before")+session.Get("user"))
			return err
		})
	})
	site.Get("/en/cached").Expect(302).Follow().Expect(200, "[error: Welcome, stranger: 0 visits]")
	wantHeader(t, signIn(site.Visitor, "ann"), "X-After", "1ann")
	for range 2 {
		wantHeader(t, site.Get("/en/cached").Expect(200, "user=;"), "Cache-Control", "private, max-age=60")
	}
}

func TestFlashesShowOnceAndInThePagesLanguage(t *testing.T) {
	t.Parallel()
	site := startClub(t, app.Config{}, func(site *app.Site) {
		site.Form("/greet", "user", func(_ context.Context, r *app.Request) (any, error) {
			r.Flash("success", "welcome", "name", "<ann>", "n", 1)
			r.Flash("info", "day", "d", time.Date(2027, 3, 8, 0, 0, 0, 0, time.UTC))
			if r.Field("stay") != "" {
				return "", nil
			}
			return nil, app.Redirect("/de/")
		})
	})
	for _, path := range []string{"/de/", "/de/cached", "/de/me"} {
		plain := site.NewVisitor().Get(path).Body
		site.Post("/en/greet", nil).Expect(http.StatusSeeOther)
		wantHeader(t, site.Get(path).Expect(200, "Hallo, &lt;ann&gt;: 1 Besuch]", "March 8, 2027]"), "Cache-Control", "private, no-cache")
		if again, other := site.Get(path).Body, site.NewVisitor().Get(path).Body; again != plain || other != plain {
			t.Errorf("%s then gives %q, and %q to another visitor", path, again, other)
		}
	}
	if control := site.Get("/de/").Header.Get("Cache-Control"); control != "no-cache" {
		t.Errorf("with no message waiting, the page has Cache-Control %q", control)
	}
	wantHeader(t, site.Post("/en/greet", url.Values{"stay": {"1"}}).Expect(200, "1 visit]"), "Set-Cookie", "")
}

func TestOnlyAVisitorsOwnTimelyLoaderChangesTheSession(t *testing.T) {
	t.Parallel()
	late, done := make(chan struct{}), make(chan struct{})
	site := startClub(t, app.Config{Lanes: map[string]render.LimiterConfig{"short": {Deadline: 20 * time.Millisecond}}}, func(site *app.Site) {
		site.Page("/shared", "user", func(_ context.Context, r *app.Request) (any, error) {
			r.Session().Set("user", "everyone")
			return nil, nil
		}, app.Cache(time.Minute))
		site.Page("/late", "user", func(_ context.Context, r *app.Request) (any, error) {
			defer close(done)
			<-late
			r.Session().Set("user", "late")
			return nil, nil
		}, app.Lane("short"))
	})
	wantHeader(t, site.Get("/en/shared").Expect(500), "Set-Cookie", "")
	wantHeader(t, site.Get("/en/late").Expect(503), "Set-Cookie", "")
	close(late)
	<-done
	site.Get("/en/me").Expect(200, "user=;")
}

func TestCookiesBelongToTheOriginThatSetsThem(t *testing.T) {
	t.Parallel()
	cfg := app.Config{PublicURL: "https://example.com/shop", Domains: map[string]string{"de": "http://example.de/laden"}}
	site := startClub(t, cfg, echoIn("/cart", "user", func(r *app.Request) (any, error) {
		r.SetCookie(&http.Cookie{Name: "cart", Value: "7"})
		return nil, nil
	}))
	for root, path := range map[string]string{"https://example.com/shop/en": "/shop", "http://example.de/laden": "/laden"} {
		site.Post(root+"/in", url.Values{"name": {"ann"}}).Follow().Expect(200, "user=ann;")
		wantHeader(t, site.Get(root+"/cart"), "Set-Cookie", "cart=7; Path="+path)
	}
}

func TestARedirectToADeclaredPathStaysBelowTheBasePath(t *testing.T) {
	t.Parallel()
	site := startClub(t, app.Config{PublicURL: "https://example.com/shop"}, func(site *app.Site) {
		site.Fiber().Get("/weir", func(c *fiber.Ctx) error { return app.Redirect(c.Query("to")) })
		site.Fiber().Get("/fiber", func(c *fiber.Ctx) error { return c.Redirect(c.Query("to")) })
	})
	for to, want := range map[string]string{
		"/me?next=/a#b": "/shop/me?next=/a#b", "/de/me": "/shop/de/me", "/": "/shop/", "/shop/en/me": "/shop/en/me",
		"/another-app": "/another-app", "https://example.com/me": "https://example.com/me", "//me": "//me", "me": "me",
	} {
		for _, path := range []string{"/shop/weir", "/shop/fiber"} {
			expectHeaders(t, site.Get(path+"?to="+url.QueryEscape(to)), "Location", want)
		}
	}
}
