package format_test

import (
	"encoding/json"
	"errors"
	"io"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/weir/weir/i18n/format"
	"github.com/weir/weir/i18n/message"
)

// checkLoad requires a FileError, or messages whose ICU text parses.
func checkLoad(t *testing.T, setting format.Format, name, text string) error {
	c, err := files{name: text}.load(setting)
	if err != nil {
		if _, ok := errors.AsType[*format.FileError](err); !ok {
			t.Fatalf("not a FileError: %v", err)
		}
		return err
	}
	for id, m := range messagesOf(c) {
		if _, err := message.Parse(message.ICU, m.ICU(), id[0]); err != nil && len(m.ICU()) <= message.MaxLength {
			t.Fatalf("%q: %v", m.ICU(), err)
		}
	}
	return nil
}

// FuzzTrees reaches JSON, ARB, YAML and TOML in each dialect, and holds the JSON parser to encoding/json's verdict.
func FuzzTrees(f *testing.F) {
	names := []string{"pl.json", "pl.arb", "pl.yml", "pl.toml"}
	settings := []format.Format{"", format.I18next, format.GoI18n, format.Rails}
	f.Add(uint8(0), uint8(0), `{"a": {"b": ["\u00e9 {n, plural, other {#}}", 1.5e3, null, true]}}`)
	f.Add(uint8(0), uint8(1), `{"a": "$t(b, {\"count\": {{n}}})", "b": "x", "b_one": "{{count}}", "b_ordinal_other": "y", "c_plural": "z"}`)
	f.Add(uint8(0), uint8(2), `[{"id": "a", "translation": {"one": "{{.A}}", "other": "x"}}]`)
	f.Add(uint8(1), uint8(0), `{"@@locale": "pl", "a": "{n}", "@a": {"placeholders": {"n": {"format": "currency", "optionalParameters": {"decimalDigits": 1}}}}}`)
	f.Add(uint8(2), uint8(0), "pt:\n  a: &a {zero: z, one: x, other: '%{count}'}\n  b: {<<: [*a]}\n  c: :a\n---\npl:\n  d: [1, ~]\n")
	f.Add(uint8(3), uint8(0), "a.b = \"\"\"x\"\"\" # c\n[c]\none = '{{.}}'\nother = 'y'\n[[d]]\ne = [{f = 1}]\n")
	f.Fuzz(func(t *testing.T, name, setting uint8, text string) {
		err := checkLoad(t, settings[setting%4], names[name%4], text)
		if name%4 > 1 || !strings.HasPrefix(text, "{") {
			return
		}
		if valid := json.Valid([]byte(text)); valid && err != nil && strings.Contains(err.Error(), "invalid JSON") || !valid && err == nil {
			t.Fatalf("encoding/json says valid = %v, but the error is %v", valid, err)
		}
	})
}

func FuzzGettext(f *testing.F) {
	f.Add(false, polishPO)
	f.Add(true, "\xde\x12\x04\x95\x00\x00\x00\x00\x01\x00\x00\x00\x14\x00\x00\x00\x1c\x00\x00\x00"+
		"\x05\x00\x00\x00\x24\x00\x00\x00\x04\x00\x00\x00\x29\x00\x00\x00c\x04a\x00bx\x00%d")
	f.Fuzz(func(t *testing.T, compiled bool, text string) {
		_ = checkLoad(t, "", map[bool]string{false: "pl.po", true: "pl.mo"}[compiled], text)
	})
}

// FuzzImport reaches XLIFF and CSV, and requires that whatever is imported survives every codec.
func FuzzImport(f *testing.F) {
	for i, codec := range allCodecs {
		f.Add(uint8(i), export(f, codec, sample))
	}
	f.Add(uint8(2), `<xliff srcLang="en"><file><unit id="a"><originalData><data id="d">%s</data></originalData><segment><source>a</source>`+
		`<target order="2"><pc id="1"><ph id="2" dataRef="d"/></pc><sc id="3"/><cp hex="1"/><x id="START_LINK"/><ec startRef="3"/></target></segment></unit></file></xliff>`)
	f.Fuzz(func(t *testing.T, codec uint8, text string) {
		doc, err := format.Import(strings.NewReader(text), allCodecs[codec%4], format.ImportOptions{Locale: "pt-BR"})
		if err != nil || !utf8.ValidString(text) {
			return
		}
		for _, codec := range allCodecs {
			if format.Export(io.Discard, codec, doc) == nil {
				checkRoundTrip(t, codec, doc)
			}
		}
	})
}
