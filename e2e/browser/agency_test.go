package browser

import (
	"net/http"
	"strings"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/weir/weir/internal/testenv"
)

// offers reports in how many ways a server tells visitors of a language, and fails if it shows the text in another.
func (s *server) offers(locale, text string) (ways int) {
	s.t.Helper()
	home, english := s.Get("/"+locale+"/"), s.Get("/en/").Body
	for _, offered := range []bool{
		home.Status == http.StatusOK || strings.Contains(home.Body, text),
		strings.Contains(english, `hreflang="`+locale+`"`),
		strings.Contains(s.Get("/sitemap.xml").Body, "/"+locale+"/"),
		strings.Contains(s.Get("/", "Accept-Language", locale, "Cookie", "weir_lang="+locale).Header.Get("Location"), "/"+locale+"/"),
	} {
		if offered {
			ways++
		}
	}
	if strings.Contains(english, text) {
		s.t.Errorf("the English page shows %q", text)
	}
	return ways
}

// newLanguage takes a language from nothing to visitors, by way of the machine, a translator and a reviewer.
func (d *deployment) newLanguage(b *tab, locale string) {
	const corrected = "Un té sin prisa"
	card := "[data-locale=" + locale + "] "
	hidden := func() {
		b.t.Helper()
		if ways := d.offers(locale, corrected) + d.peer.offers(locale, corrected); ways > 0 {
			b.t.Errorf("visitors learn of the language in %d ways", ways)
		}
	}
	save := func(text string) {
		b.t.Helper()
		b.edit(locale, "home.title")
		b.write(text)
		b.press(kb.Enter, chromedp.ModifierCtrl)
		b.sees(".outcome", "as a draft")
	}
	b.step("a new language goes through review", func() {
		b.goTo("languages")
		b.click("button.add", "")
		b.press(locale + kb.Enter)
		b.sees(card, "unpublished")
		b.click(card+"button.machine", "")
		b.click("dialog button.primary", "Start")
		b.sees(card+".notice.info", "The machine drafted")
		hidden()

		translator, reviewer := d.token("agency-"+locale, "translator", locale), d.token("reviewer-"+locale, "editor", locale)
		b.switchTo(translator)
		b.edit(locale, "home.title")
		b.sees(".panel .badge", "machine")
		b.sees(".shown-on a", "/"+locale+"/")
		b.click("button.suggest", "")
		b.sees(".suggestion .text", "Té")
		save("Un té con prisa")

		b.switchTo(reviewer)
		b.goTo("review?locale=" + locale)
		b.click("[data-key='home.title'] button.return", "")
		b.fill("dialog textarea", "Not in a hurry")
		b.click("dialog button.primary", "")
		b.sees("a", "1 draft returned")

		b.switchTo(translator)
		b.edit(locale, "home.title")
		b.sees(".panel .notice", "Not in a hurry")
		save(corrected)

		b.switchTo(reviewer)
		b.goTo("review?locale=" + locale)
		b.sees("[data-key='home.title']", "agency-"+locale)
		b.click("a", "Preview the site")
		b.sees(".found .row", corrected)
		hidden()
		b.goTo("review?locale=" + locale)
		b.click(".selection label", "Select all")
		b.click("button.approve-selected", "")
		b.sees(".empty", "No draft waits")
		d.shows(locale, "home.title", corrected)
		hidden()

		b.switchTo(ownerToken)
		b.goTo("languages")
		b.click(card+"button.publish", "")
		b.click("dialog button.primary", "Publish")
		b.sees(card+"button.publish", "Unpublish")
		for _, s := range []*server{d.server, d.peer} {
			testenv.Eventually(b.t, "visitors get the language", func() bool {
				return s.offers(locale, corrected) == 4 && strings.Contains(s.Get("/"+locale+"/").Body, corrected)
			})
		}
	})
}
