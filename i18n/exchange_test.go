package i18n_test

import (
	"bytes"
	"os"
	"strings"
	"testing"

	"github.com/weir/weir/i18n"
	"github.com/weir/weir/internal/testenv"
)

func export(t *testing.T, c *i18n.Catalog, format string) string {
	t.Helper()
	var file bytes.Buffer
	is(t, "Export", c.Export(t.Context(), &file, i18n.ExportOptions{Locale: "de", Format: format}), nil)
	return file.String()
}

func TestAnImportIsAllOrNothing(t *testing.T) {
	c := open(t, i18n.Config{Store: newStore(t)})
	options := i18n.ImportOptions{Locale: "de", Format: "json"}
	report, err := c.Import(t.Context(), strings.NewReader(`{"trial": "gut", "hello": "{nick}", "only": "{"}`), options)
	if err == nil || report.Applied || len(report.Invalid) != 2 {
		t.Errorf("got %+v, %v", report, err)
	}
	_, err = c.Import(t.Context(), strings.NewReader(`{"trial": `), options)
	is(t, "a broken file", err, i18n.ErrBadFile)
	equal(t, "revision", c.Stats().Revision, 0)
}

func TestRealCatalogsComeBackUnchanged(t *testing.T) {
	for set, dialect := range map[string]string{
		"icu-json": "", "i18next-json": "i18next", "rails-yaml": "", "go-i18n-json": "go-i18n", "gettext-po": "", "xliff-2.0": "", "arb": "",
	} {
		t.Run(set, func(t *testing.T) {
			c := open(t, i18n.Config{Files: os.DirFS(testenv.Corpus(t, set)), Format: dialect, Store: newStore(t)})
			for _, format := range []string{"json", "po", "xliff", "csv"} {
				report, err := c.Import(t.Context(), strings.NewReader(export(t, c, format)), i18n.ImportOptions{Locale: "de", Format: format})
				if err != nil || report.Unchanged == 0 || len(report.Changes)+len(report.Conflicts) > 0 {
					t.Errorf("%s: %d unchanged, %.3v changed: %v", format, report.Unchanged, report.Changes, err)
				}
			}
		})
	}
}

func TestABrokenMessageSurvivesExportAndImport(t *testing.T) {
	c := open(t, i18n.Config{Files: folder("en.json", `{"a": "Hi {name}"}`, "de.json", `{"a": "Hallo {name"}`), Store: newStore(t)})
	for _, format := range []string{"json", "po", "xliff", "csv"} {
		report, err := c.Import(t.Context(), strings.NewReader(export(t, c, format)), i18n.ImportOptions{Locale: "de", Format: format})
		if err != nil || report.Unchanged != 1 {
			t.Errorf("%s: %+v, %v", format, report, err)
		}
	}
}

func TestExportedJSONKeepsTheShapeOfItsFile(t *testing.T) {
	const german = `{
	"nav": {
		"out": "Abmelden",
		"in": "Anmelden",
		"later": ""
	},
	"days": [
		"Mo",
		"Di"
	],
	"a.b": "flach",
	"noted": {
		"defaultMessage": "Text",
		"description": "for translators"
	}
}
`
	c := open(t, i18n.Config{Store: newStore(t), Files: folder(
		"en.json", `{"days": ["Mon", "Tue"], "nav": {"in": "In", "out": "Out", "help": "Help"}, "cart": {"title": "Cart"}}`, "de.json", german,
	)})
	plain := func() string {
		var file bytes.Buffer
		is(t, "Export", c.Export(t.Context(), &file, i18n.ExportOptions{Locale: "de", Format: "json", Plain: true}), nil)
		return file.String()
	}
	equal(t, "without edits", plain(), german)
	before, _, _ := strings.Cut(export(t, c, "json"), ",\n\t\"@@export\"")
	equal(t, "with the record for an import", before+"\n}\n", german)

	for key, text := range map[string]string{"nav.in": "Einloggen", "days.1": "Die", "nav.help": "Hilfe", "cart.title": "Korb"} {
		save(t, c, "de", key, text)
	}
	want := strings.NewReplacer("Anmelden", "Einloggen", `"Di"`, `"Die"`,
		`"later": ""`, "\"later\": \"\",\n\t\t\"help\": \"Hilfe\"",
		"\t}\n}", "\t},\n\t\"cart\": {\n\t\t\"title\": \"Korb\"\n\t}\n}").Replace(german)
	equal(t, "with edits", plain(), want)
	report, err := c.Import(t.Context(), strings.NewReader(want), i18n.ImportOptions{Locale: "de", Format: "json"})
	if err != nil || report.Unchanged != 8 || len(report.Changes)+len(report.Conflicts) > 0 {
		t.Errorf("import: %+v, %v", report, err)
	}
}
