package browser

import (
	"testing"
	"time"

	"github.com/weir/weir/internal/testenv"
)

func TestSplicedGzipLoads(t *testing.T) {
	t.Parallel()
	s := newServer(t, "")
	b := newTab(t)
	b.open("http://" + s.Addr() + "/en/catalogue")
	b.sees("footer", "Served by Weir")
	got := eval[struct{ Encoding, Text string }](b,
		`fetch(location).then(async (r) => ({Encoding: r.headers.get('Content-Encoding'), Text: await r.text()}))`)
	if got.Encoding != "gzip" || got.Text != s.Get("/en/catalogue").Body {
		t.Errorf("Chromium got %d bytes in the encoding %q, which are not the plain page", len(got.Text), got.Encoding)
	}
}

func TestBusyPageRetriesByItself(t *testing.T) {
	t.Parallel()
	s := newServer(t, "")
	b := newTab(t)
	b.expectError("503")
	b.expectError("404") // the busy page names no icon, and the demo has no /favicon.ico
	release := s.holdSearch()
	defer release()
	s.visit(1, time.Second, "/en/search")
	testenv.Eventually(t, "the one slot is taken", func() bool { return s.searches.Load() > 0 })

	url := "http://" + s.Addr() + "/de/search?q=oolong"
	b.open(url)
	b.sees("html[lang=de]", s.Catalog().Table("de").T("weir.busy.title"))
	release()
	b.sees("h1", s.Catalog().Table("de").T("home.title"))
	if got := eval[string](b, "location.href"); got != url {
		t.Errorf("the retry ended at %s", got)
	}
}
