package format_test

import (
	"strings"
	"testing"

	"github.com/weir/weir/i18n/format"
)

func TestAGuessNeverOverrulesTheSetting(t *testing.T) {
	catalogs := map[format.Format][]string{
		format.ICU:     {`{"a": "Hi {name}"}`, `{"a": "{n, plural, one {{x}} other {{x}s}}"}`},
		format.I18next: {`{"a": "Hi {{name}}"}`, `{"a_one": "item", "a_other": "items"}`},
		format.GoI18n:  {`{"a": "Hi {{.Name}}"}`, `{"a": {"one": "item", "other": "items"}}`, `{"a": {"other": "Hi"}}`},
	}
	for dialect, texts := range catalogs {
		advice := "set `format` to " + string(dialect)
		for _, text := range texts {
			for setting := range catalogs {
				c, err := files{"en.json": text}.load(setting)
				if err != nil {
					t.Fatalf("%s as %s: %v", text, setting, err)
				}
				if warned := len(c.Problems) > 0 && c.Problems[0].Warning && strings.Contains(c.Problems[0].Error(), advice); warned != (setting != dialect) {
					t.Errorf("%s as %s: %v", text, setting, c.Problems)
				}
			}
			if dialect != format.ICU {
				refuse(t, "", files{"en.json": text}, "en.json:1", advice)
			}
		}
	}
	refuse(t, "", files{"en.json": `{"a": {"message": "Hi $1", "description": "x"}}`}, "`format`")

	c, err := files{"en.json": `{"a": "Hi {name}"}`, "de.json": `{"a": "Hallo {{name}}"}`}.load("")
	if err != nil || len(c.Problems) != 1 {
		t.Errorf("one slip must be one broken message: %v", err)
	}
}

func TestAShapeThatIsCertainNeedsNoSetting(t *testing.T) {
	for _, setting := range []format.Format{"", format.Rails} {
		expect(t, setting, files{"eu.yml": "eu:\n  a: '%{count} segundu'\n  b: '%{count} minutu'\n"}, "eu a = {count} segundu", "eu b = {count} minutu")
		expect(t, setting, files{"en.yml": "en: {}", "client.bci.yml": "bci: {a: '%{n}'}", "client.en.yml": "en: {}"}, "bci client:a = {n}")
	}
	expect(t, "", files{"en.yml": "en: {a: '%{n}', b: '{{x}}', c: '{{y}}'}"}, "en a = {n}", "en b = '{{'x'}}'", "en c = '{{'y'}}'")
	expect(t, "", files{"en.json": `{"en": {"a": "Hi %{name}"}}`}, "en a = Hi {name}")
	expect(t, "", files{"en.json": `{"a": "l'{name}", "@a": {"description": "x"}}`}, "en a = l''{name}")
	expect(t, "", files{"en.json": `[{"id": "a", "translation": "Hi {{.N}}"}]`}, "en a = Hi {N}")
	expect(t, format.XLIFF, files{"messages+intl-icu.en.yaml": "a: '%a% %b%'\nb: '%c%'"}, "en a = %a% %b%", "en b = %c%")
	expect(t, "", files{"en.yml": `a: "Hi %{name}"`}, "en a = Hi {name}")
	expect(t, format.Rails, files{"en.yml": "base: &base {a: x}\nen: {<<: *base}"}, "en a = x")
	expect(t, "", files{"en.yml": "en: {a: '5%{x}', b: '{y}', c: '{z}'}"}, "en a = 5%{x}", "en b = {y}", "en c = {z}")
	expect(t, "", files{"tr.json": `{"a": "%{n}"}`}, "tr a = %{n}")
}
