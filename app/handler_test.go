package app_test

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/gofiber/fiber/v2"
	"github.com/weir/weir/app"
	"github.com/weir/weir/app/apptest"
	"github.com/weir/weir/internal/testenv"
	"github.com/weir/weir/internal/testenv/sitetest"
	"github.com/weir/weir/render"
)

func TestASiteAnswersOnlyBetweenStartAndShutdown(t *testing.T) {
	t.Parallel()
	entered, leave := make(chan struct{}), make(chan struct{})
	site := apptest.Start(t, app.Config{Files: shop()}, func(s *app.Site) {
		res, err := s.Fiber().Test(httptest.NewRequest(http.MethodGet, "/en/", nil), -1)
		if err != nil || res.StatusCode != http.StatusServiceUnavailable {
			t.Fatalf("before Start: %v, %v", res, err)
		}
		res.Body.Close()
	}, echo("/slow", func(*app.Request) (any, error) { close(entered); <-leave; return "finished", nil }))
	if site.Addr() != "" || site.AdminAddr() != "" || site.Start(t.Context()) == nil {
		t.Error("the site listens, or starts twice")
	}
	for name, declare := range map[string]func(){
		"page":  func() { site.Page("/late", "echo", nil) },
		"guard": func() { site.Fiber().Use("/late", func(*fiber.Ctx) error { return nil }) },
	} {
		func() {
			defer func() {
				if !strings.Contains(fmt.Sprint(recover()), "before Start") {
					t.Errorf("a %s was taken after Start", name)
				}
			}()
			declare()
		}()
	}

	slow, stopped := make(chan apptest.Response), make(chan error, 1)
	go func() { slow <- site.Get("/en/slow") }()
	<-entered
	go func() { stopped <- site.Shutdown(t.Context()) }()
	testenv.Eventually(t, "new requests are refused", func() bool { return site.Get("/en/").Status == http.StatusServiceUnavailable })
	if len(stopped) > 0 {
		t.Error("Shutdown did not wait for a running request")
	}
	close(leave)
	(<-slow).Expect(http.StatusOK, "finished")
	if err := <-stopped; err != nil {
		t.Error(err)
	}
}

func TestTheLimitsHoldWhicheverWayARequestCame(t *testing.T) {
	t.Parallel()
	entered, leave := make(chan struct{}), make(chan struct{})
	cfg := app.Config{Files: shop(), Limiter: render.LimiterConfig{Slots: 1, Deadline: time.Minute, MaxWait: 20 * time.Millisecond}}
	site := sitetest.Start(t, cfg, echo("/slow", func(*app.Request) (any, error) { entered <- struct{}{}; <-leave; return "done", nil }))
	eachWay(t, site, func(_ *testing.T, v *apptest.Visitor) {
		slow := make(chan apptest.Response)
		go func() { slow <- v.Get("/en/slow") }()
		<-entered
		v.Get("/de/slow", "Accept", "text/html").Expect(http.StatusServiceUnavailable, `lang="de"`)
		leave <- struct{}{}
		(<-slow).Expect(http.StatusOK, "done")
	})
	for request, want := range map[*http.Request]int{
		httptest.NewRequest(http.MethodGet, "/en/?"+strings.Repeat("x", 17_000), nil):                               http.StatusRequestHeaderFieldsTooLarge,
		httptest.NewRequest(http.MethodPost, "/en/", strings.NewReader(strings.Repeat("x", 2<<20))):                 http.StatusRequestEntityTooLarge,
		httptest.NewRequest(http.MethodPost, "/en/", io.MultiReader(strings.NewReader(strings.Repeat("x", 2<<20)))): http.StatusRequestEntityTooLarge,
		httptest.NewRequest("BREW", "/en/", nil):                                                                    http.StatusBadRequest,
	} {
		response := httptest.NewRecorder()
		if site.Handler().ServeHTTP(response, request); response.Code != want {
			t.Errorf("%s %.20s: status %d, want %d", request.Method, request.URL, response.Code, want)
		}
	}
}

func TestALoaderSeesTheRoutersContextOnlyWhileItsRequestLasts(t *testing.T) {
	t.Parallel()
	var kept context.Context
	site := apptest.Start(t, app.Config{Files: shop()}, func(s *app.Site) {
		s.Page("/user", "echo", func(ctx context.Context, _ *app.Request) (any, error) {
			kept = ctx
			return ctx.Value(contextKey{}), nil
		})
	})
	response := httptest.NewRecorder()
	site.Handler().ServeHTTP(response, httptest.NewRequestWithContext(context.WithValue(t.Context(), contextKey{}, "ada"), http.MethodGet, "/en/user", nil))
	if response.Body.String() != "ada" || kept.Value(contextKey{}) != nil {
		t.Errorf("the page has %q, and the context still has %v", response.Body, kept.Value(contextKey{}))
	}
}

func TestARouterMayStripTheBasePath(t *testing.T) {
	t.Parallel()
	site := apptest.Start(t, app.Config{Files: shop(), PublicURL: "https://example.com/shop"}, echo("/shop", func(r *app.Request) (any, error) { return r.Query("q"), nil }))
	for _, prefix := range []string{"", "/shop", "/shop/"} {
		for path, want := range map[string]string{"/shop/de/": "Hallo", "/shop/en/%C5%BCaba": "frog", "/shop/en/shop?q=tea": "tea"} {
			response := httptest.NewRecorder()
			http.StripPrefix(prefix, site.Handler()).ServeHTTP(response, httptest.NewRequest(http.MethodGet, path, nil))
			if response.Code != http.StatusOK || !strings.Contains(response.Body.String(), want) {
				t.Errorf("%s without %q: status %d", path, prefix, response.Code)
			}
		}
	}
}

func TestEventsFlowPastTheWriteTimeout(t *testing.T) {
	t.Parallel()
	const timeout = 50 * time.Millisecond
	next := make(chan string)
	site := sitetest.Start(t, app.Config{Files: shop()}, func(s *app.Site) {
		s.Fiber().Server().WriteTimeout = timeout
		s.Fiber().Get("/events", func(c *fiber.Ctx) error {
			c.Context().SetBodyStreamWriter(func(w *bufio.Writer) {
				for event := "first"; event != ""; event = <-next {
					fmt.Fprintln(w, event)
					w.Flush()
				}
			})
			return nil
		})
	})
	server := httptest.NewServer(site.Handler())
	defer server.Close()
	for _, origin := range []string{"http://" + site.Addr(), server.URL} {
		res, err := site.Client.Get(origin + "/events")
		if err != nil {
			t.Fatal(err)
		}
		events := bufio.NewReader(res.Body)
		first, _ := events.ReadString('\n')
		time.Sleep(2 * timeout)
		next <- "second"
		second, err := events.ReadString('\n')
		next <- ""
		if res.Body.Close(); first+second != "first\nsecond\n" {
			t.Errorf("%s: %q, %v", origin, first+second, err)
		}
	}
}

func TestAddressesOfOtherShapes(t *testing.T) {
	t.Parallel()
	large := strings.Repeat("x", 1<<20)
	site := sitetest.Start(t, app.Config{Files: shop("static/large.bin", large, "static/huge.bin", strings.Repeat(large, 5))})
	if got := status(open(t, site, get("http://other.example/robots.txt")+"\r\n")); got != http.StatusOK {
		t.Errorf("robots.txt by its whole URL: status %d", got)
	}
	for _, name := range []string{"large.bin", "huge.bin"} {
		site.Admin(http.MethodGet, "/api/preview?path=/static/"+name, "").Expect(http.StatusOK, large)
	}
}

// eachWay runs a test on one site through Run's listener, and through Handler in a net/http router.
func eachWay(t *testing.T, site *sitetest.Site, test func(*testing.T, *apptest.Visitor)) {
	mux := http.NewServeMux()
	mux.Handle("/", site.Handler())
	server := httptest.NewServer(mux)
	defer server.Close()
	for way, origin := range map[string]string{"Run": "http://" + site.Addr(), "Handler": server.URL} {
		t.Run(way, func(t *testing.T) {
			visitor := apptest.NewVisitor(t, origin, &http.Transport{DisableCompression: true})
			visitor.Client.Jar = nil
			defer visitor.Client.CloseIdleConnections()
			test(t, visitor)
		})
	}
}
