package browser

import (
	"context"
	"flag"
	"io"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
	"github.com/gofiber/fiber/v2"

	"github.com/weir/weir/app"
	"github.com/weir/weir/internal/testenv"
	"github.com/weir/weir/internal/testenv/sitetest"
	"github.com/weir/weir/render"
)

var (
	visitors = flag.Int("visitors", 1, "first visitors in the flood; with -v, each one's time is shown")
	pageTime = flag.Duration("page", 200*time.Millisecond, "how long a page holds one of four connections")
	slowdown = flag.Float64("slowdown", 1, "how many times slower Chromium's processor is made, as 4 for a phone")
)

// patient stops the solver's clock, so that it does not give up on a machine that is busy with other tests.
const patient = `performance.now = () => 0`

// strictShop is a site under a strict policy, at an origin that Chromium does not count as secure.
type strictShop struct {
	*sitetest.Site
	origin   string
	requests atomic.Int32 // of Chromium's, for pages
	posted   chan string
}

func openShop(t *testing.T, limiter render.LimiterConfig, load app.Loader) *strictShop {
	s := &strictShop{posted: make(chan string, 10)}
	s.Site = sitetest.Start(t, app.Config{
		Files: sitetest.Files("locales/en.json", "{}", "locales/pl.json", "{}",
			"views/page.html", `<h1 id="served">{{.}}</h1>`,
			"static/order.html", `<form method="post" action="/pl/send" enctype="multipart/form-data"><input id="note" name="note"><button id="send">Send</button></form>`),
		Headers: map[string]string{"Content-Security-Policy": "default-src 'none'; style-src 'unsafe-inline'; require-trusted-types-for 'script'"},
		Limiter: limiter,
	}, func(site *app.Site) {
		site.Fiber().Use("/page", func(c *fiber.Ctx) error {
			if strings.Contains(c.Get("User-Agent"), "HeadlessChrome") {
				s.requests.Add(1)
			}
			return c.Next()
		})
		site.Page("/page", "page", load)
		site.Form("/send", "page", func(_ context.Context, r *app.Request) (any, error) {
			s.posted <- r.Field("note")
			return "sent", nil
		})
	})
	_, port, _ := net.SplitHostPort(s.Addr())
	s.origin = "http://shop.test:" + port
	return s
}

// flood asks for the page with a browser's headers until the test ends. Half of it claims to browse.
func (s *strictShop) flood(t *testing.T, every time.Duration) {
	client := &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: 200}}
	var all sync.WaitGroup
	t.Cleanup(func() { all.Wait(); client.CloseIdleConnections() })
	all.Go(func() {
		for n, begun := 0, time.Now(); t.Context().Err() == nil; n++ {
			time.Sleep(time.Duration(n)*every - time.Since(begun))
			request, _ := http.NewRequestWithContext(t.Context(), http.MethodGet, "http://"+s.Addr()+"/en/page", nil)
			request.Header = http.Header{
				"User-Agent": {"Mozilla/5.0 (X11; Linux x86_64) Chrome/140.0.0.0"}, "Accept": {"text/html"},
				"Sec-Fetch-Site": {[]string{"none", "same-origin"}[n%2]},
			}
			all.Go(func() {
				if response, err := client.Do(request); err == nil {
					_, _ = io.Copy(io.Discard, response.Body)
					response.Body.Close()
				}
			})
		}
	})
}

func do(ctx context.Context, t *testing.T, steps ...chromedp.Action[chromedp.Void]) {
	t.Helper()
	if err := chromedp.Do(ctx, steps...); err != nil {
		t.Fatal(err)
	}
}

// await waits for a script's condition, across any navigations.
func await(ctx context.Context, t *testing.T, condition string) {
	t.Helper()
	testenv.Eventually(t, condition, func() bool {
		holds, _ := chromedp.Run(ctx, chromedp.Evaluate[bool]("!!("+condition+")"))
		return holds
	})
}

func photograph(ctx context.Context, t *testing.T, name string) {
	if *screenshots != "" {
		picture, err := chromedp.Run(ctx, chromedp.CaptureScreenshot())
		if err == nil {
			err = os.WriteFile(filepath.Join(*screenshots, "busy-"+name+".png"), picture, 0o644)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
}

func TestPeopleGetInDuringATenfoldFlood(t *testing.T) {
	ctx := newTimedWindow(t)
	runFirst(ctx, t, patient)
	if _, err := chromedp.Call(ctx, emulation.SetCPUThrottlingRate, emulation.SetCPUThrottlingRateParams{Rate: *slowdown}); err != nil {
		t.Fatal(err)
	}
	connections := make(chan struct{}, 4)
	// Fewer slots than the default only spare the test the seconds that the limit takes to find.
	limiter := render.LimiterConfig{Slots: 6}
	if *visitors > 1 {
		limiter.Slots = 0
	}
	s := openShop(t, limiter, func(_ context.Context, r *app.Request) (any, error) {
		connections <- struct{}{}
		time.Sleep(*pageTime)
		<-connections
		return "p" + r.Query("p"), nil
	})
	s.flood(t, *pageTime/4/10)
	if time.Sleep(time.Second); *visitors > 1 {
		time.Sleep(4 * time.Second)
	}

	for served := 0; served < *visitors; {
		s.requests.Store(0)
		begun := time.Now()
		do(ctx, t, chromedp.Navigate(s.origin+"/pl/page?p=0"))
		await(ctx, t, `location.search == "?p=0" && !isSecureContext && document.querySelector("#served")`)
		took, asked := time.Since(begun), s.requests.Load()
		if asked == 1 {
			continue // it had the luck of one in a hundred, and never saw the puzzle
		}
		served++
		for _, p := range []string{"1", "2", "3"} {
			do(ctx, t, chromedp.Navigate(s.origin+"/pl/page?p="+p))
			await(ctx, t, `document.querySelector("#served").textContent == "p`+p+`"`)
		}
		later := s.requests.Load() - asked
		if t.Logf("first page after %v and %d requests; 3 later pages in %d", took, asked, later); asked != 2 || later != 3 {
			t.Fail()
		}
		await(ctx, t, `(document.cookie = "weir_pass=;path=/;max-age=0") && !document.cookie`)
	}
}

// fullShop returns a shop whose one slot and one place in the queue are taken until release is called.
func fullShop(t *testing.T) (s *strictShop, release func()) {
	open := make(chan struct{})
	s = openShop(t, render.LimiterConfig{Slots: 1, Queue: 1, MaxWait: time.Hour, Deadline: time.Hour},
		func(context.Context, *app.Request) (any, error) { <-open; return "held", nil })
	release = sync.OnceFunc(func() { close(open) })
	t.Cleanup(release)
	for range 2 {
		conn, err := net.Dial("tcp", s.Addr())
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { conn.Close() })
		_, _ = io.WriteString(conn, "GET /en/page HTTP/1.1\r\nHost: localhost\r\nSec-Fetch-Site: same-origin\r\n\r\n")
	}
	s.awaitStats(t, `"active":1,"waiting":1`)
	return s, release
}

func (s *strictShop) awaitStats(t *testing.T, want string) {
	t.Helper()
	testenv.Eventually(t, want, func() bool { return strings.Contains(s.Admin(http.MethodGet, "/api/stats", "").Body, want) })
}

func TestRefusedFormIsSentOnceWithWhatWasTyped(t *testing.T) {
	t.Parallel()
	ctx := newTimedWindow(t)
	runFirst(ctx, t, patient)
	s, release := fullShop(t)
	do(ctx, t, chromedp.Navigate(s.origin+"/static/order.html"),
		chromedp.SendKeys(chromedp.CSS("#note"), "Two <teas>"), chromedp.Click(chromedp.CSS("#send")))
	s.awaitStats(t, `"displaced":1`) // by the form, which now has a pass
	release()
	await(ctx, t, `document.querySelector("#served").textContent == "sent"`)
	if note := <-s.posted; note != "Two <teas>" || len(s.posted) > 0 {
		t.Errorf("the site got %q, and %d more", note, len(s.posted))
	}
}

func TestWithoutCookiesThePageRetriesAndThenOffersAButton(t *testing.T) {
	t.Parallel()
	ctx := newTimedWindow(t)
	s, release := fullShop(t)
	runFirst(ctx, t, `Object.defineProperty(document, "cookie", {get: () => "", set() {}});
		const wait = setTimeout; setTimeout = (f, _, ...args) => wait(f, 0, ...args)`)
	do(ctx, t, chromedp.Navigate(s.origin+"/pl/page"))
	await(ctx, t, `document.querySelector("a").checkVisibility() && !document.body.innerText.includes("za chwilę")`)
	if n := s.requests.Load(); n != 5 {
		t.Errorf("it stopped after %d requests", n)
	}
	photograph(ctx, t, "stopped")

	do(ctx, t, chromedp.Navigate(s.origin+"/static/order.html"), chromedp.SendKeys(chromedp.CSS("#note"), "Oolong"), chromedp.Click(chromedp.CSS("#send")))
	await(ctx, t, `document.querySelector("a").checkVisibility() && document.body.innerText.includes("Formularz")`)
	photograph(ctx, t, "form")
	release()
	s.awaitStats(t, `"active":0`)
	do(ctx, t, chromedp.Click(chromedp.CSS("a")))
	await(ctx, t, `document.querySelector("#served")`)
	if note := <-s.posted; note != "Oolong" {
		t.Errorf("the button sent %q", note)
	}
}

func TestWithoutScriptsThePageRetriesToo(t *testing.T) {
	t.Parallel()
	ctx := newTimedWindow(t)
	s, release := fullShop(t)
	if _, err := chromedp.Call(ctx, emulation.SetScriptExecutionDisabled, emulation.SetScriptExecutionDisabledParams{Value: true}); err != nil {
		t.Fatal(err)
	}
	do(ctx, t, chromedp.Navigate(s.origin+"/pl/page"))
	photograph(ctx, t, "waiting")
	release()
	await(ctx, t, `document.querySelector("#served")`)
}
