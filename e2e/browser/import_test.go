package browser

import (
	"os"
	"testing"
)

func TestImportAFile(t *testing.T) {
	t.Parallel()
	s := newServer(t, "")
	s.edit("german-team", "de", "nav.pricing", "Was es kostet")
	b := s.signIn(ownerToken)
	b.expectError("422")
	b.goTo("languages")
	b.click("[data-locale=de] .import", "")
	file := tempFile(t, "de.json", `{"nav.home": "Start {"}`)
	b.upload(file)
	b.sees(".report", "nav.home")
	b.sees("dialog button:disabled", "Import")

	if err := os.WriteFile(file, []byte(`{"nav": {"home": "Willkommen", "pricing": "Tarife", "hoem": "Start"}}`), 0o600); err != nil {
		t.Fatal(err)
	}
	b.upload(file) // the same one, mended
	b.sees(".report", "1 message to change")
	b.sees(".report li", "Changed by german-team")
	b.sees(".report li", "Stays: Was es kostet")
	b.sees(".report li", "no message with this key")
	if revision := s.Catalog().Stats().Revision; revision != 1 {
		t.Errorf("the dry run saved: the revision is %d", revision)
	}
	b.click("dialog button.primary", "Import 1 message")
	b.sees("[data-locale=de]", "2 edited")
	s.shows("de", "nav.home", "Willkommen")
	s.shows("de", "nav.pricing", "Was es kostet")
}

func TestAnImportReplacesOnlyTheTextThatItShowed(t *testing.T) {
	t.Parallel()
	s := newServer(t, "")
	s.edit("german-team", "de", "nav.pricing", "Was es kostet")
	b := s.signIn(ownerToken)
	b.expectError("412")
	b.goTo("languages")
	b.click("[data-locale=de] .import", "")
	b.upload(tempFile(t, "first.json", `{"nav.pricing": "Gebühren"}`))
	b.click(".report li label", "Replace")
	b.sees(".report del", "Was es kostet")
	b.upload(tempFile(t, "second.json", `{"nav.pricing": "Tarife", "nav.home": "Willkommen"}`))
	b.sees(".report li", "Stays: Was es kostet") // the tick was for the other file
	b.click(".report li label", "Replace")

	s.edit("maria", "de", "nav.home", "Anfang")
	b.click("dialog button.primary", "Import 2 messages")
	b.sees(".report", "Nothing was imported")
	b.sees(".report li", "Stays: Anfang")
	s.shows("de", "nav.pricing", "Was es kostet")
	b.click(".report > label", "Replace all")
	b.click("dialog button.primary", "Import 2 messages")
	b.sees("#toasts", "Imported 2 messages")
	s.shows("de", "nav.home", "Willkommen")
	s.shows("de", "nav.pricing", "Tarife")
}
