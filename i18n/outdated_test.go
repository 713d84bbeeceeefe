package i18n_test

import (
	"bytes"
	"fmt"
	"slices"
	"testing"
	"testing/fstest"

	"github.com/weir/weir/app/store"
	"github.com/weir/weir/i18n"
)

func about(english, german string) fstest.MapFS {
	return folder("en.json", `{"about": "`+english+`", "home": "Home"}`, "de.json", `{"about": "`+german+`", "home": "Start"}`)
}

// outdated returns what the German "about" was made for if it is outdated, and otherwise "current".
func outdated(t *testing.T, c *i18n.Catalog) string {
	t.Helper()
	listing, err := c.List(t.Context(), i18n.Query{Locale: "de", Status: i18n.Outdated})
	is(t, "List", err, nil)
	equal(t, "the count", c.Coverage(t.Context())[1].Outdated, listing.Total)
	entry, err := c.Entry(t.Context(), "de", "", "about")
	is(t, "Entry", err, nil)
	if listing.Total == 0 {
		return "current"
	}
	equal(t, "the listing", fmt.Sprint(listing.Entries), fmt.Sprint([]i18n.Entry{entry}))
	return entry.PreviousSource
}

func TestRewordingTheSourceFileOutdatesItsTranslations(t *testing.T) {
	db := newStore(t)
	is(t, "a server that nobody visits", open(t, i18n.Config{Files: about("About us", "Über uns"), Store: db}).Close(), nil)
	c := open(t, i18n.Config{Files: about("Who we are", "Über uns"), Store: db})
	equal(t, "after a deploy", outdated(t, c), "About us")
	c.Use(readFiles(t, about("Our story", "Über uns")))
	equal(t, "after another", outdated(t, c), "About us")

	var backup bytes.Buffer
	_, err := db.Backup(t.Context(), &backup)
	is(t, "Backup", err, nil)
	restored := newStore(t)
	_, err = restored.Restore(t.Context(), &backup, store.RestoreOptions{})
	is(t, "Restore", err, nil)
	equal(t, "from a backup", outdated(t, open(t, i18n.Config{Files: about("Our story", "Über uns"), Store: restored})), "About us")

	c.Use(readFiles(t, about("Our story", "Unsere Geschichte")))
	equal(t, "translated in the file", outdated(t, c), "current")
	c.Use(readFiles(t, about("About us", "Über uns")))
	equal(t, "rolled back", outdated(t, c), "current")
}

func TestReleasesSideBySideDoNotFlap(t *testing.T) {
	db := newStore(t)
	start := func(english string) *i18n.Catalog {
		return open(t, i18n.Config{Files: about(english, "Über uns"), Store: db})
	}
	old := start("About us")
	equal(t, "the old release", outdated(t, old), "current")
	next := start("Who we are")
	equal(t, "the new one", outdated(t, next), "About us")
	equal(t, "the old one, restarted", outdated(t, start("About us")), "current")
	equal(t, "the new one after that", outdated(t, next), "About us")

	entry := save(t, next, "de", "about", "Über uns")
	equal(t, "confirming makes no edit", fmt.Sprint(entry.Statuses, entry.Version), "[] 0")
	for _, c := range []*i18n.Catalog{old, next, start("About us"), start("Who we are")} {
		equal(t, "once confirmed", outdated(t, c), "current")
	}
	equal(t, "the next rewording", outdated(t, start("Our story")), "Who we are")

	save(t, old, "de", "about", "Wir")
	equal(t, "an edit for the old source", outdated(t, next), "About us")
	save(t, next, "de", "about", "Wir")
	equal(t, "confirmed, on both releases", outdated(t, old)+" "+outdated(t, next), "current current")
}

func TestAnExportedEditStaysOutdatedInItsFile(t *testing.T) {
	c := open(t, i18n.Config{Files: about("About us", "Über uns"), Store: newStore(t)})
	save(t, c, "en", "about", "About the shop")
	equal(t, "the file's translation", outdated(t, c), "About us")
	save(t, c, "de", "about", "Über den Laden")
	equal(t, "the edit", outdated(t, c), "current")
	if entry := save(t, c, "en", "about", "Our story"); slices.Contains(entry.Statuses, i18n.Outdated) {
		t.Error("the source itself is outdated")
	}
	equal(t, "made for an edited source", outdated(t, c), "About the shop")
	for _, locale := range []string{"en", "de"} {
		_, err := c.Revert(t.Context(), i18n.Draft{Locale: locale, Key: "about"})
		is(t, "Revert", err, nil)
	}
	c.Use(readFiles(t, about("Our story", "Über den Laden")))
	equal(t, "both in the files", outdated(t, c), "About the shop")
}

func TestAFileTranslatedFromAnEditedSourceIsCurrent(t *testing.T) {
	c := open(t, i18n.Config{Files: about("About us", "Über uns"), Store: newStore(t)})
	save(t, c, "en", "about", "Our story")
	equal(t, "before", outdated(t, c), "About us")
	c.Use(readFiles(t, about("About us", "Unsere Geschichte")))
	equal(t, "after", outdated(t, c), "current")
}

func TestATranslationThatCameBeforeItsSourceIsFollowed(t *testing.T) {
	files := about("About us", "Über uns")
	files["en.json"].Data = []byte(`{"home": "Home"}`)
	c := open(t, i18n.Config{Files: files, Store: newStore(t)})
	for _, english := range []string{"About us", "Our story"} {
		files["en.json"] = about(english, "")["en.json"]
		is(t, "Reload", c.Reload(t.Context()), nil)
	}
	equal(t, "made for", outdated(t, c), "About us")
}
