package browser

import (
	"context"
	"errors"
	"log/slog"
	"net"
	"testing"
	"time"

	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"
	"github.com/gofiber/fiber/v2"

	"github.com/weir/weir/internal/testenv"
	"github.com/weir/weir/render"
)

type seenRequest struct {
	url      string
	priority render.Priority
	at       time.Time
}

// refuseTwice refuses the first two requests for /shop, under the strictest policies, and reports each.
func refuseTwice(t *testing.T) (origin string, seen <-chan seenRequest) {
	requests := make(chan seenRequest, 10)
	limiter, err := render.NewLimiter(render.LimiterConfig{
		Pressure: render.PressureFunc(func() bool { return true }), Logger: slog.New(slog.DiscardHandler),
	})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(limiter.Close)
	busy := render.NewBusyPage([]byte(`<!doctype html><body><a href="" id="again">Try again</a></body>`))

	app := fiber.New(fiber.Config{DisableStartupMessage: true, Immutable: true})
	app.Get("/", func(c *fiber.Ctx) error {
		return c.Type("html").SendString(`<a id="shop" href="/shop?q=tea#top">Shop</a>`)
	})
	app.Get("/shop", func(c *fiber.Ctx) error {
		c.Set(fiber.HeaderContentSecurityPolicy, "default-src 'none'")
		c.Set(fiber.HeaderReferrerPolicy, "no-referrer")
		refusal, _ := errors.AsType[*render.Refusal](limiter.Serve(render.Ticket{Request: c}, nil))
		requests <- seenRequest{c.OriginalURL(), refusal.Priority, time.Now()}
		if len(requests) <= 2 {
			return busy.Send(c, refusal)
		}
		return c.Type("html").SendString(`<h1 id="served">Shop</h1>`)
	})
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	go func() { _ = app.Listener(listener) }()
	t.Cleanup(func() { _ = app.ShutdownWithTimeout(time.Second) })
	return "http://" + listener.Addr().String(), requests
}

// newTimedWindow is for pages that are refused on purpose, and so fill the console with errors.
func newTimedWindow(t *testing.T) context.Context {
	ctx, cancel := context.WithTimeout(newWindow(t), patience)
	t.Cleanup(cancel)
	return ctx
}

// runFirst runs a script at the start of every page.
func runFirst(ctx context.Context, t *testing.T, source string) {
	if _, err := chromedp.Call(ctx, page.AddScriptToEvaluateOnNewDocument, page.AddScriptToEvaluateOnNewDocumentParams{Source: source}); err != nil {
		t.Fatal(err)
	}
}

// wantServed checks that the page arrives at its own address, and returns the three requests.
func wantServed(ctx context.Context, t *testing.T, origin string, seen <-chan seenRequest, priority render.Priority) (all [3]seenRequest) {
	t.Helper()
	testenv.Eventually(t, "the page is served", func() bool {
		address, _ := chromedp.Run(ctx, chromedp.Evaluate[string](`document.getElementById("served") ? location.href : ""`))
		return address == origin+"/shop?q=tea#top"
	})
	for i := range all {
		if all[i] = <-seen; all[i].url != "/shop?q=tea" || all[i].priority != priority {
			t.Errorf("request %d was for %s at priority %d", i, all[i].url, all[i].priority)
		}
	}
	return all
}

func TestFirstVisitRetriesWithBackoffAndStaysAFirstVisit(t *testing.T) {
	t.Parallel()
	origin, seen := refuseTwice(t)
	ctx := newTimedWindow(t)
	if err := chromedp.Do(ctx, chromedp.Navigate(origin+"/shop?q=tea#top")); err != nil {
		t.Fatal(err)
	}
	all := wantServed(ctx, t, origin, seen, render.Normal)
	if first, second := all[1].at.Sub(all[0].at), all[2].at.Sub(all[1].at); first < 2*time.Second || second < 4*time.Second {
		t.Errorf("it retried after %v and %v", first, second)
	}
}

func TestNavigationKeepsItsClassWhenRetriedByHand(t *testing.T) {
	t.Parallel()
	origin, seen := refuseTwice(t)
	ctx := newTimedWindow(t)
	// The first busy page gets no timer, so that only the click can retry it.
	runFirst(ctx, t, `if (!document.referrer.includes("weir-retry")) setTimeout = () => {}`)
	if err := chromedp.Do(ctx, chromedp.Navigate(origin+"/"), chromedp.Click(chromedp.CSS("#shop")), chromedp.Click(chromedp.CSS("#again"))); err != nil {
		t.Fatal(err)
	}
	wantServed(ctx, t, origin, seen, render.High)
}
