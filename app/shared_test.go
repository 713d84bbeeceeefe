package app_test

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"html/template"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"testing/fstest"
	"time"

	"github.com/gofiber/fiber/v2"
	"github.com/weir/weir/app"
	"github.com/weir/weir/app/apptest"
	"github.com/weir/weir/i18n"
)

// market is a site whose layouts show shared data.
func market(more ...string) fstest.MapFS {
	return shop(slices.Concat([]string{
		"locales/en.json", `{"hello": "Hello", "only": "English only", "footer": "Fine print", "sale": "Sale"}`,
		"views/public.html", `{{shared "menu"}} | {{.}} | {{t "footer"}}`,
		"views/personal.html", `[{{shared "user"}}] {{template "public" .}}`,
	}, more)...)
}

// counted is a loader that gives its name and how often it has run.
type counted struct {
	name string
	runs atomic.Int64
}

func (c *counted) load(context.Context, *app.Request) (any, error) {
	return fmt.Sprint(c.name, " ", c.runs.Add(1)), nil
}

func withUser(s *app.Site) {
	s.Shared("user", func(_ context.Context, r *app.Request) (any, error) { return r.Session().Get("user"), nil })
	s.Form("/sign-in", "personal", func(_ context.Context, r *app.Request) (any, error) {
		r.Session().Set("user", r.Field("name"))
		return nil, nil
	})
}

func withMenu(s *app.Site) {
	s.Shared("menu", (&counted{name: "menu"}).load, app.Cache(time.Hour, "menu"))
}

func signedIn(site *apptest.Site, name string) *apptest.Visitor {
	v := site.NewVisitor()
	v.Post("/en/sign-in", url.Values{"name": {name}}).Expect(http.StatusOK, "["+name+"]")
	return v
}

func edit(t *testing.T, site *apptest.Site, key, text string) {
	t.Helper()
	if _, _, err := site.Catalog().Save(t.Context(), i18n.Draft{Locale: "en", Key: key, Text: text}); err != nil {
		t.Error(err)
	}
}

func purge(t *testing.T, site *apptest.Site, tags []string, paths ...string) {
	t.Helper()
	if err := site.Purge(t.Context(), tags, paths); err != nil {
		t.Error(err)
	}
}

func TestEveryViewGetsSharedData(t *testing.T) {
	t.Parallel()
	unused := &counted{}
	files := market("views/pages/about.html", `{{template "personal" (shared "firm").name}}`, "data/shared/firm.json", `{"name": "Weir & Co"}`,
		"views/errors/404.html", `{{template "personal" "lost"}} {{shared "role"}}`, "views/errors/500.html", `{{template "personal" "broken"}}`,
		"views/errors/4xx.html", `{{template "personal" .Title}}`)
	site := apptest.Start(t, app.Config{Files: files}, withUser, withMenu, func(s *app.Site) {
		s.Fiber().Use(func(c *fiber.Ctx) error { c.Locals("role", "staff"); return c.Next() })
		s.Fiber().Use("/locked", func(*fiber.Ctx) error { return app.Status(http.StatusForbidden) })
		s.Shared("role", func(_ context.Context, r *app.Request) (any, error) { return r.Local("role"), nil })
		s.Shared("unused", unused.load)
		s.Page("/own", "public", func(ctx context.Context, r *app.Request) (any, error) { return r.Shared(ctx, "user") })
		s.Page("/cached", "public", func(ctx context.Context, r *app.Request) (any, error) { return r.Shared(ctx, "user") }, app.Cache(time.Hour))
		s.Page("/gone", "public", func(context.Context, *app.Request) (any, error) { return nil, app.Status(http.StatusGone) })
	})
	for _, name := range []string{"ada", "bob"} {
		v := signedIn(site, name)
		about := v.Get("/en/about").Expect(http.StatusOK, "["+name+"] menu 1 | Weir &amp; Co | Fine print")
		expectHeaders(t, about, "Cache-Control", "private, no-cache")
		v.Get("/en/own").Expect(http.StatusOK, "menu 1 | "+name+" |")
		v.Get("/en/nowhere").Expect(http.StatusNotFound, "["+name+"] menu 1 | lost | Fine print staff")
		v.Get("/en/gone").Expect(http.StatusGone, "["+name+"] menu 1 | This page is gone")
		v.Get("/en/locked", "Accept", "text/html").Expect(http.StatusForbidden, "["+name+"] menu 1 | No access")
		v.Get("/en/cached").Expect(http.StatusInternalServerError, "["+name+"] menu 1 | broken")
	}
	site.Get("/de/about").Expect(http.StatusOK, "[] menu 2")
	if unused.runs.Load() != 0 || !strings.Contains(site.Log(), "a cached loader serves every visitor") {
		t.Errorf("data that no view uses was loaded %d times; the log: %s", unused.runs.Load(), site.Log())
	}
}

func TestSharedDataThatNothingSuppliesStopsTheStart(t *testing.T) {
	t.Parallel()
	site, err := app.New(app.Config{Files: market(), DataDir: t.TempDir(), AdminAddr: "off"})
	if err != nil {
		t.Fatal(err)
	}
	withUser(site)
	if err := site.Start(t.Context()); err == nil || !strings.Contains(err.Error(), `views/public.html: there is no shared data "menu"`) {
		t.Errorf("got %v", errors.Join(err, site.Shutdown(t.Context())))
	}
}

func TestOnlyWhatHasChangedIsMadeAgain(t *testing.T) {
	t.Parallel()
	var renders atomic.Int64
	public, personal, reader := &counted{name: "public"}, &counted{name: "personal"}, &counted{}
	cfg := app.Config{Files: market("views/pages/other.html", `{{t "hello"}} {{renders .}}`), Funcs: template.FuncMap{
		"renders": app.Pure(func(any) int64 { return renders.Add(1) }),
	}}
	site := apptest.Start(t, cfg, withUser, withMenu, func(s *app.Site) {
		s.Page("/public", "public", public.load, app.Cache(time.Hour))
		s.Page("/personal", "personal", func(ctx context.Context, r *app.Request) (any, error) {
			r.SetHeader("Cache-Control", "public, max-age=60")
			return personal.load(ctx, r)
		}, app.Cache(time.Hour, "personal"))
		s.Page("/reader", "public", func(_ context.Context, r *app.Request) (any, error) {
			return fmt.Sprint(r.T("sale"), " ", reader.runs.Add(1)), nil
		}, app.Cache(time.Hour))
	})
	ada, bob := signedIn(site, "ada"), signedIn(site, "bob")
	expectAll := func(menu, personal, reader, footer string) {
		t.Helper()
		for name, v := range map[string]*apptest.Visitor{"ada": ada, "bob": bob, "": site.Visitor} {
			own := v.Get("/en/personal").Expect(http.StatusOK, "["+name+"] "+menu+" | "+personal+" | "+footer)
			expectHeaders(t, own, "Cache-Control", "private, max-age=60")
			expectHeaders(t, v.Get("/en/public").Expect(http.StatusOK, menu+" | public 1 | "+footer), "Cache-Control", "no-cache")
			v.Get("/en/reader").Expect(http.StatusOK, menu+" | "+reader+" | "+footer)
			v.Get("/en/other").Expect(http.StatusOK, "Hello 1")
		}
	}
	expectAll("menu 1", "personal 1", "Sale 1", "Fine print")
	edit(t, site, "footer", "Small print")
	expectAll("menu 1", "personal 1", "Sale 1", "Small print")
	edit(t, site, "sale", "Bargains")
	expectAll("menu 1", "personal 1", "Bargains 2", "Small print")
	purge(t, site, []string{"menu"})
	expectAll("menu 2", "personal 1", "Bargains 2", "Small print")
	purge(t, site, []string{"personal"})
	expectAll("menu 2", "personal 2", "Bargains 2", "Small print")
}

func TestDataThatCannotBeRenderedTwiceIsLoadedAgain(t *testing.T) {
	t.Parallel()
	site := apptest.Start(t, app.Config{Files: market("views/rows.html", `{{range .}}{{.}}{{end}} {{t "footer"}}`)}, withUser, withMenu, func(s *app.Site) {
		s.Page("/rows", "rows", func(context.Context, *app.Request) (any, error) {
			rows := make(chan string, 1)
			rows <- "a row"
			close(rows)
			return rows, nil
		}, app.Cache(time.Hour))
	})
	site.Get("/en/rows").Expect(http.StatusOK, "a row Fine print")
	edit(t, site, "footer", "Small print")
	site.Get("/en/rows").Expect(http.StatusOK, "a row Small print")
}

func TestAPurgeFindsAPageByAnyOfItsAddresses(t *testing.T) {
	t.Parallel()
	pages := []string{"/shop/pl/produkty/7", "/shop/en/products/7", "/shop/en/products/8", "/shop/en/other"}
	site := apptest.Start(t, app.Config{Files: shop(), PublicURL: "https://example.com/shop"},
		echo("/products/:id", counting(nil), app.Cache(time.Hour), app.Slugs(map[string]string{"pl": "/produkty/:id"})),
		echo("/other", counting(nil), app.Cache(time.Hour)))
	for path, purged := range map[string]int{
		"/pl/products/7": 1, "/PL/produkty/7/?a=b": 1, "https://example.com/shop/pl/produkty/7": 1, "/shop/pl/produkty/%37": 1,
		"/products/7": 2, "/produkty/7": 2, "/products/*": 3, "/products/:other": 3, "/pl/produkty/*": 3, "/*": 4, "/nothing": 0,
	} {
		var before []string
		for _, page := range pages {
			before = append(before, site.Get(page).Expect(http.StatusOK).Body)
		}
		purge(t, site, nil, path)
		for i, page := range pages {
			if got := site.Get(page).Body != before[i]; got != (i < purged) {
				t.Errorf("%s: %s purged: %t", path, page, got)
			}
		}
	}
}

func TestAnEditReachesWhateverACachedPageTookFromTheCatalog(t *testing.T) {
	t.Parallel()
	var site *apptest.Site
	sale := func() string { return site.Catalog().Table("en").T("sale") }
	files := market("views/func.html", `{{sale}}`, "views/mail.txt", `{{t "sale"}}`, "views/banner.html", `{{shared "banner"}}`,
		"locales/de.json", `{"sale": "Angebot"}`)
	site = apptest.Start(t, app.Config{Files: files, Funcs: template.FuncMap{"sale": sale}}, withUser, withMenu, func(s *app.Site) {
		load, hour := func(context.Context, *app.Request) (any, error) { return sale(), nil }, app.Cache(time.Hour)
		s.Shared("banner", load, hour)
		s.Page("/shared", "banner", nil)
		s.Page("/loader", "echo", load, hour)
		s.Page("/func", "func", nil, hour)
		s.Page("/rendered", "echo", func(ctx context.Context, _ *app.Request) (any, error) {
			var text strings.Builder
			err := s.Render(ctx, &text, "en", "mail.txt", nil)
			return text.String(), err
		}, hour)
	})
	for _, text := range []string{"Sale", "Last day", "Last hour"} {
		edit(t, site, "sale", text)
		for _, path := range []string{"/shared", "/loader", "/func", "/rendered"} {
			site.Get("/en"+path).Expect(http.StatusOK, text)
			site.Get("/de"+path).Expect(http.StatusOK, text)
		}
	}
}

func TestADeletedRowLeavesNoStaleCopy(t *testing.T) {
	t.Parallel()
	var failure atomic.Pointer[error]
	load := func(context.Context, *app.Request) (any, error) { return "kettle", *failure.Load() }
	site := apptest.Start(t, app.Config{Files: market()}, withUser, func(s *app.Site) {
		s.Shared("menu", load, app.Cache(time.Nanosecond))
		s.Page("/shared", "public", nil)
		s.Page("/page", "echo", load, app.Cache(time.Nanosecond))
	})
	down := errors.New("the database is down")
	for _, step := range []struct {
		err    error
		status int
	}{{nil, 200}, {down, 200}, {fmt.Errorf("product 7: %w", sql.ErrNoRows), 500}, {down, 500}} {
		failure.Store(&step.err)
		site.Get("/en/page").Expect(step.status)
		site.Get("/en/shared").Expect(step.status)
	}
}

func TestAPurgeByPathFindsAnItemUnderEachOfItsSlugs(t *testing.T) {
	t.Parallel()
	slugs := map[string][]string{"en": {"green-tea"}, "de": {"gruener-tee"}}
	var price atomic.Int64
	site := apptest.Start(t, app.Config{Files: shop()}, echo("/posts/:slug", func(r *app.Request) (any, error) {
		r.Alternates(slugs)
		return price.Load(), nil
	}, app.Cache(time.Hour)))
	for _, step := range []struct{ purged, english, german string }{
		{"/other", "1", "1"}, {"/posts/green-tea", "2", "2"}, {"/posts/gruener-tee", "3", "3"}, {"/en/posts/green-tea", "4", "3"},
	} {
		price.Add(1)
		purge(t, site, nil, step.purged)
		site.Get("/en/posts/green-tea").Expect(http.StatusOK, step.english)
		site.Get("/de/posts/gruener-tee").Expect(http.StatusOK, step.german)
	}
}
