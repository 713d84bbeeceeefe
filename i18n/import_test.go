package i18n_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/unicode/norm"

	"github.com/weir/weir/i18n"
)

// eachFormat runs a test on a new shop for every type of exported file.
func eachFormat(t *testing.T, test func(t *testing.T, c *i18n.Catalog, format string)) {
	for _, format := range []string{"json", "po", "xliff", "csv"} {
		t.Run(format, func(t *testing.T) { test(t, open(t, i18n.Config{Store: newStore(t)}), format) })
	}
}

func importFile(t *testing.T, c *i18n.Catalog, format, file string, options i18n.ImportOptions) (i18n.ImportReport, error) {
	options.Locale, options.Format = "de", format
	return c.Import(t.Context(), strings.NewReader(file), options)
}

// outcome imports a file, and names what the report lists.
func outcome(t *testing.T, c *i18n.Catalog, format, file string, options i18n.ImportOptions) string {
	t.Helper()
	report, err := importFile(t, c, format, file, options)
	if len(report.Invalid) == 0 {
		is(t, "Import", err, nil)
	}
	var parts []string
	for _, d := range report.Changes {
		parts = append(parts, "change "+d.ID)
		for _, warning := range d.Warnings {
			parts[len(parts)-1] += " " + warning.Code
		}
	}
	for _, d := range report.Conflicts {
		parts = append(parts, strings.TrimSpace("conflict "+d.ID+" "+d.Author))
		equal(t, "the conflict has no time", d.Time.IsZero(), false)
	}
	for _, row := range report.Skipped {
		parts = append(parts, fmt.Sprintf("%s %s:%d", row.Code, row.Key, row.Line))
	}
	for _, invalid := range report.Invalid {
		parts = append(parts, fmt.Sprintf("%s %s:%d", invalid.Problems[0].Code, invalid.Key, invalid.Line))
	}
	return strings.Join(parts, ", ")
}

func deployed(t *testing.T, c *i18n.Catalog, name, content string) {
	t.Helper()
	files := shop()
	files[name].Data = []byte(content)
	c.Use(readFiles(t, files))
}

var dryRun = i18n.ImportOptions{DryRun: true}

func TestARowThatTheTranslatorLeftAloneDoesNothing(t *testing.T) {
	eachFormat(t, func(t *testing.T, c *i18n.Catalog, format string) {
		save(t, c, "de", "only", "Nur Deutsch")
		file := strings.Replace(export(t, c, format), "Hallo", "Moin", 1)
		deployed(t, c, "de.json", `{"hello": "Hallo {name}", "trial": "30 Tage"}`)
		save(t, c, "de", "only", "von einer Kollegin")
		equal(t, "report", outcome(t, c, format, file, i18n.ImportOptions{Overwrite: true}), "change hello")
		equal(t, "texts", texts(c), "von einer Kollegin, 30 Tage")
	})
}

func TestConflictsAreSettledOneByOne(t *testing.T) {
	eachFormat(t, func(t *testing.T, c *i18n.Catalog, format string) {
		file := strings.NewReplacer("Hallo", "Moin", "14 Tage", "Zwei Wochen").Replace(export(t, c, format))
		deployed(t, c, "de.json", `{"hello": "Hallo {name}", "trial": "30 Tage"}`)
		save(t, c, "de", "hello", "Servus {name}")
		equal(t, "both", outcome(t, c, format, file, dryRun), "conflict hello editor, conflict trial")
		equal(t, "one accepted", outcome(t, c, format, file, i18n.ImportOptions{Accept: []string{"trial"}}), "change trial, conflict hello editor")
		equal(t, "texts", c.Table("de").T("hello")+", "+c.Table("de").T("trial"), "Servus {name}, Zwei Wochen")
		equal(t, "then the other", outcome(t, c, format, file, i18n.ImportOptions{Accept: []string{"hello"}}), "change hello")
	})
}

func TestConfirmingAppliesOnlyWhatThePreviewShowed(t *testing.T) {
	for _, passed := range []bool{true, false} {
		c := open(t, i18n.Config{Store: newStore(t)})
		file := strings.NewReplacer("Hallo", "Moin", "14 Tage", "Zwei Wochen").Replace(export(t, c, "csv"))
		save(t, c, "de", "hello", "Servus {name}")
		options := i18n.ImportOptions{Overwrite: true, DryRun: true}
		report, err := importFile(t, c, "csv", file, options)
		is(t, "the preview", err, nil)
		save(t, c, "de", "trial", "unseen")
		for _, want := range []error{i18n.ErrStalePreview, nil} {
			equal(t, "the colleague's text", c.Table("de").T("trial"), "unseen")
			if options.DryRun = false; passed {
				options.Preview = report.Preview
			}
			report, err = importFile(t, c, "csv", file, options)
			is(t, "confirming", err, want)
			equal(t, "the new preview", report.Changes[1].Current, "unseen")
		}
		equal(t, "once it was shown", c.Table("de").T("trial"), "Zwei Wochen")
	}
}

func TestATranslationOfAnOldSourceStaysOutdated(t *testing.T) {
	eachFormat(t, func(t *testing.T, c *i18n.Catalog, format string) {
		file := strings.Replace(export(t, c, format), "14 Tage", "Zwei Wochen", 1)
		deployed(t, c, "en.json", `{"hello": "Hello {name}", "trial": "30 days"}`)
		equal(t, "report", outcome(t, c, format, file, i18n.ImportOptions{}), "change trial source-changed")
		entry, err := c.Entry(t.Context(), "de", "", "trial")
		is(t, "Entry", err, nil)
		equal(t, "the entry", fmt.Sprint(entry.Statuses, entry.PreviousSource), "[edited outdated]14 days")
	})
}

// The files are as the first release exported them, with the translator's change of "hello".
func TestFilesOfTheFirstReleaseImport(t *testing.T) {
	for format, file := range map[string]string{
		"json": "{\n  \"hello\": \"Moin {name}\",\n  \"trial\": \"14 Tage\"\n}\n",
		"csv":  "\ufeffkey,context,source,translation,locale,revision\nhello,,Hello {name},Moin {name},de,0\ntrial,,14 days,14 Tage,de,0\nonly,,Only English,,de,0\n",
		"po": "msgid \"\"\nmsgstr \"\"\n\"Language: de\\n\"\n\"Content-Type: text/plain; charset=UTF-8\\n\"\n\"X-Message-Syntax: icu\\n\"\n\"X-Weir-Revision: 0\\n\"\n\n" +
			"#. Source: Hello {name}\nmsgid \"hello\"\nmsgstr \"Moin {name}\"\n\n#. Source: 14 days\nmsgid \"trial\"\nmsgstr \"14 Tage\"\n",
		"xliff": xliff("de", `<trans-unit id="1" resname="hello" xml:space="preserve"><source>Hello {name}</source><target>Moin {name}</target></trans-unit>
			<trans-unit id="2" resname="trial" xml:space="preserve"><source>14 days</source><target>14 Tage</target></trans-unit>`),
	} {
		c := open(t, i18n.Config{Store: newStore(t)})
		equal(t, format, outcome(t, c, format, file, dryRun), "change hello")
		deployed(t, c, "de.json", `{"hello": "Hallo {name}", "trial": "30 Tage"}`)
		equal(t, format+" after a deploy", outcome(t, c, format, file, i18n.ImportOptions{}), "change hello, conflict trial")
		equal(t, "the deploy's text", c.Table("de").T("trial"), "30 Tage")
	}
}

func xliff(locale, units string) string {
	return `<xliff version="1.2" xmlns="urn:oasis:names:tc:xliff:document:1.2"><file original="messages" datatype="x-icu" source-language="en" target-language="` +
		locale + `" build-num="0"><body>` + units + `</body></file></xliff>`
}

func TestRowsThatAreSkippedDamagedOrDoubtfulAreNamed(t *testing.T) {
	c := open(t, i18n.Config{Store: newStore(t)})
	const header = "key,translation\n"
	waiting := `<trans-unit id="1" resname="trial"><source>14 days</source><target state="needs-translation">14 days</target></trans-unit>`
	for _, tc := range []struct{ format, file, want string }{
		{"csv", header + "hello,z '{name}'\n", "change hello quoted-argument"},
		{"csv", header + `seats,"{n, plural, other {# Plätze}}"`, "change seats missing-form"},
		{"csv", header + "terms,Lies die AGB\n", "change terms missing-tag"},
		{"csv", header + "trial,14 days\n", "change trial same-as-source"},
		{"csv", header + "only,\"zwei\nZeilen\"\n\ntrail,Zwei Wochen\n", "change only, unknown-key trail:4"},
		{"csv", header + "only,\ntrial,\nhello, \n", "empty trial:3, empty hello:4"},
		{"json", "{\n\"trial\": \"\"}", "empty trial:2"},
		{"po", strings.Replace(export(t, c, "po"), `msgstr "14 Tage"`, `msgstr ""`, 1), "empty trial:18"},
		{"po", "#, fuzzy\nmsgid \"trial\"\nmsgstr \"Zwei Wochen\"\n", "fuzzy trial:2"},
		{"xliff", xliff("de", waiting), "untranslated trial:1"},
		{"xliff", xliff("de-DE", strings.Replace(waiting, `">14 days`, `">Zwei Wochen`, 1)), "change trial"},
		{"csv", header + "trial,??????\n", "damaged trial:2"},
	} {
		equal(t, tc.file, outcome(t, c, tc.format, tc.file, dryRun), tc.want)
	}
	_, err := importFile(t, c, "xliff", xliff("de-AT", waiting), dryRun)
	is(t, "the file of another locale that the site has", err, i18n.ErrBadFile)
}

func TestDamagedCellsAreRefusedAndRealTextIsNot(t *testing.T) {
	c := open(t, i18n.Config{Store: newStore(t), Files: folder("en.json", `{"a": "Greetings"}`, "de.json", `{"a": "Cześć"}`)})
	damaged := []string{"??????", "?? ???", "Gr??e", "Cze??", "Gr?n und blau", "Gr\ufffd\ufffde", "#NAME?", "#WERT!", "#DIV/0!", "#N/A", "Err:508", "########"}
	for page, texts := range map[*charmap.Charmap][]string{
		charmap.Windows1252: {"Grüße", "über", "café", "It’s", "Мир вам", "日本語", "5 €"},
		charmap.Windows1250: {"Zażółć", "Cześć"}, charmap.Windows1251: {"Привет"}, charmap.Macintosh: {"Grüße"},
	} {
		for _, text := range texts {
			garbled, _ := page.NewDecoder().String(text)
			damaged = append(damaged, garbled)
		}
	}
	sound := []string{
		"Wirklich???", "Was?? Nein!", "¿Qué?", "?", "Siehe https://example.com/a?b=c", "好吗?好", "#1", "#Angebot!", "„Gruß“", "CAFÉ\u00a0!", "l’école à côté…", "«\u00a0été\u00a0»",
		"Ні", "Ні, дякую", "Её", "PÄŤ", "RÓŻA PÓŁ", "NÃO", "São Paulo", "Übergröße", "Příliš žluťoučký", "Tiếng Việt", "Ελληνικά", "مرحبا؟", "”Ä”", "Ärger",
	}
	for want, texts := range map[string][]string{"damaged a:2": damaged, "change a": sound} {
		for _, text := range texts {
			equal(t, text, outcome(t, c, "csv", "key,translation\na,\""+text+"\"\n", dryRun), want)
		}
	}
}

func TestTheFilesThatTranslatorsSendAreRead(t *testing.T) {
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String("key\ttranslation\r\ntrial\tZwölf Tage\r\n")
	namespaces := folder(
		"en/common.json", `{"app": "Weir", "title": "Shop", "save": "Save"}`, "en/cart.json", `{"title": "Cart", "hi": "Try $t(common:app), {{name}}"}`,
		"de/common.json", `{"app": "Wehr"}`, "de/cart.json", `{"hi": "Teste $t(common:app), {{name}}"}`,
	)
	flutter := folder(
		"app_en.arb", `{"a": "A", "sum": "Sum {n}", "@sum": {"placeholders": {"n": {"type": "int", "format": "compact"}}}}`, "app_de.arb", `{"sum": "Summe {n}"}`,
	)
	db := newStore(t)
	for _, tc := range []struct {
		site                fstest.MapFS
		dialect, name, file string
		want                string
	}{
		{shop(), "", "Texte.TXT", utf16, "change trial"},
		{shop(), "", "de.arb", `{"@@locale": "de", "trial": "Zwölf Tage", "@trial": {}}`, "change trial"},
		{shop(), "", "de.yml", "de:\n  trial: Zwölf Tage\n", "change trial"},
		{flutter, "", "app_de.arb", `{"a": "Ä", "sum": "Summe {n}"}`, "change a"},
		{namespaces, "i18next", "de/cart.json", `{"title": "Korb", "hi": "Teste $t(common:app), {{name}}"}`, "change cart:title"},
		{namespaces, "i18next", "cart.json", `{"title": "Korb"}`, "change cart:title"},
		{namespaces, "i18next", "upload.json", `{"title": "Korb", "hi": "Teste $t(common:app), {{name}}"}`, "change cart:title"},
	} {
		c := open(t, i18n.Config{Store: db, Files: tc.site, Format: tc.dialect})
		equal(t, tc.name, outcome(t, c, "", tc.file, i18n.ImportOptions{Name: tc.name, DryRun: true}), tc.want)
	}

	_, err := importFile(t, open(t, i18n.Config{Store: db}), "csv", "key;translation\ntrial;Zw\xf6lf Tage\n", dryRun)
	if !errors.Is(err, i18n.ErrBadFile) || !strings.Contains(err.Error(), ".xlsx") || !strings.Contains(err.Error(), "CSV UTF-8") {
		t.Errorf("a Windows code page: %v", err)
	}
}

func TestAnImportCanBeHeldForApproval(t *testing.T) {
	c := open(t, i18n.Config{Store: newStore(t)})
	var held []i18n.Draft
	hold := func(_ context.Context, changes []i18n.Draft) error { held = changes; return nil }
	equal(t, "report", outcome(t, c, "json", `{"trial": "Zwei Wochen"}`, i18n.ImportOptions{Save: hold}), "change trial")
	equal(t, "before approval", c.Table("de").T("trial"), "14 Tage")
	is(t, "SaveAll", c.SaveAll(t.Context(), held, 0), nil)
	equal(t, "after it", c.Table("de").T("trial"), "Zwei Wochen")
}

func TestAnExportLeavesOutAnEditThatNoLongerFits(t *testing.T) {
	c := open(t, i18n.Config{Store: newStore(t)})
	save(t, c, "de", "hello", "Servus {name}")
	c.Use(readFiles(t, folder("en.json", `{"hello": "Hello {user}"}`, "de.json", `{"hello": "Hallo {user}"}`)))
	var file bytes.Buffer
	is(t, "Export", c.Export(t.Context(), &file, i18n.ExportOptions{Locale: "de", Format: "json", Plain: true}), nil)
	equal(t, "the file", strings.Join(strings.Fields(file.String()), " "), `{ "hello": "Hallo {user}" }`)
}

func TestDecomposedAccentsChangeNothing(t *testing.T) {
	for _, format := range []string{"json", "po", "xliff", "csv"} {
		c := open(t, i18n.Config{Files: folder("en.json", `{"a": "Open", "b": "Size"}`, "de.json", `{"a": "Öffnen", "b": "Größe"}`), Store: newStore(t)})
		file := norm.NFD.String(export(t, c, format))
		save(t, c, "de", "b", "Maße")
		report, err := importFile(t, c, format, file, i18n.ImportOptions{})
		if err != nil || report.Unchanged != 2 {
			t.Errorf("%s: %+v, %v", format, report, err)
		}
	}
}
