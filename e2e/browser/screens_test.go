package browser

import (
	"flag"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/weir/weir/app"
	"github.com/weir/weir/internal/testenv"
)

var screenshots = flag.String("screenshots", "", "save every screen, at three widths and in both themes, in this `folder`")

type look struct {
	name, scheme  string
	width, height int64
}

var looks = []look{
	{"1280-light", "light", 1280, 850}, {"320-dark", "dark", 320, 680},
	{"1280-dark", "dark", 1280, 850}, {"320-light", "light", 320, 680},
	{"390-light", "light", 390, 800}, {"390-dark", "dark", 390, 800},
}

// TestEveryScreen has axe-core check each screen, and checks that none is wider than its window.
func TestEveryScreen(t *testing.T) {
	t.Parallel()
	axe, err := os.ReadFile(filepath.Join("..", "node_modules", "axe-core", "axe.min.js"))
	if err != nil {
		testenv.Program(t, "axe-core (run npm ci in e2e)") // skips, or fails in CI
	}
	model := testenv.Model(t, func(_ http.ResponseWriter, source string) string { return source })
	s, _ := newPair(t, func(c *app.Config) {
		c.MachineURL, c.MachineModel, c.MachineKey = model.URL, testenv.ModelName, testenv.ModelKey
	})
	s.token("polish-team", "editor", "pl")
	s.token("prometheus", "metrics")
	s.edit("german-team", "de", "home.browse", "Alle Tees ansehen")
	s.edit("arabic-team", "ar", "nav.home", "الصفحة الرئيسية")
	s.edit("copywriter", "en", "card.link", "What it tastes like")
	s.edit("polish-team", "pl", "card.stock", "{count, plural, =0 {Wyprzedana} one {Została # puszka} few {Zostały tylko # puszki} many {Zostało # puszek} other {Zostało # puszki}}")
	s.edit("arabic-team", "ar", "home.more", "ثلاثة نعود إليها كل يوم. تجد الباقي في <link>الكتالوج</link>.")
	s.Admin(http.MethodPost, "/api/locales", `{"locale": "es"}`).Expect(http.StatusCreated)
	for key, text := range map[string]string{"home.more": "تجد المزيد في <link>قائمتنا</link>.", "card.origin": "من حدائقنا", "card.water": "حرارة الماء"} {
		s.Admin(http.MethodPut, "/api/drafts", fmt.Sprintf(`{"locale": "ar", "key": %q, "message": %q, "machine": %t}`, key, text, key == "card.water")).Expect(http.StatusOK)
	}
	s.killJob("smtp: 452 mailbox full")

	b := newTab(t)
	b.expectError("412")
	b.open("http://" + s.AdminAddr())
	eval[any](b, string(axe)+";null")
	b.sees("h1", "Sign in")
	b.inspect("sign-in")
	b.fill("input", ownerToken)
	b.press(kb.Enter)
	b.sees(".row", "")

	b.goTo("messages?locale=fr")
	b.sees(".row", "Not translated")
	b.inspect("messages")
	b.goTo("messages?locale=pl&search=card.&key=card.stock")
	b.sees(".previews li", "")
	b.sees(".event", "")
	b.inspect("editor")
	b.goTo("messages?locale=ar&search=card.&key=card.stock")
	b.fill(".box[data-form=two]", "بقيت علبتان {name}")
	b.sees(".problems .error", "")
	b.inspect("editor-arabic")
	b.edit("ar", "home.more")
	b.click("button.suggest", "")
	b.sees(".suggestion .text", "")
	b.sees(".shown-on a", "")
	b.inspectAt("draft-arabic", ".panel")
	b.edit("fr", "card.origin")
	b.write("Originaire d'{origin}")
	b.click("button.save", "")
	b.sees("button.mend", "")
	b.inspect("slip")
	b.goTo("review?locale=ar")
	b.click(".proposal input", "")
	b.inspect("review-arabic")
	b.goTo("messages?locale=de&key=home.title")
	b.fill(".box", "Tee, für den man sich Zeit nimmt")
	s.edit("german-team", "de", "home.title", "Tee, für den man gern innehält")
	b.click("button.save", "")
	b.sees(".conflict-box", "")
	b.inspect("conflict")

	b.goTo("place?path=/ar/")
	b.sees(".found .row", "")
	b.inspect("place")
	b.click(".found .row", "home.lead")
	b.sees(".panel", "")
	b.press("!")
	b.wear(looks[1])
	b.click("button.save", "")
	b.sees(".outcome", "Live on")
	if !eval[bool](b, `((e, box) => e.contains(document.elementFromPoint(box.x + 20, box.y + 10)))(...[document.querySelector('.outcome')].flatMap((e) => [e, e.getBoundingClientRect()]))`) {
		t.Error("on a phone, the result of a save is out of view")
	}
	b.inspect("place-editing")

	b.goTo("languages")
	b.sees(".language", "")
	b.inspect("languages")
	b.click("button.add", "")
	b.press("pt-BR")
	b.sees("dialog", "Portuguese")
	b.inspect("add-language")
	b.press(kb.Escape)
	b.click("[data-locale=de] .import", "")
	b.upload(tempFile(t, "de.json", `{"nav.home": "Willkommen", "home.browse": "Unsere Tees ansehen"}`))
	b.sees(".report .warning", "")
	b.inspect("import")
	b.goTo("history")
	b.sees(".event", "")
	b.inspect("history")
	b.goTo("access")
	b.sees("td", "polish-team")
	b.inspect("access")
	b.click("button", "New token")
	b.inspect("new-token")
	b.press("agency" + kb.Enter)
	b.sees("input.secret", "")
	b.inspect("secret")
	b.press(kb.Escape)

	b.goTo("dashboard")
	s.makeTraffic()
	b.sees(".event", "")
	b.until(reading("pages") + " > 0")
	b.inspect("dashboard")
	b.inspectAt("dashboard-lanes", ".pairs")
	b.click("summary", "Arguments")
	b.inspectAt("dashboard-jobs", ".card:has(.events)")
}

// makeTraffic gives the dashboard something to show; for pictures, a quiet spell and then a flood.
func (s *server) makeTraffic() {
	pages := []string{"/en/", "/pl/catalogue", "/de/", "/fr/catalogue", "/en/pricing", "/en/catalogue", "/en/search"}
	s.visit(4, 20*time.Millisecond, pages...)
	if *screenshots != "" {
		time.Sleep(10 * time.Second)
		for range 3 {
			s.visit(16, 8*time.Millisecond, append(pages, "/de/search", "/pl/search")...)
			time.Sleep(5 * time.Second)
		}
	}
}

// audit leaves out the preview, which is the site's page and not ours.
const audit = `axe.run({exclude: [['iframe']]}, {resultTypes: ['violations'], preload: false}).then(({violations}) => violations
	.filter(({impact}) => impact === 'serious' || impact === 'critical')
	.map(({id, nodes}) => id + ': ' + nodes[0].html + ' ' + nodes[0].failureSummary))`

// inspect checks the screen in two looks, which between them have the least and the greatest width, and both themes.
func (b *tab) inspect(screen string) {
	b.t.Helper()
	b.inspectAt(screen, "main")
}

// inspectAt scrolls to an element first.
func (b *tab) inspectAt(screen, selector string) {
	b.t.Helper()
	chosen := looks[:2]
	if *screenshots != "" {
		chosen = looks
	}
	for _, l := range chosen {
		b.wear(l)
		eval[any](b, js(`document.querySelector(%s).scrollIntoView()`, selector))
		if *screenshots != "" {
			if err := os.WriteFile(filepath.Join(*screenshots, screen+"-"+l.name+".png"), run(b, chromedp.CaptureScreenshot()), 0o644); err != nil {
				b.t.Fatal(err)
			}
		}
		for _, violation := range eval[[]string](b, audit) {
			b.t.Errorf("%s, %s: %s", screen, l.name, violation)
		}
		if eval[bool](b, `[...document.querySelectorAll('html, main, .sidebar, .side, dialog, .table')].some((e) => e.scrollWidth > e.clientWidth)`) {
			b.t.Errorf("%s, %s: it scrolls sideways", screen, l.name)
		}
	}
	b.wear(looks[0])
}

func (b *tab) wear(l look) {
	b.t.Helper()
	scheme := []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: l.scheme}}
	b.do(chromedp.EmulateViewport(l.width, l.height), command(emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Features: scheme}))
}
