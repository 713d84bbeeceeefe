package app_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"net/http"
	"regexp"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/gofiber/fiber/v2"
	"github.com/weir/weir/app"
	"github.com/weir/weir/app/apptest"
	"github.com/weir/weir/render"
)

// Visitors who carry their name in a session, a flash message, a header, Locals and the context browse
// every kind of page at once, while loaders overrun their deadline and messages are edited and purged.
func TestNoVisitorGetsAnothersData(t *testing.T) {
	t.Parallel()
	const visitors, steps, seed = 12, 120, 1
	// nosy shows all of a visitor that a loader can reach. Every tenth run is late, and then writes to the session.
	var runs atomic.Int64
	nosy := func(ctx context.Context, r *app.Request) (any, error) {
		seen := fmt.Sprint(r.Session().Get("user"), r.Header("X-Name"), r.Local("name"), ctx.Value(contextKey{}), r.T("sale"))
		if runs.Add(1)%10 == 0 && r.Param("pace") == "hasty" {
			<-ctx.Done()
			if name := r.Header("X-Name"); name != "" {
				r.Flash("late", name)
			}
		}
		return seen, nil
	}
	files := market("views/public.html", `{{shared "menu"}} | {{.}} | {{t "footer"}} {{flashes}}`,
		"views/pages/about.html", `{{template "personal"}}`, "views/pages/index.html", `{{template "public"}}`, "views/errors/404.html", `{{template "personal"}}`)
	cfg := app.Config{Files: files, Lanes: map[string]render.LimiterConfig{"hasty": {Deadline: 10 * time.Millisecond}}}
	paths := []string{"/en/", "/de/about", "/en/nowhere", "/en/flash"}
	site := apptest.Start(t, cfg, withUser, func(s *app.Site) {
		s.Fiber().Use(func(c *fiber.Ctx) error {
			c.Locals("name", c.Get("X-Name"))
			c.SetUserContext(context.WithValue(c.UserContext(), contextKey{}, strings.Clone(c.Get("X-Name"))))
			return c.Next()
		})
		s.Shared("menu", nosy, app.Cache(time.Millisecond, "menu"))
		s.Page("/flash", "echo", func(_ context.Context, r *app.Request) (any, error) {
			r.Flash("info", r.Session().Get("user"))
			return nil, app.Redirect("/en/")
		})
		for _, view := range []string{"public", "personal"} {
			for name, lifetime := range map[string]time.Duration{"never": 0, "briefly": time.Millisecond, "long": time.Hour} {
				s.Page("/"+view+"/"+name+"/:pace", view, nosy, app.Cache(lifetime, "pages"), app.Lane("hasty"))
				paths = append(paths, "/en/"+view+"/"+name+"/hasty", "/de/"+view+"/"+name+"/calm")
			}
		}
	})

	names := regexp.MustCompile(`visitor\d+`)
	var personal, late atomic.Int64
	var browsing sync.WaitGroup
	for i := range visitors {
		name := fmt.Sprint("visitor", i)
		v, random := signedIn(site, name), rand.New(rand.NewPCG(seed, uint64(i)))
		browsing.Go(func() {
			for step := range steps {
				switch random.IntN(40) {
				case 0:
					edit(t, site, []string{"footer", "sale"}[random.IntN(2)], fmt.Sprint("text ", i, " ", step))
				case 1:
					purge(t, site, []string{[]string{"menu", "pages"}[random.IntN(2)]})
				}
				res := v.Get(paths[random.IntN(len(paths))], "X-Name", name)
				shown := names.FindAllString(res.Body, -1)
				for _, other := range shown {
					if other != name {
						t.Errorf("%s got %s at %s: %s", name, other, res.URL, res.Body)
					}
				}
				control := res.Header.Get("Cache-Control")
				if (shown != nil || res.Header.Get("Set-Cookie") != "") && !strings.Contains(control, "private") && control != "no-store" {
					t.Errorf("a proxy may keep %s of %s: %q", res.URL, name, control)
				}
				if personal.Add(int64(len(shown))); res.Status == http.StatusServiceUnavailable {
					late.Add(1)
				}
			}
		})
	}
	browsing.Wait()
	if personal.Load() < steps || late.Load() == 0 {
		t.Errorf("only %d names were shown, and %d pages were late", personal.Load(), late.Load())
	}
	for _, path := range paths {
		if res := site.NewVisitor().Get(path); names.MatchString(res.Body) {
			t.Errorf("a cache holds a visitor's name at %s: %s", path, res.Body)
		}
	}
}

func TestAnEditToTheFooterOfManyPagesRunsNoLoader(t *testing.T) {
	t.Parallel()
	const pages, clients = 10_000, 4
	var queries atomic.Int64
	site := apptest.Start(t, app.Config{Files: market()}, withUser, withMenu, echoIn("/items/:id", "public", func(r *app.Request) (any, error) {
		queries.Add(1)
		return r.Param("id"), nil
	}, app.Cache(time.Hour)))
	crawl := func(each func(id int, res apptest.Response)) {
		var crawling sync.WaitGroup
		for client := range clients {
			crawling.Go(func() {
				for id := client; id < pages; id += clients {
					res := site.Get(fmt.Sprint("/en/items/", id))
					for res.Status == http.StatusServiceUnavailable { // a busy machine may refuse some
						res = site.Get(res.URL)
					}
					each(id, res.Expect(http.StatusOK, fmt.Sprint("| ", id, " |")))
				}
			})
		}
		crawling.Wait()
	}
	crawl(func(int, apptest.Response) {})
	var edited atomic.Int64
	crawl(func(id int, res apptest.Response) {
		if id == 100 {
			edit(t, site, "footer", "Small print")
		}
		if strings.HasSuffix(res.Body, "Small print") {
			edited.Add(1)
		}
	})
	if queries.Load() != pages || edited.Load() < pages/clients/2 {
		t.Errorf("%d queries for %d pages, of which %d showed the edit", queries.Load(), pages, edited.Load())
	}
}
