package browser

import (
	"context"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"github.com/weir/weir/app"
	"github.com/weir/weir/examples/shop"
	"github.com/weir/weir/internal/testenv"
	"github.com/weir/weir/internal/testenv/sitetest"
)

// The shop's policy lets only scripts with the nonce run, and a blocked one would fail the test on the console.
func TestShopFromSearchToOrder(t *testing.T) {
	t.Parallel()
	testenv.Program(t, "chromium")
	sent := make(chan shop.Mail, 1)
	site := sitetest.Start(t, app.Config{Files: shop.Files}, func(site *app.Site) {
		send := func(_ context.Context, mail shop.Mail) error { sent <- mail; return nil }
		if err := shop.Register(t.Context(), site, shop.Config{Products: 100, PasswordRounds: 1, Send: send}); err != nil {
			t.Fatal(err)
		}
	})
	b := newTab(t)
	b.expectError("422")
	b.do(chromedp.EmulateViewport(320, 900))
	arrives := func(selector, text string) {
		t.Helper()
		b.sees(selector, text)
		b.until(`document.readyState === 'complete'`)
		if width := eval[int](b, "document.documentElement.scrollWidth"); width > 320 {
			t.Errorf("the page with %q is %d px wide", text, width)
		}
	}
	// A click that leaves the page cannot be checked afterwards, as tab.click would.
	follow := func(selector, text string) {
		t.Helper()
		b.until(aimAt + "(" + find(selector, text) + ")")
		point := eval[[2]float64](b, "aim.point")
		b.do(chromedp.MouseClickXY(point[0], point[1]))
	}

	b.open("http://" + site.Addr() + "/de/")
	arrives("h1", "Steinzeug")
	follow(".hero .button", "")
	arrives("#results", "100 Produkte")
	follow("[rel=next]", "")
	arrives(".pages", "Seite 2 von 5")
	eval[any](b, "window.samePage = true")
	b.fill("[name=q]", "becher grün")
	arrives("#results", "3 Produkte")
	b.until("window.samePage")

	follow(".cards a", "Nr. 38")
	arrives("h1", "Becher in Grün Nr. 38")
	follow(".languages a", "English")
	arrives("h1", "Green mug no. 38")
	b.fill("[name=quantity]", "2")
	follow(".buy button", "")
	arrives(".flash", "is in your cart")
	b.fill("[name=quantity]", "3")
	follow("button", "Update")
	arrives(".cart b", "3")

	follow(".button", "Checkout")
	arrives("h1", "Sign in")
	follow("main a", "Create an account")
	arrives("h1", "Create an account")
	b.fill("[name=name]", "Ada")
	b.fill("[name=email]", "ada@example.com")
	b.fill("[name=password]", "a long password")
	follow("main button", "")
	arrives("h1", "Checkout")

	b.fill("[name=address]", "1 Kiln Lane")
	b.click("[value=wrap]", "")
	b.fill("[name=tip]", "2.50")
	follow("main button", "")
	arrives(".error", "This field is required.")
	b.sees("[value=wrap]:checked", "")
	eval[any](b, js(`document.querySelector('[name=day]').value = %s`, time.Now().AddDate(0, 0, 7).Format(time.DateOnly)))
	follow("main button", "")
	arrives("h1", "Thank you, Ada!")
	testenv.Eventually(t, "the mail is sent", func() bool { return len(sent) > 0 })
	if mail := <-sent; !strings.Contains(mail.Text, "3 × Green mug no. 38") {
		t.Errorf("the mail is %+v", mail)
	}
}
