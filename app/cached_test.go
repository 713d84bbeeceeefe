package app_test

import (
	"context"
	"errors"
	"fmt"
	"html/template"
	"maps"
	"net/http"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/gofiber/fiber/v2"
	"github.com/weir/weir/app"
	"github.com/weir/weir/internal/testenv"
	"github.com/weir/weir/internal/testenv/sitetest"
	"github.com/weir/weir/render"
	"github.com/valyala/fasthttp"
)

// counting returns a loader whose page is the number of the render, after change has seen the request.
func counting(change func(*app.Request)) func(*app.Request) (any, error) {
	var renders atomic.Int64
	return func(r *app.Request) (any, error) {
		if change != nil {
			change(r)
		}
		return fmt.Sprintf("render %d.", renders.Add(1)), nil
	}
}

func TestOnlyPurePagesAreCachedUnasked(t *testing.T) {
	t.Parallel()
	var calls atomic.Int64
	site := sitetest.Start(t, app.Config{
		Files: shop("views/pages/calls.html", `{{call1}}`), Funcs: template.FuncMap{"call1": func() int64 { return calls.Add(1) }},
	}, echo("/loaded", counting(nil)))
	for i := 1; i <= 3; i++ {
		expect(t, site.Get("/en/calls"), http.StatusOK, fmt.Sprint(i))
		expect(t, site.Get("/en/loaded"), http.StatusOK, fmt.Sprintf("render %d.", i))
		expect(t, site.Get(fmt.Sprint("/en/?n=", i)), http.StatusOK, "Hello")
	}
	if got := stats(t, site).PageCache; got.Hits != 2 || got.Misses != 1 {
		t.Errorf("page cache: %+v", got)
	}
}

func TestPrivateResponsesAreNeverStored(t *testing.T) {
	t.Parallel()
	hour := app.Cache(time.Hour)
	site := sitetest.Start(t, app.Config{Files: shop()},
		echo("/cookie", counting(func(r *app.Request) { r.SetCookie(&http.Cookie{Name: "a", Value: "1"}) }), hour),
		echo("/header", counting(func(r *app.Request) { r.SetHeader("set-cookie", "a=1") }), hour),
		echo("/private", counting(func(r *app.Request) { r.SetHeader("Cache-Control", "Private") }), hour),
		echo("/no-store", counting(func(r *app.Request) { r.SetHeader("Cache-Control", "no-store") }), hour),
		echo("/public", counting(nil), hour))
	for _, path := range []string{"/en/cookie", "/en/header", "/en/private", "/en/no-store", "/en/public"} {
		var headers []string
		if path == "/en/public" {
			headers = []string{"Authorization", "Bearer x"}
		}
		var seen sync.Map
		var wg sync.WaitGroup
		for range 10 {
			wg.Go(func() {
				if _, again := seen.LoadOrStore(site.Get(path, headers...).Body, true); again {
					t.Errorf("%s was shared", path)
				}
			})
		}
		wg.Wait()
		expect(t, site.Get(path), http.StatusOK, "render 11.")
	}
}

func TestCachedLoaderSeesOnlyItsKey(t *testing.T) {
	t.Parallel()
	show := func(ctx context.Context, r *app.Request) (any, error) {
		return fmt.Sprint("[", r.Queries(), r.Header("X-User"), r.Cookie("user"), r.Local("user"), ctx.Value(contextKey{}), r.ClientAddr().IsValid(), "]"), nil
	}
	site := sitetest.Start(t, app.Config{Files: shop()}, func(s *app.Site) {
		s.Fiber().Use(func(c *fiber.Ctx) error {
			if c.Get("X-User") == "" {
				return fiber.ErrUnauthorized
			}
			c.Locals("user", "ada")
			c.SetUserContext(context.WithValue(c.UserContext(), contextKey{}, "ada"))
			return c.Next()
		})
		s.Page("/all", "echo", show, app.Cache(time.Hour))
		s.Page("/some", "echo", show, app.Cache(time.Hour), app.CacheQuery("page"))
	})
	for _, c := range [][2]string{
		{"/all?utm_id=1&sort=new", "map[sort:[new]]"}, {"/all", "map[]"}, {"/all?page=2", "map[page:[2]]"},
		{"/some?sort=new", "map[]"}, {"/some?page=2&sort=new", "map[page:[2]]"}, {"/some", "map[]"},
	} {
		expect(t, site.Get("/en"+c[0], "X-User", "ada", "Cookie", "user=ada"), http.StatusOK, "["+c[1]+"&lt;nil&gt; &lt;nil&gt; false]")
	}
	expect(t, site.Get("/en/all"), http.StatusUnauthorized)
}

func TestAHitIsLikeTheMiss(t *testing.T) {
	t.Parallel()
	release := make(chan struct{})
	text := strings.Repeat("water over the weir ", 200)
	var renders atomic.Int64
	site := sitetest.Start(t, app.Config{Files: shop()}, echo("/page", func(r *app.Request) (any, error) {
		renders.Add(1)
		<-release
		r.SetHeader("Link", "</a.css>; rel=preload")
		return text, nil
	}, app.Cache(time.Hour)))
	cold := make(chan sitetest.Response, 10)
	for range 10 {
		go func() { cold <- site.Get("/en/page") }()
	}
	testenv.Eventually(t, "the page renders", func() bool { return renders.Load() > 0 })
	close(release)
	for range 10 {
		miss, hit := <-cold, site.Get("/en/page", "Cache-Control", "no-cache")
		miss.Header.Del("Date")
		hit.Header.Del("Date")
		if hit.Status != miss.Status || hit.Body != text || !maps.EqualFunc(hit.Header, miss.Header, slices.Equal) || hit.Header.Get("Link") == "" {
			t.Fatalf("miss %v, hit %v", miss.Header, hit.Header)
		}
	}
	var res sitetest.Response
	testenv.Eventually(t, "Brotli is sent", func() bool {
		res = site.Get("/en/page", "Accept-Encoding", "gzip, br")
		return res.Header.Get("Content-Encoding") == "br"
	})
	if body, err := fasthttp.AppendUnbrotliBytes(nil, []byte(res.Body)); err != nil || string(body) != text || renders.Load() != 1 {
		t.Errorf("%d renders, error %v", renders.Load(), err)
	}
}

func TestAStaleCopyBeatsAFailureOrARefusal(t *testing.T) {
	t.Parallel()
	var answer atomic.Value
	load := func(*app.Request) (any, error) {
		switch text := answer.Load().(string); text {
		case "fail":
			return nil, errors.New("down")
		case "deleted":
			return nil, app.ErrNotFound
		default:
			return text, nil
		}
	}
	held := newHold()
	site := sitetest.Start(t, app.Config{Files: shop(), Limiter: render.LimiterConfig{Slots: 1, Queue: 1}},
		echo("/page", load, app.Cache(time.Nanosecond)), held.page("/held"))
	step := func(loader string, status int, body ...string) {
		t.Helper()
		answer.Store(loader)
		expect(t, site.Get("/en/page"), status, body...)
	}
	step("fail", http.StatusInternalServerError)
	step("one", http.StatusOK, "one")
	step("fail", http.StatusOK, "one")
	step("two", http.StatusOK, "two")

	site.Get("/en/")
	held.fill(t, site, "/en/held", 1, 1)
	step("three", http.StatusOK, "two")
	expect(t, site.Get("/en/"), http.StatusOK)
	expect(t, site.Get("/de/"), http.StatusServiceUnavailable)
	held.release()

	step("deleted", http.StatusNotFound)
	step("fail", http.StatusInternalServerError)
}

func TestEditsAndPurgesReachEveryServer(t *testing.T) {
	t.Parallel()
	cfg := app.Config{Files: shop(), Redis: testenv.Redis(t).URL, DataDir: t.TempDir()}
	page := echo("/p/:id", counting(func(r *app.Request) { r.Tag("p" + r.Param("id")) }), app.Cache(time.Hour, "all"))
	a, b := sitetest.Start(t, cfg), sitetest.Start(t, cfg, page)

	expect(t, a.Get("/de-AT/"), http.StatusOK, "Hallo")
	expect(t, b.Get("/de-AT/"), http.StatusOK, "Hallo")
	expect(t, a.Admin(http.MethodPut, "/api/messages", `{"locale":"de","key":"hello","message":"Moin"}`), http.StatusOK)
	expect(t, a.Get("/de-AT/"), http.StatusOK, "Moin")
	testenv.Eventually(t, "B shows the edit", func() bool { return strings.Contains(b.Get("/de-AT/").Body, "Moin") })

	paths := []string{"/en/p/1", "/pl/p/1", "/en/p/2"}
	for purge, want := range map[string]int{
		`{"tags":["p1"]}`: 2, `{"tags":["all"]}`: 3, `{"paths":["/en/p/1"]}`: 1, `{"paths":["/p/1"]}`: 2, `{"paths":["/p/:id"]}`: 3,
	} {
		var before []string
		for _, path := range paths {
			before = append(before, b.Get(path).Body)
		}
		if res := a.Admin(http.MethodPost, "/api/purge", purge); res.Status/100 != 2 {
			t.Fatalf("purge: %+v", res)
		}
		testenv.Eventually(t, "B has purged", func() bool { return b.Get(paths[0]).Body != before[0] })
		for i, path := range paths {
			if purged := b.Get(path).Body != before[i]; purged != (i < want) {
				t.Errorf("%s: %s purged: %t", purge, path, purged)
			}
		}
	}
}

func TestAnEmptyPurgeDropsEveryPage(t *testing.T) {
	t.Parallel()
	site := sitetest.Start(t, app.Config{Files: shop()}, echo("/page", counting(nil), app.Cache(time.Hour)))
	expect(t, site.Get("/en/page"), http.StatusOK, "render 1.")
	expect(t, site.Admin(http.MethodPost, "/api/purge", `{}`), http.StatusOK)
	expect(t, site.Get("/en/page"), http.StatusOK, "render 2.")
	expect(t, site.Get("/en/page"), http.StatusOK, "render 2.")
}

func TestPagesWithOnePathDoNotShareAKey(t *testing.T) {
	t.Parallel()
	hour := app.Cache(time.Hour)
	says := func(text string) func(*app.Request) (any, error) {
		return func(*app.Request) (any, error) { return text, nil }
	}
	site := sitetest.Start(t, app.Config{Files: shop()},
		echo("/docs/*", says("any doc"), hour), echo("/docs/a/b", says("one doc"), hour),
		echo("/p/:id", says("a product"), hour, app.Slugs(map[string]string{"pl": "/q/:id"})),
		echo("/p/new", says("the news"), hour, app.Slugs(map[string]string{"pl": "/q/nowy"})))
	site.Get("/en/docs/a%2Fb")
	site.Get("/pl/q/new")
	checkRoutes(t, site, map[string]string{"/en/docs/a/b": "200 one doc", "/pl/q/nowy": "200 the news"})
}

func TestAPageThatIsWithdrawnHasNoStaleCopy(t *testing.T) {
	t.Parallel()
	answers := []error{nil, fiber.ErrGone, errors.New("down")}
	var calls atomic.Int64
	site := sitetest.Start(t, app.Config{Files: shop()},
		echo("/page", func(*app.Request) (any, error) { return "old", answers[calls.Add(1)-1] }, app.Cache(time.Nanosecond)))
	for _, status := range []int{http.StatusOK, http.StatusGone, http.StatusInternalServerError} {
		expect(t, site.Get("/en/page"), status)
	}
}
