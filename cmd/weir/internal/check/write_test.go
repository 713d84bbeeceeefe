package check

import (
	"strings"
	"testing"
)

func xliff(units ...string) string {
	return `<xliff version="2.0" srcLang="en"><file id="f">` + "\n  " + strings.Join(units, "\n  ") + "\n</file></xliff>\n"
}

func TestAddKeysKeepsTheFile(t *testing.T) {
	const view = `{{t "nav.new"}}{{t "cart.full.title"}}{{t "nav.new"}}`
	for _, c := range []struct{ name, file, before, after string }{
		{"flat, with tabs, CRLF and a BOM", en,
			"\ufeff{\r\n\t\"z.b\": \"\\u00e9\",\r\n\r\n\t\"a\": \"<b>A</b>\"\r\n}",
			"\ufeff{\r\n\t\"z.b\": \"\\u00e9\",\r\n\r\n\t\"a\": \"<b>A</b>\",\r\n\t\"nav.new\": \"nav.new\",\r\n\t\"cart.full.title\": \"cart.full.title\"\r\n}"},
		{"nested", en,
			"{\n    \"nav\": {\n        \"z\": \"Z\"\n    },\n    \"a\": \"A\"\n}\n",
			"{\n    \"nav\": {\n        \"z\": \"Z\",\n        \"new\": \"nav.new\"\n    },\n    \"a\": \"A\",\n" +
				"    \"cart\": {\n        \"full\": {\n            \"title\": \"cart.full.title\"\n        }\n    }\n}\n"},
		{"one line, and a message where a group would go", en,
			`{"nav": {}, "cart": "Cart"}`,
			`{"nav": {"new": "nav.new"}, "cart": "Cart","cart.full.title": "cart.full.title"}`},
		{"no file", en, "", "{\n  \"nav.new\": \"nav.new\",\n  \"cart.full.title\": \"cart.full.title\"\n}\n"},
		{"YAML under a locale", "locales/en.yml",
			"# notes\nen:\n  nav:\n    z: |\n      Z\n\n  # more\n  a: A\n",
			"# notes\nen:\n  nav:\n    z: |\n      Z\n    new: \"nav.new\"\n\n  # more\n  a: A\n  cart:\n    full:\n      title: \"cart.full.title\"\n"},
		{"TOML", "locales/en.toml",
			"a = \"A\" # note\n",
			"a = \"A\" # note\n\n[\"nav.new\"]\nother = \"nav.new\"\n\n[\"cart.full.title\"]\nother = \"cart.full.title\"\n"},
		{"XLIFF", "locales/en.xlf",
			xliff(`<unit id="a"><segment><source>A</source></segment></unit>`),
			xliff(`<unit id="a"><segment><source>A</source></segment></unit>`,
				`<unit id="nav.new" name="nav.new"><segment><source>nav.new</source><target>nav.new</target></segment></unit>`,
				`<unit id="cart.full.title" name="cart.full.title"><segment><source>cart.full.title</source><target>cart.full.title</target></segment></unit>`)},
		{"PO", "locales/en.po",
			"msgid \"a\"\nmsgstr \"A\"\n",
			"msgid \"a\"\nmsgstr \"A\"\n\nmsgid \"nav.new\"\nmsgstr \"nav.new\"\n\nmsgid \"cart.full.title\"\nmsgstr \"cart.full.title\"\n"},
	} {
		t.Run(c.name, func(t *testing.T) {
			site := files{index: view}
			if c.before != "" {
				site[c.file] = c.before
			}
			report := site.check(t)
			additions, err := report.AddKeys()
			if err != nil || len(additions) != 1 || additions[0].File != c.file || string(additions[0].Text) != c.after {
				t.Fatalf("%v, %v:\n%q, want\n%q", err, report.Problems, additions, c.after)
			}
			site[c.file] = c.after
			if again, err := site.check(t).AddKeys(); err != nil || len(again) > 0 {
				t.Errorf("a second run adds %v, %v", again, err)
			}
		})
	}
}

func TestAddKeysLeavesABrokenMessageAlone(t *testing.T) {
	addition, err := files{en: `{"a": "{oops"}`, index: `{{t "a"}}`}.check(t).AddKeys()
	if err != nil || len(addition) > 0 {
		t.Errorf("added %v, %v", addition, err)
	}
}

func TestAddKeysRefusesWhatWouldChangeAMessage(t *testing.T) {
	site := files{"locales/en.yaml": "a: |+\n  A\n\n", index: `{{t "b"}}`}
	if addition, err := site.check(t).AddKeys(); err == nil || !strings.Contains(err.Error(), `"a" would change`) {
		t.Errorf("got %q, %v", addition, err)
	}
}

func TestNamespacedKeys(t *testing.T) {
	report := files{
		"locales/en/admin.json": `{"a": "A", "idle": "I"}`, "locales/en/common.json": `{"b": "B"}`,
		index: `{{t "a"}}{{t "common:b"}}{{t "admin:new"}}{{t "plain"}}`,
	}.check(t)
	if report.Warnings != 1 || report.Problems[2].Key != "admin:idle" {
		t.Errorf("only admin:idle is unused, but the problems are %v", report.Problems)
	}
	additions, err := report.AddKeys()
	if err != nil || len(additions) != 2 ||
		!strings.Contains(string(additions[0].Text), `"I","new": "admin:new"`) || !strings.Contains(string(additions[1].Text), `"B","plain": "plain"`) {
		t.Errorf("added %q, %v", additions, err)
	}
}
