package browser

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/weir/weir/i18n"
	"github.com/weir/weir/internal/testenv"
)

// reading is the script for the number that a chart's legend shows.
func reading(field string) string {
	return js(`parseFloat(document.querySelector(%s).textContent)`, "[data-field="+field+"] dd")
}

func TestDashboardMovesUnderAFlood(t *testing.T) {
	t.Parallel()
	s := newServer(t, "")
	b := s.signIn(ownerToken)
	b.goTo("dashboard")
	b.until(reading("pages") + " === 0")

	release := s.holdSearch()
	defer release()
	stop := s.visit(24, 20*time.Millisecond, "/fr/search", "/fr/search", "/fr/")
	for _, field := range []string{"pages", "refused", "p99", "waiting"} {
		b.until(reading(field) + " > 0")
	}
	b.sees("[aria-label=Routes] td", "/search")
	b.until(`parseFloat(document.querySelector("[aria-label='Who gets in'] .bad")?.textContent) > 0`)
	b.sees(".hint", "262,144 hashes")
	b.sees("[aria-label='Most-missed keys'] td", "fr")
	b.until(`document.querySelector('.chart .warn .line').getBBox().height > 0`)
	release()
	stop()
	b.until(reading("refused") + " === 0")
}

func TestRetryAndDropDeadLetters(t *testing.T) {
	t.Parallel()
	s := newServer(t, "")
	s.killJob("mailbox full")
	s.killJob("no such address")
	testenv.Eventually(t, "both jobs are dead", func() bool { return len(must(s.Jobs().DeadLetters(t.Context(), 0, 0))) == 2 })
	b := s.signIn(ownerToken)
	b.goTo("dashboard")
	b.sees(".event", "mailbox full")
	s.mailWorks.Store(true)
	b.click("button.retry", "")
	testenv.Eventually(t, "the job has run", func() bool { return s.sent.Load() == 1 })

	b.until(`document.querySelectorAll('.event').length === 1`)
	b.click("button.drop", "")
	b.click("dialog button.danger", "")
	b.sees(".empty", "No job has failed")
	if sent := s.sent.Load(); sent != 1 {
		t.Errorf("%d jobs ran", sent)
	}
}

func TestAPeersFailedReloadShowsAtTheTop(t *testing.T) {
	s := newServer(t, testenv.Redis(t).URL)
	config, dir := s.config, t.TempDir()
	if err := os.CopyFS(dir, config.Files); err != nil {
		t.Fatal(err)
	}
	config.Files = os.DirFS(dir)
	serve(t, config)
	if err := errors.Join(os.WriteFile(filepath.Join(dir, "locales", "de.json"), []byte("{\n,"), 0o600), s.Catalog().Invalidate(t.Context(), "")); err != nil {
		t.Fatal(err)
	}
	b := s.signIn(ownerToken)
	b.goTo("dashboard")
	b.sees(".failure", "reload failed on one server")
	b.sees("[aria-label=Servers] td", "locales/de.json:2")
}

func TestInvalidateAndPurge(t *testing.T) {
	t.Parallel()
	s := newServer(t, "")
	b := s.signIn(ownerToken)
	b.goTo("dashboard")
	b.click("button.invalidate", "")
	b.click("dialog button.primary", "")
	b.sees("dialog", "fr.json:3") // the fixture has a broken message
	b.click("dialog button.primary", "Close")
	b.click("button.purge", "")
	b.fill("input[name=tags]", "teas, prices")
	b.click("dialog button.primary", "")
	b.seesToast("Purged")
	log := must(s.Catalog().History(t.Context(), i18n.EventQuery{}))
	if len(log) != 2 || log[0].Kind != i18n.Invalidated || !slices.Equal(log[1].Tags, []string{"teas", "prices"}) {
		t.Errorf("the log is %+v", log)
	}
}
