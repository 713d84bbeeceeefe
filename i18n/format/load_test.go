package format_test

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"unicode/utf16"

	"github.com/weir/weir/i18n/format"
)

type files map[string]string

func (f files) load(setting format.Format) (*format.Catalogs, error) {
	return format.Load(f.folder(), format.Options{Format: setting})
}

func (f files) folder() fstest.MapFS {
	fsys := fstest.MapFS{}
	for name, text := range f {
		fsys[name] = &fstest.MapFile{Data: []byte(text)}
	}
	return fsys
}

// listing shows each entry as "locale context|key = ICU", and then each problem.
func listing(c *format.Catalogs) (lines []string) {
	for _, locale := range slices.Sorted(maps.Keys(c.Locales)) {
		for _, e := range c.Locales[locale] {
			lines = append(lines, fmt.Sprintf("%s %s = %s", locale, strings.TrimPrefix(e.Context+"|"+e.Key, "|"), e.Message.ICU()))
		}
	}
	for _, p := range c.Problems {
		lines = append(lines, p.Error())
	}
	return lines
}

func expect(t *testing.T, setting format.Format, f files, want ...string) *format.Catalogs {
	t.Helper()
	c, err := f.load(setting)
	if err != nil {
		t.Fatal(err)
	}
	if got := listing(c); !slices.Equal(got, want) {
		t.Errorf("got:\n%s\nwant:\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
	return c
}

func refuse(t *testing.T, setting format.Format, f files, want ...string) {
	t.Helper()
	_, err := f.load(setting)
	for _, part := range want {
		if _, ok := errors.AsType[*format.FileError](err); !ok || !strings.Contains(err.Error(), part) {
			t.Errorf("%.80q: %.200v, want %q", slices.Collect(maps.Values(f)), err, part)
		}
	}
}

func TestICUJSON(t *testing.T) {
	expect(t, "", files{
		"en.json": `{"form": {"title": "T", "description": "D", "other": "O"}, "a.b": "\u00e9\n{x}", "steps": ["x", 2], "none": null, "blank": "",
			"extracted": {"defaultMessage": "E", "description": "note", "file": "a.js", "line": 3}}`,
		"de.json":    "{\n\"blank\": \"\",\n\"a.b\": \"Hallo {x\",\n\"ok\": \"1\",\n\"ok\": \"2\"}",
		"notes.json": `{}`, "README.md": "#", ".git/fr.json": "{", "._en.json": "\x00",
	},
		"de ok = 2",
		"en form.title = T", "en form.description = D", "en form.other = O", "en a.b = é\n{x}", "en steps.0 = x", "en steps.1 = 2", "en blank = ", "en extracted = E",
		"notes.json: the file is not read, because neither its name nor its folder's is a locale: name it for its language, as in de.json or pt_BR/notes.json, or move it out of this folder",
		`de.json:3: a.b: this "{" is never closed (at character 7)`,
		"de.json:4: ok: the key is also defined at de.json:5, whose text is used")
}

func TestAMissingFolderHasNoLocales(t *testing.T) {
	c, err := format.Load(os.DirFS(filepath.Join(t.TempDir(), "locales")), format.Options{})
	if err != nil || len(c.Locales) != 0 {
		t.Errorf("got %v, %v", c, err)
	}
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	for name, text := range map[string]string{
		"de.json": "{\n\"k\": \"Grüße\"\n}\n",
		"de.arb":  "{\n\"k\": \"Grüße\"\n}\n",
		"de.yml":  "# title\n\nk: Grüße\n",
		"de.toml": "# title\n\nk = \"Grüße\"\n",
		"de.po":   "msgid \"\"\nmsgstr \"X-Message-Syntax: icu\\n\"\n\nmsgid \"k\"\nmsgstr \"Grüße\"\n",
		"de.xlf":  "<?xml version=\"1.0\"?>\n" + xliff12(`<trans-unit id="k"><source>k</source><target>Grüße</target></trans-unit>`),
	} {
		for _, saved := range []string{text, "\ufeff" + text, strings.ReplaceAll(text, "\n", "\r\n"), inUTF16(text)} {
			expect(t, "", files{name: saved}, "de k = Grüße")
		}
		refuse(t, "", files{name: strings.ReplaceAll(text, "ü", "\xfc")}, name, "UTF-8")
	}
}

func TestAFileThatDoesNotParseGivesFileLineAndCause(t *testing.T) {
	for _, c := range [][4]string{
		{"de.json", "{\n\"a\": \"x\"\n\"b\": \"y\"}", "de.json:3:", `expected "," or "}"`},
		{"de.json", "{\n\"a\": \"x\n}", "de.json:2:", "not closed"},
		{"de.json", "{\n\"a\": \"\\q\"}", "de.json:2:", "escape"},
		{"de.json", "{\"a\": \"x\"}\n{}", "de.json:2:", "end of the file"},
		{"de.json", "{\n\"a\": \"x\",\n}", "de.json:2:", "no comma"},
		{"de.json", "// note\n{}", "de.json:1:", "comments"},
		{"de.json", "\n", "de.json:", "empty"},
		{"de.yml", "a:\n\tb: x\n", "de.yml:2:", "tabs"},
		{"de.yml", "a: x\nb: y: z\n", "de.yml:2:", "invalid YAML"},
		{"de.yml", "a: x\nb: {name}\n", "de.yml:2:", "quotes"},
		{"de.toml", "a = 'x'\nb = y\n", "de.toml:2:", "invalid TOML"},
		{"de.po", "msgid \"a\"\nmsgstr \"x\" y\"\n", "de.po:2:", "quote"},
		{"de.po", "msgid \"a\"\nmsgid \"b\"\n", "de.po:2:", "unexpected"},
		{"de.po", "msgid \"\"\nmsgstr \"Plural-Forms: plural=n +;\"\n", "de.po:1:", "plural rule"},
		{"de.mo", "plain text, not a catalog", "de.mo:", "not an MO file"},
		{"de.xlf", "<xliff>\n<file></xliff>", "de.xlf:2:", "invalid XML"},
		{"de.arb", "{\n\"a\": {\"b\": \"x\"}}", "de.arb:2:", "must be a string"},
	} {
		refuse(t, "", files{c[0]: c[1]}, c[2], c[3])
	}
}

func TestLimits(t *testing.T) {
	bomb := "a0: &a0 [x, x]\n"
	for i := range 12 {
		bomb += fmt.Sprintf("a%d: &a%[1]d [%s]\n", i+1, strings.Repeat(fmt.Sprintf("*a%d,", i), 10))
	}
	for _, c := range [][3]string{
		{"de.json", strings.Repeat(" ", format.MaxFileSize+1), "larger than 32 MiB"},
		{"de.json", strings.Repeat("[", 1e5), "nested"},
		{"de.json", `{"` + strings.Repeat("k", 2000) + `": {"a": "b"}}`, "longer than"},
		{"de.yml", strings.Repeat("[", 100) + strings.Repeat("]", 100), "nested"},
		{"de.yml", strings.Repeat("[", 1e5), "nested"},
		{"de.yml", "a: &a [*a]", "nested"},
		{"de.yml", bomb, "aliases"},
		{"de.yml", "de:\n  a: " + strings.Repeat("x", 60_000) + strings.Repeat("\n  b: :a", 200), "refer to other keys"},
		{"de.toml", "a = " + strings.Repeat("[", 1e5), "nested"},
		{"de.toml", strings.Repeat("a.", 1e5) + "a = 1", "nested"},
		{"de.xlf", strings.Repeat("<a>", 1e5), "nested"},
		{"de.xlf", `<!DOCTYPE x [<!ENTITY a "b">]><xliff>&a;</xliff>`, "entity"},
	} {
		refuse(t, "", files{c[0]: c[1]}, c[2])
	}
}

func TestLongFilesAreDecodedWhole(t *testing.T) {
	text := "{" + strings.Repeat("\"k\": \"Grüße 👋\",\n", 500) + `"last": "ü"}`
	for _, saved := range []string{text, "\ufeff" + text, inUTF16(text)} {
		expect(t, "", files{"de.json": saved}, "de k = Grüße 👋", "de last = ü")
	}
	refuse(t, "", files{"de.json": strings.Replace(text, `"ü"`, "\"\xfc\"", 1)}, "de.json:501:", "UTF-8")
	refuse(t, "", files{"de.json": "\ufeff{\n\"a\": \"Gr\xfc\xdfe\"}"}, "de.json:2:", "UTF-8")
}

func inUTF16(text string) string {
	wide := []byte{0xff, 0xfe}
	for _, unit := range utf16.Encode([]rune(text)) {
		wide = append(wide, byte(unit), byte(unit>>8))
	}
	return string(wide)
}
