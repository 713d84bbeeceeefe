package format_test

import (
	"maps"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/weir/weir/i18n/format"
)

// Whatever came before, a reading equals a first one, and a message that says the same is the same pointer.
func TestReadingAgainSharesWhatDidNotChange(t *testing.T) {
	jsons := []string{
		`{"a": "one", "b": "two {{n}}"}`, `{"b": "two {{n}}", "a": "uno"}`, `{"c": "$t(a)!", "a": "one"}`, `{"c": "$t(b)?"}`,
		`{"a": "{{a b}}", "b_one": "1", "b_other": "{{count}}"}`, `{"a": "one", "a": "again"}`,
	}
	pos := []string{"msgid \"p\"\nmsgstr \"\"\n", "#. note\nmsgid \"q\"\nmsgstr \"Q\"\n\nmsgid \"p\"\nmsgstr \"P\"\n"}
	texts := map[string][]string{
		"en/app.json": jsons, "en/common.json": jsons, "de/app.json": jsons, "de/common.json": jsons, "fr.json": jsons, "old.json": jsons,
		"de/old.po": pos, "pl/old.po": pos,
	}
	rapid.Check(t, func(t *rapid.T) {
		folder, options := files{"it.json": `{}`}, format.Options{Format: format.I18next}
		for range 5 {
			name := rapid.SampledFrom(slices.Sorted(maps.Keys(texts))).Draw(t, "file")
			if folder[name] = rapid.SampledFrom(append([]string{""}, texts[name]...)).Draw(t, "text"); folder[name] == "" {
				delete(folder, name)
			}
			previous := options.Previous
			next, err := format.Load(folder.folder(), options)
			first, errFirst := folder.load(format.I18next)
			if err != nil || errFirst != nil {
				t.Fatal(err, errFirst)
			}
			if !slices.Equal(listing(next), listing(first)) || !maps.Equal(next.Aliases, first.Aliases) {
				t.Fatalf("read again: %q %v\nread afresh: %q %v", listing(next), next.Aliases, listing(first), first.Aliases)
			}
			if previous != nil {
				checkShared(t, previous, next)
			}
			options.Previous = next
			if again, _ := format.Load(folder.folder(), options); again != next {
				t.Fatal("an unchanged folder gave a new result")
			}
		}
	})
}

func checkShared(t *rapid.T, previous, next *format.Catalogs) {
	for locale, entries := range next.Locales {
		same := func(a, b format.Entry) bool { return a.Key == b.Key && a.Message == b.Message && a.Note == b.Note }
		if next.Unchanged(locale, previous) && !slices.EqualFunc(entries, previous.Locales[locale], same) {
			t.Fatalf("%s has changed, and is said not to have", locale)
		}
		for _, e := range entries {
			for _, old := range previous.Locales[locale] {
				if old.File == e.File && old.Key == e.Key && old.Message.ICU() == e.Message.ICU() && old.Message != e.Message {
					t.Fatalf("%s %s is a new pointer", locale, e.Key)
				}
			}
		}
	}
}
