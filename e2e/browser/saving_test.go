package browser

import (
	"net/http"
	"strconv"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/weir/weir/i18n"
)

// revision is the latest in the database, whichever server stored it.
func (d *deployment) revision() int64 {
	if latest := must(d.Catalog().History(d.t.Context(), i18n.EventQuery{Newest: true, Limit: 1})); len(latest) > 0 {
		return latest[0].Revision
	}
	return 0
}

// clickTwice clicks a button, waits for what it does, and clicks the same spot again.
func (b *tab) clickTwice(selector, done string) {
	b.t.Helper()
	b.click(selector, "")
	point := eval[[2]float64](b, "aim.point")
	b.until(done)
	b.clickPoint(point[0], point[1])
}

func (d *deployment) saving(b *tab) {
	b.step("doubled clicks and requests count once", func() {
		before := d.revision()
		b.edit("de", "nav.home")
		file := eval[string](b, "document.activeElement.textContent")
		b.click("button.save", "")
		b.sees(".outcome", "unchanged")
		defer d.inject("PUT /api/messages", doubled)()
		defer d.inject("POST /api/history/"+strconv.FormatInt(before+2, 10)+"/undo", doubled)()
		for _, text := range []string{"Anfang", "Beginn"} {
			b.fill(".box", text)
			b.stateIs("changed")
			b.until(`!document.querySelector('.outcome').textContent`)
			b.clickTwice("button.save", find(".event ins", text))
		}
		b.clickTwice("button.undo", `document.querySelectorAll('.panel .event').length === 3`)
		b.stateIs("saved")
		d.shows("de", "nav.home", "Anfang")
		b.click(".event:has(del):nth-child(2) button.restore", "")
		b.sees(".box", "Beginn")
		b.click("button.revert", "")
		b.sees(".box", file)
		if made := d.revision() - before; made != 5 {
			b.t.Errorf("two saves, an undo, a restore and a revert made %d events", made)
		}
	})
	b.step("typing goes on while saves are slow", func() {
		b.goTo("messages?locale=fr&search=footer.&key=footer.shop")
		b.sees(".panel h2", "footer.shop")
		release := d.hold("PUT /api/messages")
		defer release()
		b.press("Boutique")
		b.press(kb.Enter, chromedp.ModifierCtrl, chromedp.ModifierShift)
		b.press("Feuille")
		b.press(kb.Enter, chromedp.ModifierCtrl)
		b.press(" entiere")
		b.sees(".row .badge", "saving")
		b.sees(".outcome", "Saving")
		release()
		b.stateIs("changed")
		b.boxSays("Feuille entiere")
		b.press(kb.Enter, chromedp.ModifierCtrl)
		b.stateIs("saved")
		d.shows("fr", "footer.learn", "Feuille entiere")
		d.shows("fr", "footer.shop", "Boutique")
	})
	b.step("a failed save shows, and its text outlives a reload", func() {
		mend := d.inject("PUT /api/messages", failed)
		defer mend()
		b.edit("fr", "card.water")
		b.press("Eau")
		b.press(kb.Enter, chromedp.ModifierCtrl)
		b.press(kb.Escape)
		b.sees(".row .badge", "not saved")
		mend()
		b.click(".row", "card.water")
		b.sees(".outcome", "Not saved")
		eval[any](b, "history.back()")
		b.sees(".help", "")
		eval[any](b, "history.forward()")
		b.boxSays("Eau")
		b.do(chromedp.Reload())
		b.keepToasts()
		b.boxSays("Eau")
		b.press(kb.Enter, chromedp.ModifierCtrl)
		b.stateIs("saved")
	})
	b.step("a lost answer is no conflict", func() {
		b.edit("fr", "card.unit")
		mendSaves := d.inject("PUT /api/messages", answerLost)
		defer mendSaves()
		b.press("les")
		b.press(kb.Enter, chromedp.ModifierCtrl)
		b.stateIs("saved")

		mendReads := d.inject("GET /api/messages", failed)
		defer mendReads()
		b.press(" 100")
		b.press(kb.Enter, chromedp.ModifierCtrl)
		b.stateIs("failed")
		mendSaves()
		mendReads()
		b.press(" g")
		b.press(kb.Enter, chromedp.ModifierCtrl)
		b.stateIs("saved")
		d.shows("fr", "card.unit", "les 100 g")
	})
	b.step("insisting on the file's text gives the file's text", func() {
		d.edit("ada", "de", "card.water", "Nass")
		b.edit("de", "card.water")
		d.peer.edit("bob", "de", "card.water", "Quellwasser")
		b.click("button.revert", "")
		b.sees(".conflict-box", "bob changed")
		b.click("button.mine", "")
		b.sees(".outcome", "Restored")
		d.shows("de", "card.water", "Wasser")

		b.sees(".event", "restored the file")
		d.peer.edit("bob", "de", "card.water", "Sprudel")
		b.click("button.undo", "")
		b.click("button.mine", "")
		b.stateIs("saved")
		d.shows("de", "card.water", "Quellwasser")
	})
}

func (d *deployment) outages(b *tab) {
	b.step("a new token's secret outlasts a failing list", func() {
		b.goTo("access")
		b.sees("td", "")
		defer d.inject("GET /api/tokens", failed)()
		b.click("button", "New token")
		b.press("prometheus" + kb.Enter)
		b.seesToast("502")
		b.click("button.copy", "")
		b.sees("button.copy", "Copied")
		b.sees("input.secret", "weir_")
		b.click("dialog button", "Done")
	})
	b.step("a frozen server leaves a gap in the charts", func() {
		b.goTo("dashboard")
		b.sees("[aria-label=Servers] td", d.Addr())
		b.sees("[aria-label=Servers] td", d.peer.Addr())
		stop := d.visit(1, 20*time.Millisecond, "/en/nothing")
		b.until(reading("missing") + " > 0")
		stop()
		release := d.hold("")
		defer release()
		b.sees(".failure", "does not answer")
		b.until("!" + find("td", "up to date"))
		release()
		b.until(`document.querySelector('.chart').querySelectorAll('.accent .line').length === 2`)
	})
}

func (d *deployment) sessions(b *tab) {
	ada, bob := d.token("ada", "editor"), d.token("bob", "editor")
	b.step("unsaved text and authorship stay with their person", func() {
		b.switchTo(ada)
		b.edit("de", "card.minutes")
		b.write("Adas Minuten")
		eval[any](b, js(`fetch('/api/session', {method: 'POST', body: JSON.stringify({token: %s})}).then(() => null)`, bob)) // as another tab would
		b.press(kb.Enter, chromedp.ModifierCtrl)
		b.sees(".signin .notice", "") // the reason depends on whether a request was under way
		b.signInWith(bob)
		b.boxSays("Minuten")
		b.switchTo(ada)
		b.boxSays("Adas Minuten")
		b.press(kb.Enter, chromedp.ModifierCtrl)
		b.sees(".event", "ada")
	})
	for screen, action := range map[string]func(){
		"languages": func() {
			b.click("[data-locale=de] .export", "")
			b.click("dialog button.primary", "Download")
		},
		"place?path=/de/poster": func() { b.click("button", "Open") },
	} {
		b.step("an ended session leads to the sign-in from "+screen, func() {
			b.switchTo(d.token("guest", "editor"))
			b.goTo(screen)
			b.sees(".language, .found .row", "")
			d.Admin(http.MethodDelete, "/api/tokens?name=guest", "")
			action()
			b.sees(".signin", "Your session has ended")
			b.signInWith(ada)
		})
	}
}
