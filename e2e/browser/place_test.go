package browser

import (
	"strings"
	"testing"

	"github.com/weir/weir/internal/testenv"
)

// clickPreview clicks a point of the page in the frame. Input overtakes posted messages and painting,
// so it lets both finish first.
func (b *tab) clickPreview(x, y float64) {
	b.t.Helper()
	eval[any](b, `new Promise((done) => {
		addEventListener('message', ({data}) => data === 'flush' && requestAnimationFrame(() => requestAnimationFrame(done)));
		postMessage('flush');
	})`)
	frame := eval[struct{ X, Y float64 }](b, `document.querySelector('iframe').getBoundingClientRect().toJSON()`)
	b.clickPoint(frame.X+x, frame.Y+y)
}

func TestEditArabicInPlace(t *testing.T) {
	t.Parallel()
	s := newServer(t, "")
	b := s.signIn(s.token("arabic-team", "editor", "ar"))
	b.goTo("place?path=/ar/poster")
	b.sees(".found .row", "home.more")
	b.clickPreview(30, 20)
	b.sees(".panel h2", "home.more")
	b.focusIsOn(".box[lang=ar]:dir(rtl)", "<link>")
	b.write("المزيد في <link>الكتالوج</link> اليوم")
	b.click("button.save", "")
	b.sees(".outcome", "Saved")
	b.click("button.close", "")
	b.sees(".found .text", "المزيد في الكتالوج اليوم") // read from the page in the frame

	b.clickPreview(50, 150)
	b.sees(".panel h2", "nav.label")
	b.click("button.close", "")
	b.click(".found .row", "title")
	b.sees(".panel h2", "nav.notes")

	b.click("button.close", "")
	b.click("label", "Follow links")
	b.clickPreview(50, 150)
	b.sees("input.address", "/ar/الأسعار")
	b.sees(".found .row", "site.banner")

	public := s.Get("/ar/poster").Body
	if !strings.Contains(public, "</a> اليوم") || strings.ContainsAny(public, "\U000E0001\u2064") || strings.Contains(public, "<script") {
		t.Errorf("the public page lacks the edit, or has a mark or a script:\n%s", public)
	}
}

func TestTheSitesScriptsHaveNoRights(t *testing.T) {
	t.Parallel()
	s := newServer(t, "")
	b := s.signIn(ownerToken)
	b.expectError("CORS policy")
	b.expectError("Failed to load resource")
	eval[any](b, `addEventListener('message', ({data}) => window.managed ??= data.managed)`)
	b.goTo("place?path=/en/scripted")
	b.until("window.managed")
	if managed := eval[[]string](b, "managed"); len(managed) > 0 {
		t.Errorf("the script managed to: %v", managed)
	}
	if revision := s.Catalog().Stats().Revision; revision != 0 {
		t.Errorf("the script changed something: the revision is %d", revision)
	}
}

func (d *deployment) inPlace(b *tab) {
	picks := func(x, y float64, key string) {
		b.t.Helper()
		b.sees("iframe:not(.loading)", "")
		// A frame that has spoken may not have been painted yet, and then gets no click.
		testenv.Eventually(b.t, "a click opens "+key, func() bool {
			b.clickPreview(x, y)
			return eval[bool](b, "Boolean("+find(".panel h2", key)+")")
		})
	}
	b.step("a click picks the text under a stretched link", func() {
		b.goTo("place?locale=de&path=/covered")
		b.sees("input.address", "/de/covered")
		picks(15, 20, "card.water")
		picks(300, 20, "card.link")
	})
	b.step("a closed section opens, and stays open after a save", func() {
		b.click("button.close", "")
		b.click(".found .row", "faq.cold.a")
		b.focusIsOn(".box", "")
		b.press("!")
		b.click("button.save", "")
		b.stateIs("saved")
		b.click("button.close", "")
		picks(15, 140, "faq.cold.a")
	})
	b.step("the 404 page can be edited", func() {
		b.goTo("place?locale=de&path=/nothing")
		b.click(".found .row", "404.title")
		b.sees(".panel .box[lang=de]", "")
	})
}
