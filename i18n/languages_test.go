package i18n_test

import (
	"errors"
	"strings"
	"sync"
	"testing"
	"testing/fstest"

	"github.com/weir/weir/app/store"
	"github.com/weir/weir/i18n"
)

// editable opens a catalog over files with a database of its own.
func editable(t *testing.T, files fstest.MapFS) (*i18n.Catalog, i18n.Config) {
	t.Helper()
	db, err := store.Open(t.Context(), store.Config{Dir: t.TempDir()})
	is(t, "opening the store", err, nil)
	t.Cleanup(func() { _ = db.Close() })
	config := i18n.Config{Files: files, Store: db}
	return open(t, config), config
}

func TestAnAddedLocaleIsHiddenUntilItIsPublished(t *testing.T) {
	files, ctx := shop(), t.Context()
	files["es-MX.json"] = &fstest.MapFile{Data: []byte(`{"hello": "Quiubo {name}"}`)}
	c, config := editable(t, files)
	peer := open(t, config)
	locale, err := c.AddLocale(ctx, "ES")
	is(t, "adding", err, nil)
	equal(t, "the tag", locale, "es")
	entry, _, err := peer.Save(ctx, i18n.Draft{Locale: "es", Key: "trial", Text: "14 días"})
	is(t, "saving on another server", err, nil)
	equal(t, "the saved text", entry.Text, "14 días")

	visitorsSee := func(published bool) {
		t.Helper()
		for _, server := range []*i18n.Catalog{c, peer, open(t, config)} {
			_, err := server.Entry(ctx, "es", "", "trial") // catches up
			is(t, "the editor's view", err, nil)
			_, offered := server.Offered("es")
			equal(t, "offered", offered, published)
			equal(t, "negotiated", server.Negotiate("es") == "es", published)
			equal(t, "shown", server.Table("es").T("trial") == "14 días", published)
			equal(t, "fallen back to", server.Table("es-MX").T("trial") == "14 días", published)
		}
	}
	visitorsSee(false)
	is(t, "publishing", peer.PublishLocale(ctx, "es", true), nil)
	visitorsSee(true)
	files["es.json"] = &fstest.MapFile{Data: []byte(`{"only": "Solo"}`)} // a file does not publish it again
	is(t, "taking it back", c.PublishLocale(ctx, "es", false), nil)
	visitorsSee(false)
}

func TestLocalesThatCannotBeAddedOrUnpublished(t *testing.T) {
	files, ctx := shop(), t.Context()
	c, _ := editable(t, files)
	for tag, want := range map[string]error{
		"DE": i18n.ErrLocaleExists, "de_at": i18n.ErrLocaleExists,
		"": i18n.ErrBadLocale, "und": i18n.ErrBadLocale, "spanish": i18n.ErrBadLocale, "../es": i18n.ErrBadLocale, "api": i18n.ErrBadLocale,
	} {
		_, err := c.AddLocale(ctx, tag)
		is(t, "adding "+tag, err, want)
	}
	is(t, "the default", c.PublishLocale(ctx, "en", false), i18n.ErrBadLocale)
	is(t, "an unknown one", c.PublishLocale(ctx, "it", true), i18n.ErrUnknownLocale)

	files["fr.json"].Data = []byte(`{`)
	if _, refused := errors.AsType[*i18n.ReloadError](c.PublishLocale(ctx, "de", false)); !refused {
		t.Fatal("a broken file did not stop the change")
	}
	files["fr.json"].Data = []byte(`{}`)
	is(t, "reloading", c.Reload(ctx), nil)
	equal(t, "German after the refusal", c.Negotiate("de"), "de")
}

func TestRepeatedChangesMakeOneEvent(t *testing.T) {
	c, _ := editable(t, shop())
	ctx := t.Context()
	thrice := func(what string, revision int64, text string, change func() error) {
		t.Helper()
		var calls sync.WaitGroup
		for range 2 {
			calls.Go(func() { equal(t, what+" at once", change(), nil) })
		}
		calls.Wait()
		is(t, what+" again", change(), nil)
		equal(t, what+": revision", c.Stats().Revision, revision)
		equal(t, what+": text", c.Table("de").T("trial"), text)
	}
	save := func(text string, version *int64) func() error {
		return func() error {
			_, _, err := c.Save(ctx, i18n.Draft{Locale: "de", Key: "trial", Text: text, IfVersion: version})
			return err
		}
	}
	undo := func(revision int64) func() error {
		return func() error { _, err := c.Undo(ctx, revision, "ada"); return err }
	}
	thrice("the file's text", 0, "14 Tage", save("14 Tage", nil))
	thrice("a first edit", 1, "Zwei Wochen", save("Zwei Wochen", new(int64(0))))
	thrice("an edit without a version", 2, "Vierzehn Tage", save("Vierzehn Tage", nil))
	thrice("an undo", 3, "Zwei Wochen", undo(2))
	thrice("a revert", 4, "14 Tage", func() error {
		_, err := c.Revert(ctx, i18n.Draft{Locale: "de", Key: "trial", IfVersion: new(int64(3))})
		return err
	})
	thrice("undoing the revert", 5, "Zwei Wochen", undo(4))
	is(t, "another text on an old version", save("Anders", new(int64(1)))(), i18n.ErrStale)
}

func TestSearchFindsWhatAReaderSees(t *testing.T) {
	c := open(t, i18n.Config{Files: folder("en.json", `{
		"tag": "Read <link>our terms</link> today<br>please", "quote": "Today’s “best” tea – try it", "icu": "It''s {name}",
		"arabic": "مَرْحَبًا بِكـــم أهلا", "french": "Thé\u00a0: déjà prêt", "greek": "ΟΔΟΣ"}`)})
	for typed, want := range map[string]string{
		"read our": "tag", " terms  today ": "tag", "<link>our": "tag", "today please": "tag", `today's "best" tea - `: "quote", "it’s": "icu",
		"مرحبا بكم اهلا": "arabic", "the : DEJA": "french", "οδος": "greek", "readour": "",
	} {
		listing, err := c.List(t.Context(), i18n.Query{Search: typed})
		is(t, typed, err, nil)
		var keys []string
		for _, entry := range listing.Entries {
			keys = append(keys, entry.Key)
		}
		equal(t, "searching "+typed, strings.Join(keys, " "), want)
	}
}
