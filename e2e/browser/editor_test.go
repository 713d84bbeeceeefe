package browser

import (
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/weir/weir/internal/testenv"
)

func TestFixAPolishPluralOnTwoServers(t *testing.T) {
	t.Parallel()
	a, second := newPair(t)
	const fixed = "ostatnie puszki"
	if page := second.Get("/pl/catalogue").Body; !strings.Contains(page, "Zostały") {
		t.Fatalf("the page has no plural in the form few: %.300s", page)
	}
	b := newTab(t)
	b.expectError("401")
	b.open("http://" + a.AdminAddr())
	b.fill("input[type=password]", "a guess")
	b.click("button", "Sign in")
	b.sees("[role=alert]", "not valid")
	b.fill("input[type=password]", a.token("polish-team", "editor", "pl"))
	b.click("button", "Sign in")

	b.sees(".columns", "Polski") // the one language that this token may edit
	b.fill("input[type=search]", "card.stock")
	b.until(`document.querySelectorAll('.row').length === 1`)
	b.click(".row", "card.stock")
	b.fill(".box[data-form=few]", "Zostały # "+fixed)
	b.sees(".previews", "Zostały 2 "+fixed)
	b.click("button.save", "")
	b.sees(".outcome", "Live on 2 of 2 servers")
	b.sees(".event ins", "ostatnie")

	b.open("http://" + second.Addr() + "/pl/catalogue")
	b.sees("body", fixed)
	b.open("http://" + second.AdminAddr() + "/#/history") // the cookie works here too
	b.sees(".event", "polish-team")
}

func TestTranslateAMissingPlural(t *testing.T) {
	t.Parallel()
	s := newServer(t, "")
	b := s.signIn(ownerToken)
	b.goTo("messages?locale=fr&key=card.stock")
	b.fill(".box[data-form=one]", "Reste ")
	b.click("button.chip", "#")
	b.fill(".box[data-form=other]", "Restent #")
	b.sees(".previews", "Restent 2")
	b.click("button.link", "Edit as ICU")
	const want = "{count, plural, one {Reste #} other {Restent #}}"
	b.sees(".box", want)
	b.click("button.save", "")
	b.sees(".row[aria-current] .badge", "edited")
	s.shows("fr", "card.stock", want)
}

func TestALinkOpensAMessageBeyondTheFirstPage(t *testing.T) {
	t.Parallel()
	b := newServer(t, "").signIn(ownerToken)
	b.goTo("messages?locale=de&key=faq.gift.a")
	b.sees(".panel h2", "faq.gift.a")
	if eval[bool](b, "Boolean("+find(".row .key", "faq.gift.a")+")") {
		t.Error("the message is on the first page, so this test proves nothing")
	}
}

func TestBrokenMessageIsRefused(t *testing.T) {
	t.Parallel()
	s := newServer(t, "")
	b := s.signIn(ownerToken)
	b.expectError("422")
	b.goTo("messages?locale=de&key=nav.home")
	b.fill(".box", "Start {name")
	b.sees(".problems .error", "At character")
	b.click("button.save", "")
	b.sees(".outcome", "Not saved")

	b.goTo("messages?locale=pl&key=card.stock")
	b.fill(".box[data-form=few]", " ")
	b.sees(".problems .error", "few")
	b.sees(".box[data-form=few][aria-invalid=true]", "")
	if revision := s.Catalog().Stats().Revision; revision != 0 {
		t.Errorf("something was saved: the revision is %d", revision)
	}

	b.goTo("messages?locale=de&key=nav.home")
	b.sees(".box", "Start {name") // unsaved text is kept
}

func TestConflictAndUndo(t *testing.T) {
	t.Parallel()
	s := newServer(t, "")
	b := s.signIn(ownerToken)
	b.expectError("412")
	b.goTo("messages?locale=de&key=nav.home")
	b.fill(".box", "Meine Startseite")
	s.edit("german-team", "de", "nav.home", "Seine Startseite")
	b.click("button.save", "")
	b.sees(".conflict-box", "german-team changed this message")
	s.shows("de", "nav.home", "Seine Startseite")
	b.click("button.mine", "")
	b.sees(".outcome", "Saved")
	s.shows("de", "nav.home", "Meine Startseite")

	b.sees(".event del", "Seine")
	b.click("button.undo", "")
	b.sees(".outcome", "Undone")
	b.sees(".box", "Seine Startseite")
	s.shows("de", "nav.home", "Seine Startseite")

	b.fill(".box", "Doch meine")
	s.edit("german-team", "de", "nav.home", "Anfang")
	b.click("button.save", "")
	b.click("button.theirs", "")
	b.sees(".box", "Anfang")
	b.click("button.revert", "")
	b.sees(".outcome", "Restored")
	b.goTo("history")
	b.click("button.undo", "")
	b.seesToast("Undone")
	s.shows("de", "nav.home", "Anfang")
}

func TestKeyboardAlone(t *testing.T) {
	t.Parallel()
	s := newServer(t, "")
	b := newTab(t)
	b.open("http://" + s.AdminAddr() + "/#/messages?locale=fr&status=missing")
	b.focusIsOn("input", "")
	b.write(ownerToken)
	b.press(kb.Enter)
	b.sees(".row", "site.skip")

	b.press("/")
	b.focusIsOn("input[type=search]", "")
	b.write("footer.")
	b.until(`document.querySelector('.row .key').textContent === 'footer.shop'`)
	b.press(kb.ArrowDown + kb.ArrowDown)
	b.focusIsOn(".row", "footer.learn")
	b.press(kb.Enter)
	b.focusIsOn(".box", "")
	b.press("Apprendre")
	b.press(kb.Enter, chromedp.ModifierCtrl, chromedp.ModifierShift)
	b.sees(".panel h2", "footer.help")
	b.press("Aide")
	b.press(kb.Enter, chromedp.ModifierCtrl)
	b.sees(".outcome", "Saved")
	s.shows("fr", "footer.learn", "Apprendre")
	s.shows("fr", "footer.help", "Aide")
	b.press(kb.Escape)
	b.focusIsOn(".row", "footer.help")

	b.tabBackTo("Access")
	b.press(kb.Enter)
	b.sees("td", "No named tokens")
	b.press(kb.Tab + kb.Enter)
	b.focusIsOn("input[name=name]", "")
	b.press("agency" + kb.Enter)
	b.focusIsOn("input.secret", "/#token=")
	b.press(kb.Escape)
	b.sees("td", "agency")
}

func (b *tab) tabBackTo(text string) {
	b.t.Helper()
	for range 20 {
		if b.press(kb.Tab, chromedp.ModifierShift); eval[string](b, "document.activeElement.textContent") == text {
			return
		}
	}
	b.t.Fatalf("Shift+Tab does not reach %q", text)
}

func TestExportAFile(t *testing.T) {
	t.Parallel()
	s := newServer(t, "")
	s.edit("german-team", "de", "nav.pricing", "Was es kostet")
	b, dir := s.signIn(ownerToken), t.TempDir()
	must(chromedp.CallBrowser(b.ctx, browser.SetDownloadBehavior, browser.SetDownloadBehaviorParams{
		Behavior: browser.SetDownloadBehaviorBehaviorAllow, DownloadPath: dir, BrowserContextID: chromedp.FromContext(b.ctx).BrowserContextID,
	}))
	b.goTo("languages")
	b.click("[data-locale=de] .export", "")
	b.click("dialog button.primary", "Download")
	testenv.Eventually(t, "the file is saved", func() bool {
		saved, _ := os.ReadFile(filepath.Join(dir, "de.json"))
		return strings.Contains(string(saved), "Was es kostet")
	})
}

func (b *tab) upload(path string) {
	b.t.Helper()
	b.do(chromedp.SetUploadFiles(chromedp.CSS("input[type=file]"), []string{path}))
}

func TestMarkupShowsAsText(t *testing.T) {
	t.Parallel()
	const markup = `"><img src=x onerror=alert(1)>`
	s := newServer(t, "")
	s.edit(markup, "de", markup, markup)
	s.edit(markup, "en", "markup", markup)
	s.Catalog().Table("de").T("missed" + markup)
	s.killJob(markup)
	b := s.signIn(s.token(markup, "admin"))
	b.sees(".user", markup)
	for _, screen := range []struct {
		path   string
		places []string
	}{
		{"messages?locale=de&status=edited&key=" + url.QueryEscape(markup), []string{".row .key", ".row .text", ".box", ".byline", ".event .text"}},
		{"place?path=/en/markup", []string{".found .text"}},
		{"history", []string{".byline strong", ".key", ".text"}},
		{"dashboard", []string{"td .key", ".event .bad"}},
		{"access", []string{"td"}},
	} {
		b.goTo(screen.path)
		for _, selector := range screen.places {
			b.sees("main "+selector, markup)
		}
		if eval[bool](b, `document.querySelector('main img') !== null`) {
			t.Errorf("%s made an element of the text", screen.path)
		}
	}
}

func TestRevokingSignsOut(t *testing.T) {
	t.Parallel()
	s := newServer(t, "")
	owner, scraper := s.signIn(ownerToken), s.signIn(s.token("wallboard", "metrics"))
	scraper.expectError("401")
	scraper.sees("td", "up to date")
	if strings.Contains(eval[string](scraper, "location.href"), "token") {
		t.Error("the token stays in the address")
	}
	owner.goTo("access")
	owner.click("td button", "Revoke")
	owner.click("dialog button.danger", "")
	scraper.sees("h1", "Sign in")
	owner.click("button[aria-label='Sign out']", "")
	owner.sees("h1", "Sign in")
}
