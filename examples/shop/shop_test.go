package shop_test

import (
	"context"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/weir/weir/app"
	"github.com/weir/weir/app/apptest"
	"github.com/weir/weir/examples/shop"
)

func start(t *testing.T, settings app.Config) (*apptest.Site, <-chan shop.Mail) {
	t.Parallel()
	sent := make(chan shop.Mail, 10)
	config := shop.Config{Products: 60, PasswordRounds: 1, Send: func(_ context.Context, mail shop.Mail) error { sent <- mail; return nil }}
	settings.Files, settings.PublicURL = shop.Files, "https://kiln.example"
	return apptest.Start(t, settings, func(site *app.Site) {
		if err := shop.Register(t.Context(), site, config); err != nil {
			t.Fatal(err)
		}
	}), sent
}

func account(name string) url.Values {
	return url.Values{"name": {name}, "email": {name + "@example.com"}, "password": {"a long password"}}
}

func delivery() url.Values {
	return url.Values{"address": {"Ofengasse 1"}, "delivery": {"courier"}, "day": {time.Now().AddDate(0, 0, 7).Format("2.1.2006")}, "extras": {"card"}, "tip": {"2,5"}}
}

func lacks(t *testing.T, res apptest.Response, text string) {
	t.Helper()
	if strings.Contains(res.Body, text) {
		t.Errorf("%s holds %q", res.URL, text)
	}
}

func TestAnOrderFromCartToMail(t *testing.T) {
	site, sent := start(t, app.Config{})
	const kettle = "/de/produkte/kessel-in-rot-nr-1"
	site.Post(kettle, url.Values{"quantity": {"0"}}).Expect(http.StatusUnprocessableEntity, "Geben Sie mindestens 1 ein.")
	site.Post(kettle, url.Values{"quantity": {"3"}}).Follow().Expect(http.StatusOK, "liegt in Ihrem Warenkorb", "37,50")
	site.Post("/de/produkte/teekanne-in-blau-nr-2", url.Values{"quantity": {"1"}})
	site.Post("/de/warenkorb", url.Values{"_method": {"DELETE"}, "product": {"2"}})
	site.Post("/de/warenkorb", url.Values{"_method": {"PATCH"}, "product": {"1"}, "quantity": {"2"}}).Follow().Expect(http.StatusOK, "25,00", "<b>2</b>")

	site.Get("/de/kasse").Follow().Expect(http.StatusOK, "Konto anlegen")
	site.Post("/de/sign-up", account("Ada")).Follow().Expect(http.StatusOK, "Willkommen, Ada.", "Liefertag")
	wrong := delivery()
	wrong.Set("tip", "2,555")
	site.Post("/de/kasse", wrong).Expect(http.StatusUnprocessableEntity, "2 Nachkommastellen", `value="courier" selected`, `value="card" checked`, "Ofengasse 1")
	order := site.Post("/de/kasse", delivery()).Follow().Expect(http.StatusOK, "Vielen Dank, Ada!", "27,50", "<b>0</b>")
	site.Get(kettle).Expect(http.StatusOK, "38 auf Lager")

	if site.WaitForJobs(); len(sent) != 1 {
		t.Fatalf("%d mails were sent", len(sent))
	}
	mail := <-sent
	if mail.To != "ada@example.com" || !strings.HasPrefix(mail.Subject, "Bestellung ") || !strings.Contains(mail.Text, "2 × Kessel in Rot Nr. 1") || !strings.Contains(mail.Text, order.URL) {
		t.Errorf("the mail is %+v", mail)
	}

	other := site.NewVisitor()
	other.Post("/de/sign-in", account("Bob")).Expect(http.StatusUnprocessableEntity, "ist falsch")
	other.Post("/de/sign-up", account("Bob"))
	other.Get(order.URL).Expect(http.StatusForbidden, `lang="de"`)

	// The home page is cached, and so is the 404 page; their header is each visitor's own.
	site.Get("/de/").Expect(http.StatusOK, "Ada")
	site.Get("/de/nichts").Expect(http.StatusNotFound, "Ada")
	lacks(t, other.Get("/de/").Expect(http.StatusOK, "Bob"), "Ada")
	lacks(t, site.Post("/de/sign-out", nil).Follow().Expect(http.StatusOK, "Sie sind abgemeldet."), "Ada")
}

func TestASecondClickOrdersNothingAndStockRunsOut(t *testing.T) {
	site, sent := start(t, app.Config{})
	late := site.NewVisitor()
	for name, visitor := range map[string]*apptest.Visitor{"Ada": site.Visitor, "Bob": late} {
		visitor.Post("/de/sign-up", account(name))
		visitor.Post("/de/produkte/kessel-in-rot-nr-1", url.Values{"quantity": {"30"}}).Expect(http.StatusSeeOther)
	}
	var clicks sync.WaitGroup
	for range 3 {
		clicks.Go(func() { site.Post("/de/kasse", delivery()).Expect(http.StatusSeeOther) })
	}
	clicks.Wait()
	late.Post("/de/kasse", delivery()).Expect(http.StatusUnprocessableEntity, "nur noch 10")
	if site.WaitForJobs(); len(sent) != 1 {
		t.Errorf("%d mails were sent", len(sent))
	}
}

func TestSearchAndAddresses(t *testing.T) {
	site, _ := start(t, app.Config{})
	site.Get("/en/products?page=2&utm_source=x").Expect(http.StatusOK, "Page 2 of 3",
		`rel="canonical" href="https://kiln.example/en/products?page=2"`, `rel="prev" href="/en/products"`, `rel="next" href="/en/products?page=3"`)
	site.Get("/en/products?page=4").Expect(http.StatusNotFound)
	site.Get("/en/products?q=%25").Expect(http.StatusOK, "Nothing matches")
	lacks(t, site.Get("/de/produkte?q=GRÜN+Becher", "HX-Request", "true", "HX-Target", "results").Expect(http.StatusOK, "2 Produkte"), "<html")

	site.Get("/en/catalogue/red-kettle-no-1").Follow().Expect(http.StatusOK, `hreflang="de" href="https://kiln.example/de/produkte/kessel-in-rot-nr-1"`, `hreflang="ar"`)
	lacks(t, site.Get("/en/products/green-vase-no-10").Expect(http.StatusOK), `hreflang="ar"`)
	site.Get("/sitemap.xml").Expect(http.StatusOK, "/de/produkte/kessel-in-rot-nr-1<", "/de/ratgeber/pflege<")
	site.Get("/de/ratgeber/pflege").Expect(http.StatusOK, `href="/de/produkte?kind=mug"`, `href="/de/ratgeber/feed.xml"`)
}

func TestThePseudoLocaleHasTheProductsOfTheDefault(t *testing.T) {
	site, _ := start(t, app.Config{Dev: true})
	site.Get("/de/produkte/kessel-in-rot-nr-1").Expect(http.StatusOK, `href="/en-XA/products/red-kettle-no-1?lang"`)
	site.Get("/en-XA/products/red-kettle-no-1").Expect(http.StatusOK, "Red kettle")
}
