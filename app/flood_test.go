package app_test

import (
	"bufio"
	"errors"
	"fmt"
	"net"
	"net/http"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/gofiber/fiber/v2"
	"github.com/weir/weir/app"
	"github.com/weir/weir/internal/testenv/sitetest"
	"github.com/weir/weir/render"
)

func TestRateLimitPageIsTranslatedAndRedirectsAreFree(t *testing.T) {
	t.Parallel()
	site := sitetest.Start(t, app.Config{Files: shop("weir.yaml", "rate-limits: [{per: address, rate: 1/5m}]")})
	polish := []string{"Accept-Language", "pl", "Accept", "text/html"}
	for _, path := range []string{"/", "/PL/", "/pl/?lang"} {
		if res := site.Get(path, polish...); res.Header.Get("Location") != "/pl/" || res.Header.Get("RateLimit-Remaining") != "1" {
			t.Errorf("%s: %v", path, res.Header)
		}
	}
	expect(t, site.Get("/pl/", polish...), http.StatusOK)
	expect(t, site.Get("/", polish...), http.StatusTooManyRequests, `lang="pl"`, "za 5 minut")
	expect(t, site.Get("/de/", polish...), http.StatusTooManyRequests, "in 5 Minuten")
	expect(t, site.Get("/pl/", "Accept", "application/json"), http.StatusTooManyRequests, `"status":429`)
}

func TestNoBodyIsAwaitedForAPathThatTakesNone(t *testing.T) {
	t.Parallel()
	size := func(c *fiber.Ctx) error { return c.SendString(fmt.Sprint(len(c.Body()))) }
	site := sitetest.Start(t, app.Config{Files: shop("static/a.css", "a{}")}, echo("/page", counting(nil)), func(s *app.Site) {
		s.Form("/form", "echo", nil)
		s.Fiber().Put("/Files/:name?", size)
		s.Fiber().Use("/żaba", size)
	})
	const length = 1<<20 - 1
	for request, want := range map[string]int{
		"POST /nothing": 404, "POST /en/page": 405, "POST /static/a.css": 405, "POST /files/a": 404, "GET /en/form": 413,
		"POST /de/form": 200, "PUT /files": 200, "PUT /de/files/a": 200, "POST /%C5%BCaba/x": 200,
	} {
		conn, err := net.Dial("tcp", site.Addr())
		if err != nil {
			t.Fatal(err)
		}
		defer conn.Close()
		fmt.Fprintf(conn, "%s HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/x-www-form-urlencoded\r\nContent-Length: %d\r\n\r\n", request, length)
		if want == http.StatusOK {
			fmt.Fprint(conn, strings.Repeat("a", length))
		}
		_ = conn.SetReadDeadline(time.Now().Add(30 * time.Second))
		res, err := http.ReadResponse(bufio.NewReader(conn), nil)
		if err != nil {
			t.Fatalf("%s: %v", request, err)
		}
		if res.Body.Close(); res.StatusCode != want {
			t.Errorf("%s: %d", request, res.StatusCode)
		}
	}
}

func TestLongQueryOnACachedPageTakesASlot(t *testing.T) {
	t.Parallel()
	site := sitetest.Start(t, app.Config{Files: shop()}, echo("/list", func(r *app.Request) (any, error) {
		return "q=" + r.Query("q") + r.Query("utm_source") + ".", nil
	}, app.Cache(time.Hour)))
	for _, padding := range []string{"", "", strings.Repeat("&a", 7000), strings.Repeat("&a", 7000)} {
		expect(t, site.Get("/en/list?q=tea&utm_source=mail"+padding), http.StatusOK, "q=tea.")
	}
	if started := stats(t, site).Lanes[0].Started; started != 3 {
		t.Errorf("%d requests took a slot", started)
	}
}

func TestFailuresAreLoggedSampledAndShort(t *testing.T) {
	t.Parallel()
	fail := func(r *app.Request) (any, error) { return nil, errors.New("no " + r.Param("id") + ": the cause") }
	site := sitetest.Start(t, app.Config{Files: shop()}, echo("/flooded/:id", fail), echo("/quiet/:id", fail))
	begun := time.Now()
	for range 100 {
		expect(t, site.Get("/en/flooded/"+strings.Repeat("x", 8000)), http.StatusInternalServerError)
	}
	site.Get("/en/quiet/7")
	log, most := site.Log(), 22+int(time.Since(begun).Seconds())
	if lines := strings.Count(log, "request failed"); lines < 21 || lines > most || len(log) > 2500*most ||
		!strings.Contains(log, "x: the cause") || !strings.Contains(log, "no 7") {
		t.Errorf("%d lines in %d bytes", lines, len(log))
	}
}

func TestServersOnOneDatabaseAskTheSamePuzzle(t *testing.T) {
	t.Parallel()
	puzzleOf := func(dataDir string) (minute, rest string) {
		held := newHold()
		defer held.release()
		site := sitetest.Start(t, app.Config{
			Files: shop(), DataDir: dataDir, Limiter: render.LimiterConfig{Slots: 1, Queue: 1, MaxWait: time.Minute, Deadline: time.Minute},
		}, held.page("/held"), func(s *app.Site) {
			s.Fiber().Get("/own", s.Lane(""), func(c *fiber.Ctx) error { return c.SendString("mine") })
		})
		if res := site.Get("/own"); res.Body != "mine" || res.Header.Get("Set-Cookie") != "" {
			t.Errorf("without overload: %+v", res)
		}
		held.fill(t, site, "/en/held", 1, 1)
		res := site.Get("/de/own", "Accept", "text/html")
		expect(t, res, http.StatusServiceUnavailable, "Erneut versuchen", "data-puzzle")
		found := regexp.MustCompile(`data-puzzle="(\w{8})(\w+)"`).FindStringSubmatch(res.Body)
		return found[1], found[2]
	}
	for shared := t.TempDir(); ; {
		minute, first := puzzleOf(shared)
		_, second := puzzleOf(shared)
		if last, other := puzzleOf(t.TempDir()); last == minute {
			if first != second || first == other {
				t.Errorf("the puzzles are %s and %s, and on another database %s", first, second, other)
			}
			return
		}
	}
}

func TestRouteInAnUnknownLaneStopsTheStart(t *testing.T) {
	t.Parallel()
	site, err := app.New(app.Config{Files: shop(), DataDir: t.TempDir(), AdminAddr: "off"})
	if err != nil {
		t.Fatal(err)
	}
	site.Fiber().Get("/own", site.Lane("reports"))
	if err := site.Start(t.Context()); err == nil || !strings.Contains(err.Error(), `"reports"`) {
		t.Fatal(err)
	}
}
