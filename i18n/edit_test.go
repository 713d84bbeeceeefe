package i18n_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/weir/weir/i18n"
)

func TestValidation(t *testing.T) {
	c := open(t, i18n.Config{Store: newStore(t)})
	for _, tc := range []struct{ locale, key, text, code, name string }{
		{"de", "hello", "Hello {name", "syntax", ""},
		{"pl", "seats", "{n, plural, one {# miejsce} few {} many {# miejsc} other {# miejsca}}", "blank-form", "few"},
		{"de", "hello", "Hallo {nick}", "unknown-argument", "nick"},
		{"en", "hello", "Hello {nick}", "unknown-argument", "nick"},
		{"de", "terms", "Lies die <a>AGB</a>", "unknown-tag", "a"},
		{"de", "trial", " ", "blank", ""},
		{"de", "trial", "a\x00b", "encoding", ""},
		{"de", "", "text", "key", ""},
		{"xx", "trial", "text", "unknown-locale", ""},
	} {
		before := c.Table(tc.locale).T(tc.key)
		_, _, err := c.Save(t.Context(), i18n.Draft{Locale: tc.locale, Key: tc.key, Text: tc.text})
		invalid, ok := errors.AsType[*i18n.InvalidError](err)
		if !ok || !strings.Contains(fmt.Sprintf("%#v", invalid.Problems), `"`+tc.code+`"`) || !strings.Contains(err.Error(), tc.name) {
			t.Errorf("%q: got %v, want %s %s", tc.text, err, tc.code, tc.name)
		} else if tc.code == "syntax" && invalid.Problems[0].Offset < len("Hello ") {
			t.Errorf("%q: the position is %d", tc.text, invalid.Problems[0].Offset)
		}
		equal(t, "the old text", c.Table(tc.locale).T(tc.key), before)
	}
	equal(t, "revision", c.Stats().Revision, 0)

	save(t, c, "ar", "seats", "{n, plural, zero {لا مقاعد} one {مقعد} two {مقعدان} few {# مقاعد} many {# مقعدًا} other {# مقعد}}")
	equal(t, "a dual without the number", c.Table("ar").T("seats", "n", 2), "مقعدان")

	_, warnings, err := c.Save(t.Context(), i18n.Draft{Locale: "de", Key: "from.next.release", Text: "Neu"})
	if err != nil || len(warnings) != 1 || c.Table("de-AT").T("from.next.release") != "Neu" {
		t.Errorf("a key that no file has: %v, %v", warnings, err)
	}
}

func TestAnEditMayCountAndKeepWhatItsFileUses(t *testing.T) {
	c := open(t, i18n.Config{Store: newStore(t), Files: folder(
		"en.yml", "en: {million: Million, nth: '%{n}th', blank: is blank}",
		"fr.yml", "fr: {nth: '%{n}<sup>e</sup>', blank: '%{attribute} est vide'}",
	)})
	for key, text := range map[string]string{
		"million": "{count, plural, one {million} other {millions}}", "nth": "{n}<sup>ème</sup>", "blank": "{attribute} manque",
	} {
		save(t, c, "fr", key, text)
		equal(t, key, statuses(t, c, "fr", key), "[edited]")
	}
	for key, text := range map[string]string{"million": "{count} millions", "nth": "{n}<b>e</b>", "blank": "{model} manque"} {
		if _, _, err := c.Save(t.Context(), i18n.Draft{Locale: "fr", Key: key, Text: text}); err == nil {
			t.Errorf("%q was accepted", text)
		}
	}
}

func TestAnEditChangesOnlyTheTablesThatUseIt(t *testing.T) {
	c := open(t, i18n.Config{Store: newStore(t)})
	_ = c.Coverage(t.Context())
	austrian, polish := c.Table("de-AT"), c.Table("pl")
	save(t, c, "de", "trial", "Zwei Wochen")
	equal(t, "a fallback", c.Table("de-AT").T("trial"), "Zwei Wochen")
	equal(t, "its revision", c.Table("de-AT").Revision(), 1)
	equal(t, "a page in progress", austrian.T("trial"), "14 Tage")
	equal(t, "another language", c.Table("pl"), polish)

	french := c.Table("fr")
	save(t, c, "en", "trial", "A fortnight")
	equal(t, "the generation of a locale with its own text", c.Table("pl").Generation(), polish.Generation())
	equal(t, "that of one without is kept", c.Table("fr").Generation() == french.Generation(), false)
}

func TestStaleVersions(t *testing.T) {
	db := newStore(t)
	a, b := open(t, i18n.Config{Store: db}), open(t, i18n.Config{Store: db})
	draft := i18n.Draft{Locale: "de", Key: "trial", Text: "A", IfVersion: new(int64(0))}
	first, _, err := a.Save(t.Context(), draft)
	is(t, "the first editor", err, nil)
	draft.Text = "B"
	_, _, err = b.Save(t.Context(), draft)
	is(t, "the second", err, i18n.ErrStale)
	_, err = b.Revert(t.Context(), draft)
	is(t, "a stale revert", err, i18n.ErrStale)

	draft.IfVersion = &first.Version
	entry, err := b.Revert(t.Context(), draft)
	is(t, "Revert", err, nil)
	equal(t, "text", entry.Text, "14 Tage")
	_, err = a.Revert(t.Context(), draft)
	is(t, "a second revert", err, nil)
}

func TestTheLaterDeliveryWins(t *testing.T) {
	c := open(t, i18n.Config{Store: newStore(t)})
	delivery := func(order int64, text string, keys ...string) error {
		var drafts []i18n.Draft
		for _, key := range keys {
			drafts = append(drafts, i18n.Draft{Locale: "de", Key: key, Text: text})
		}
		return c.SaveAll(t.Context(), drafts, order)
	}
	is(t, "second", delivery(2, "second", "trial"), nil)
	is(t, "first", delivery(1, "first", "trial", "only"), nil)
	is(t, "first again", delivery(1, "first", "trial", "only"), nil)
	if delivery(3, "{name}", "hello", "trial") == nil {
		t.Error("a delivery with an invalid message was saved")
	}
	equal(t, "texts", c.Table("de").T("trial")+" "+c.Table("de").T("only"), "second first")
	equal(t, "revision", c.Stats().Revision, 2)
}

func TestUndo(t *testing.T) {
	c := open(t, i18n.Config{Store: newStore(t)})
	undo := func(revision int64, want string, wantErr error) {
		t.Helper()
		_, err := c.Undo(t.Context(), revision, "editor")
		is(t, "Undo", err, wantErr)
		equal(t, "text", c.Table("de").T("trial"), want)
	}
	save(t, c, "de", "trial", "one")
	undo(1, "14 Tage", nil)
	undo(2, "one", nil)
	save(t, c, "de", "trial", "two")
	undo(3, "two", i18n.ErrStale)
	undo(2, "two", i18n.ErrStale)
	undo(4, "one", nil)
	undo(99, "one", i18n.ErrUnknownRevision)

	history, err := c.History(t.Context(), i18n.EventQuery{After: 3})
	is(t, "History", err, nil)
	if len(history) != 2 || history[0].Previous.Text != "one" || history[0].Text != "two" || history[0].Author != "editor" {
		t.Errorf("history: %+v", history)
	}
}

func TestStatuses(t *testing.T) {
	files := shop()
	c := open(t, i18n.Config{Files: files, Store: newStore(t)})
	deploy := func(name, content string) {
		files[name].Data = []byte(content)
		is(t, "Invalidate", c.Invalidate(t.Context(), ""), nil)
	}
	equal(t, "untranslated", statuses(t, c, "de", "only"), "[missing]")
	equal(t, "inherited", statuses(t, c, "de-AT", "trial"), "[]")

	save(t, c, "de", "trial", "Zwei Wochen")
	equal(t, "saved", statuses(t, c, "de", "trial"), "[edited]")
	deploy("de.json", `{"trial": "Vierzehn Tage", "hello": "Hallo {nick}", "only": "{"}`)
	equal(t, "the file says something else", statuses(t, c, "de", "trial"), "[edited conflict]")
	equal(t, "and the edit stays", c.Table("de").T("trial"), "Zwei Wochen")
	equal(t, "a wrong argument", statuses(t, c, "de", "hello"), "[invalid]")
	equal(t, "broken", statuses(t, c, "de", "only"), "[missing invalid]")
	deploy("de.json", `{"trial": "Zwei Wochen"}`)
	equal(t, "the file says the same", statuses(t, c, "de", "trial"), "[edited merged]")

	deploy("en.json", `{"trial": "30 days", "only": "Only"}`)
	equal(t, "the source's file changed", statuses(t, c, "de", "trial"), "[edited outdated merged]")
	save(t, c, "de", "trial", "30 Tage")
	equal(t, "translated again", statuses(t, c, "de", "trial"), "[edited]")
	save(t, c, "en", "trial", "60 days")
	equal(t, "the source was edited", statuses(t, c, "pl", "trial"), "[outdated]")
	equal(t, "coverage", c.Coverage(t.Context())[2], i18n.Coverage{Locale: "de", Total: 2, Translated: 1, Missing: 1, Edited: 1, Outdated: 1})
}

func TestList(t *testing.T) {
	c := open(t, i18n.Config{})
	for query, want := range map[i18n.Query]string{
		{Locale: "de"}:                       "5: hello trial only terms seats",
		{Locale: "de", Offset: 1, Limit: 2}:  "5: trial only",
		{Locale: "de", Search: "TAGE"}:       "1: trial",
		{Locale: "de", Search: "english"}:    "1: only",
		{Locale: "de", Status: i18n.Missing}: "3: only terms seats",
		{Key: "hello", Limit: 2}:             "6: hello hello",
		{Locale: "de", Key: "hel"}:           "0:",
	} {
		listing, err := c.List(t.Context(), query)
		is(t, "List", err, nil)
		got := fmt.Sprint(listing.Total, ":")
		for _, entry := range listing.Entries {
			got += " " + entry.Key
		}
		equal(t, fmt.Sprintf("%+v", query), got, want)
	}
	_, _, err := c.Save(t.Context(), i18n.Draft{Locale: "de", Key: "trial", Text: "x"})
	is(t, "Save without a store", err, i18n.ErrReadOnly)
}

func TestI18nextConventions(t *testing.T) {
	c := open(t, i18n.Config{Format: "i18next", Store: newStore(t), Files: folder(
		"en/translation.json", `{"friend": "A friend", "friend_female": "A girlfriend"}`,
		"de/translation.json", `{"friend": "Ein Freund", "friend_female": "Eine Freundin"}`,
	)})
	equal(t, "a context", c.Table("de").TC("female", "friend"), "Eine Freundin")
	equal(t, "as an argument", c.Table("de").T("translation:friend", "context", "female"), "Eine Freundin")
	equal(t, "an unknown one", c.Table("de").TC("other", "friend"), "Ein Freund")
	save(t, c, "de", "translation:friend", "Kumpel")
	equal(t, "an edit under an alias", c.Table("de").T("friend")+" "+c.Table("de").T("translation:friend"), "Kumpel Kumpel")
}

func TestABrokenInvalidationElsewhereDoesNotFailAnEdit(t *testing.T) {
	db, files := newStore(t), shop()
	a, b := open(t, i18n.Config{Store: db}), open(t, i18n.Config{Store: db, Files: files})
	files["pl.json"].Data = []byte("{")
	is(t, "Invalidate on A", a.Invalidate(t.Context(), ""), nil)
	save(t, b, "de", "trial", "neu")
	if b.Invalidate(t.Context(), "") == nil {
		t.Error("B did not report its broken file")
	}
	equal(t, "the old files", b.Table("pl").T("trial"), "14 dni")
}
