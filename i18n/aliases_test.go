package i18n_test

import (
	"bytes"
	"encoding/json"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/weir/weir/i18n"
	"github.com/weir/weir/i18n/format"
)

func filesOf(texts ...string) fstest.MapFS {
	files := fstest.MapFS{}
	for i := 0; i < len(texts); i += 2 {
		files[texts[i]] = &fstest.MapFile{Data: []byte(texts[i+1])}
	}
	return files
}

func entryOf(t *testing.T, c *i18n.Catalog, locale, key string) i18n.Entry {
	t.Helper()
	entry, err := c.Entry(t.Context(), locale, "", key)
	is(t, "Entry", err, nil)
	return entry
}

func TestEditsStayWithTheirMessagesWhenKeysGainNamespaces(t *testing.T) {
	store := newStore(t)
	flat := open(t, i18n.Config{Store: store, Files: filesOf("en.json", `{"title": "Peers", "upload": "Upload"}`, "de.json", `{"upload": "Hochladen"}`)})
	save(t, flat, "de", "title", "Gegenstellen")
	save(t, flat, "de", "upload", "Senden")

	split := filesOf("en/files.json", `{"title": "Files", "upload": "Upload"}`, "en/peers.json", `{"title": "Peers"}`, "de/files.json", `{"upload": "Hochladen"}`)
	c := open(t, i18n.Config{Store: store, Files: split})
	for key, want := range map[string]string{"upload": "Senden", "files:upload": "Senden", "peers:title": "Gegenstellen", "files:title": "Files"} {
		equal(t, key, c.Table("de").T(key), want)
	}
	listing, err := c.List(t.Context(), i18n.Query{Locale: "de"})
	is(t, "List", err, nil)
	equal(t, "messages", listing.Total, 3)

	entry := entryOf(t, c, "de", "upload")
	equal(t, "listed key", entry.Key, "files:upload")
	_, _, err = c.Save(t.Context(), i18n.Draft{Locale: "de", Key: entry.Key, Text: "Laden", IfVersion: &entry.Version})
	is(t, "Save", err, nil)
	history, err := c.History(t.Context(), i18n.EventQuery{Locale: "de", Key: entry.Key})
	is(t, "History", err, nil)
	equal(t, "versions", len(history), 2)
	_, err = c.Revert(t.Context(), i18n.Draft{Locale: "de", Key: entry.Key})
	is(t, "Revert", err, nil)
	equal(t, "reverted", c.Table("de").T("upload"), "Hochladen")
	equal(t, "after a restart", open(t, i18n.Config{Store: store, Files: split}).Table("de").T("upload"), "Hochladen")
}

func TestAnEditOfAKeyInTwoDomainsStaysWithTheTextItWasMadeFor(t *testing.T) {
	store := newStore(t)
	save(t, open(t, i18n.Config{Store: store, Files: filesOf("en.json", `{"full": "Too many"}`), Locales: []string{"de"}}), "de", "full", "Zu viele")

	config := i18n.Config{Store: store, Locales: []string{"de"}, Files: filesOf("messages.en.json", `{"full": "Sold out"}`, "validators.en.json", `{"full": "Too many"}`)}
	c := open(t, config)
	equal(t, "the other domain", c.Table("de").T("full"), "Sold out")
	save(t, c, "de", "full", "Ausverkauft")
	for _, c := range []*i18n.Catalog{c, open(t, config)} {
		equal(t, "messages", c.Table("de").T("full"), "Ausverkauft")
		equal(t, "validators", c.Table("de").T("validators:full"), "Zu viele")
	}
}

func TestFallbacksFollowCLDRsParents(t *testing.T) {
	c := open(t, i18n.Config{Locales: []string{"nb", "ht", "zh-CN", "uz"}, Files: filesOf(
		"en.json", `{"k": "en"}`, "no.json", `{"k": "no"}`, "fr.json", `{"k": "fr"}`, "zh-Hans.json", `{"k": "zh"}`)})
	for locale, want := range map[string]string{"nb": "no", "nn-NO": "no", "ht": "fr", "zh-CN": "zh", "zh-TW": "en"} {
		equal(t, locale, c.Table(locale).T("k"), want)
	}
	equal(t, "statuses in nb", len(entryOf(t, c, "nb", "k").Statuses), 0)
	equal(t, "status in ht", entryOf(t, c, "ht", "k").Statuses[0], i18n.Missing)
	equal(t, "uz-Cyrl", c.Negotiate("uz-Cyrl"), "uz")
}

func TestATranslationShowsTheSourcesNote(t *testing.T) {
	c := open(t, i18n.Config{Files: filesOf("en.arb", `{"open": "Open", "@open": {"description": "A verb"}}`, "de.arb", `{"open": "Öffnen"}`)})
	equal(t, "note", entryOf(t, c, "de", "open").Note, "A verb")
}

func TestAnUnchangedMessageKeepsItsPointerAcrossReloads(t *testing.T) {
	files := filesOf("en.json", `{"a": "A {n}", "b": "B"}`, "de.json", `{"a": "1 {n}", "b": "2"}`)
	c := open(t, i18n.Config{Files: files})
	english, german := c.Table("en").Lookup("", "a"), c.Table("de").Lookup("", "a")
	for _, change := range [][3]string{{"de", `{"b": "zwei", "a": "1 {n}"}`, "zwei"}, {"en", `{"new": "N", "a": "A {n}", "b": "two"}`, "two"}} {
		files[change[0]+".json"].Data = []byte(change[1])
		is(t, "Reload", c.Reload(t.Context()), nil)
		equal(t, "the changed text", c.Table(change[0]).T("b"), change[2])
		equal(t, "en", c.Table("en").Lookup("", "a"), english)
		equal(t, "de", c.Table("de").Lookup("", "a"), german)
	}
}

func TestALocaleThatNamesACalendarUsesItInInheritedMessages(t *testing.T) {
	c := open(t, i18n.Config{Files: filesOf("th.json", `{"on": "{d, date, medium}"}`, "th-u-ca-gregory.json", `{}`)})
	equal(t, "th", c.Table("th").T("on", "d", "2027-03-08"), "8 มี.ค. 2570")
	equal(t, "opted out", c.Table("th-u-ca-gregory").T("on", "d", "2027-03-08"), "8 มี.ค. 2027")
	equal(t, "negotiated", c.Negotiate("th-TH"), "th")
}

func TestAnExportCarriesTheNotesAndStillImports(t *testing.T) {
	c := open(t, i18n.Config{Files: filesOf(
		"en.arb", `{"open": "Open", "@open": {"description": "A <verb>\nSource: the menu"}, "shut": "Shut"}`, "de.arb", `{"open": "Öffnen"}`)})
	for codec, note := range map[format.Codec]string{format.PO: "#. A <verb>\n", format.XLF: "<note>A &lt;verb&gt;", format.CSV: "A <verb>"} {
		var file bytes.Buffer
		is(t, "Export", c.Export(t.Context(), &file, i18n.ExportOptions{Locale: "de", Format: string(codec)}), nil)
		equal(t, string(codec)+" has the note", strings.Contains(file.String(), note), true)
		back, err := format.Import(&file, codec, format.ImportOptions{Locale: "de"})
		is(t, "Import", err, nil)
		equal(t, "the unit", back.Units[0].Source+" "+back.Units[0].Text, "Open Öffnen")
	}
}

func TestBytesOfANamedTypeAreText(t *testing.T) {
	c := open(t, i18n.Config{Files: filesOf("en.json", `{"got": "Got {v}"}`)})
	equal(t, "raw JSON", c.Table("en").T("got", "v", json.RawMessage(`[1]`)), "Got [1]")
}
