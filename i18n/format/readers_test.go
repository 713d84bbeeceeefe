package format_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/weir/weir/i18n/format"
	"github.com/weir/weir/internal/testenv"
)

func TestI18next(t *testing.T) {
	c := expect(t, format.I18next, files{
		"en.json": `{"app": "Weir", "file_zero": "none", "file_one": "a file", "file_other": "{{count}} files",
			"friend": "friend", "friend_male_one": "him", "friend_male_other": "them", "step_one": "First", "step_two": "Second",
			"place_ordinal_one": "{{count}}st", "place_ordinal_other": "{{count}}th", "tag": "Tag", "tag_other": "{{count}} tags", "old": "day", "old_plural": "days",
			"nav": {"sum": "$t(app): $t(file, {\"count\": {{n}}}), $t(file, {\"count\": 1}), $t(friend, {\"context\": \"male\", \"count\": 2})"},
			"loop": "$t(loop)"}`,
		"pl.json": `{"hi": "$t(app) {{a}}", "file_one": "plik", "file_few": "pliki", "file_many": "plików", "file_other": ""}`,
	},
		"en app = Weir",
		"en file = {count, plural, =0 {none} one {a file} other {{count} files}}",
		"en friend = friend",
		"en friend_male = {count, plural, one {him} other {them}}",
		"en step_one = First", "en step_two = Second",
		"en place = {count, selectordinal, one {{count}st} other {{count}th}}",
		"en tag = {count, select, undefined {Tag} other {{count, plural, one {Tag} other {{count} tags}}}}",
		"en old = {count, select, undefined {day} other {{count, plural, one {day} other {days}}}}",
		"en nav.sum = Weir: {n, plural, =0 {none} one {a file} other {{n} files}}, a file, them",
		"pl hi = Weir {a}",
		"pl file = {count, plural, one {plik} few {pliki} many {plików} other {plików}}",
		`en.json:5: loop: the nested key "loop" includes itself, or too much text (at character 1)`)
	if !c.SuffixContexts {
		t.Error("contexts must be looked up by suffix")
	}
}

func TestGoI18n(t *testing.T) {
	const cats = "cats = {count, plural, one {a cat} other {{N} cats}}"
	expect(t, format.GoI18n, files{
		"active.de.json": `{"cats": {"description": "d", "One": "a cat", "other": "<<.N>> cats", "leftDelim": "<<", "rightDelim": ">>"}, "form": {"title": "T", "description": "D"}}`,
		"en-US.all.json": `[{"id": "cats", "translation": {"one": "a cat", "other": "{{.N}} cats"}}, {"id": "hi", "translation": "Hi"}]`,
	}, "de "+cats, "de form.title = T", "de form.description = D", "en-US "+cats, "en-US hi = Hi")

	c := expect(t, "", files{
		"active.de.toml":    "hi = '''[Hi]\r\n'''\r\n\r\n[pets.cats] # a.b\nhash = 'x'\none = 'a cat'\nother = '{{.N}} cats'\n",
		"translate.de.toml": "hi = 'to do'",
		"fr.yaml":           "kittens:\n  id: cats\n  one: a cat\n  other: '{{.N}} cats'\nhi:\n  other: Salut\n",
	}, "de hi = [Hi]\n", "de pets."+cats, "fr "+cats, "fr hi = Salut")
	if line := c.Locales["de"][1].Line; line != 4 {
		t.Errorf("pets.cats is on line %d, want 4", line)
	}
}

func TestYAML(t *testing.T) {
	expect(t, "", files{"no.yml": "no: Nei\nyes: Ja\nv: 1.10\nhi: '{n, number} x'\n"}, "no no = Nei", "no yes = Ja", "no v = 1.10", "no hi = {n, number} x")
	expect(t, "", files{"de.yml": "de:\n  a: '{n, plural, other {#}}'\n"}, "de a = {n, plural, other {#}}")
	expect(t, "", files{"messages.de.yaml": "hi: 'Hallo %name%'\n"}, "de hi = Hallo {name}")
}

func TestRails(t *testing.T) {
	expect(t, "", files{"devise.yml": `
pt-BR:
  base: &base {save: Salvar, sep: ""}
  form: {<<: *base, save: Gravar}
  again: :form.save
  items: {one: um, other: "%{count} itens"}
  gender: {male: M, other: O}
en:
  inbox: {zero: empty, one: one, other: "%{count}"}
`},
		"en inbox = {count, plural, =0 {empty} one {one} other {{count}}}",
		"pt-BR base.save = Salvar", "pt-BR base.sep = ", "pt-BR form.save = Gravar", "pt-BR form.sep = ", "pt-BR again = Gravar",
		"pt-BR items = {count, plural, =1 {um} one {{count} itens} other {{count} itens}}",
		"pt-BR gender.male = M", "pt-BR gender.other = O")
}

func TestRailsPluralRules(t *testing.T) {
	const two, four = "{one: one, other: other}", "{one: one, few: few, many: many, other: other}"
	for _, c := range []struct {
		locale, forms string
		count         any
		want          string
	}{
		{"pt", two, 0, "other"}, {"pt", two, 1, "one"}, {"pt", two, 1.5, "other"}, {"da", two, 0.5, "other"},
		{"hi", two, 0, "one"}, {"hi", two, 0.5, "other"}, {"fil", two, 2, "other"}, {"fa", two, 1, "other"},
		{"is", two, 21, "one"}, {"mk", two, 111, "other"}, {"lv", two, 0, "other"}, {"lv", two, 21, "one"},
		{"mt", four, 2, "few"}, {"mt", four, 111, "many"}, {"kw", "{one: one, two: two, other: other}", 22, "other"},
	} {
		catalogs, err := files{"app.yml": c.locale + ": {n: " + c.forms + "}"}.load(format.Rails)
		if err != nil {
			t.Fatal(err)
		}
		if got, _ := catalogs.Locales[c.locale][0].Message.Format("count", c.count); got != c.want {
			t.Errorf("%s %v = %q, want %q", c.locale, c.count, got, c.want)
		}
	}
}

func TestI18nextMissingOrdinalForms(t *testing.T) {
	expect(t, format.I18next, files{"en.json": `{"n": "plain", "n_ordinal_one": "st", "n_ordinal_other": "th"}`},
		"en n = {count, select, undefined {plain} other {{count, selectordinal, one {st} two {plain} few {plain} other {th}}}}")
}

const polishPO = `msgid ""
msgstr ""
"Content-Type: text/plain; charset=ISO-8859-2\n"
"Plural-Forms: nplurals=3; plural=(n==1 ? 0 : n%10>=2 && n%10<=4 && (n%100<10 "
"|| n%100>=20) ? 1 : 2);\n"

msgid "%d file"
msgid_plural "%d files"
msgstr[0] "plik"
msgstr[1] "%d pliki"
msgstr[2] "%d plik` + "\xf3" + `w"

#, fuzzy
#~ msgid "Old"
#~ msgstr "Stary"

msgctxt "month"
msgid "May"
msgstr "m" "\141j\t\"5\""

#, fuzzy
msgid "Unsure"
msgstr "Niepewny"

msgid "Untranslated"
msgstr ""

#, c-format
msgid "%<PRIu64> B"
msgstr "%<PRIu64> b"
`

var polish = []string{
	"pl %d file = {count, plural, one {plik} few {{count} pliki} many {{count} plików} other {{count} plików}}",
	"pl month|May = maj\t\"5\"",
	"pl %<PRIu64> B = {0} b",
}

func TestPO(t *testing.T) {
	english := []string{"en %d file = {count, plural, one {{count} file} other {{count} files}}", "en month|May = May", "en Unsure = Unsure", "en Untranslated = Untranslated", "en %<PRIu64> B = {0} B"}
	expect(t, "", files{"pl/LC_MESSAGES/app.po": polishPO, "pl/LC_MESSAGES/app.mo": "stale"}, slices.Concat(english, polish)...)
	expect(t, "", files{"en.po": "#, no-c-format\nmsgid \"5%d\"\nmsgstr \"\"\n"}, "en 5%d = 5%d")
}

func TestMOOfEitherByteOrder(t *testing.T) {
	for _, order := range []string{"little", "big"} {
		source := filepath.Join(t.TempDir(), "pl.po")
		if err := os.WriteFile(source, []byte(polishPO), 0o600); err != nil {
			t.Fatal(err)
		}
		compiled, err := exec.Command(testenv.Program(t, "msgfmt"), "--endianness="+order, "-o", "-", source).Output()
		if err != nil {
			t.Fatal(err)
		}
		c, err := files{"pl.mo": string(compiled)}.load("")
		if err != nil {
			t.Fatal(err)
		}
		if got := listing(c)[len(polish):]; !slices.Equal(got, polish) {
			t.Errorf("%s-endian: %q", order, got)
		}
		refuse(t, "", files{"pl.mo": string(compiled[:len(compiled)-9])}, "damaged")
	}
}

func xliff12(units string) string {
	return `<xliff version="1.2"><file source-language="en" target-language="de"><body>` + units + `</body></file></xliff>`
}

func TestXLIFF12(t *testing.T) {
	c := expect(t, "", files{"app.xlf": xliff12(`<group>
		<trans-unit id="x1" resname="hi"><source>Hi</source><target>Hallo %name%, <ph id="1">{{user}}</ph> <x id="n"/></target>
			<alt-trans><target>no</target></alt-trans></trans-unit></group>
		<trans-unit id="2"><source>Read it</source><target>
			<g id="1" ctype="bold">Lies</g> <bpt id="2">&lt;a href="x"></bpt><mrk mtype="term">es</mrk><ept id="2">&lt;/a></ept><x id="3" ctype="lb"/>
		</target></trans-unit>
		<trans-unit id="angular"><source>Items</source><target>{N, plural, =1 {<x id="START_BOLD_TEXT"/>eins<x id="CLOSE_BOLD_TEXT"/>} other {l'<x id="INTERPOLATION" equiv-text="{{ n }}"/>}}</target></trans-unit>
		<trans-unit id="todo"><source>Later</source><target state="needs-translation">Later</target></trans-unit>
		<trans-unit id="none"><source>Never</source></trans-unit>`)},
		"de hi = Hallo {name}, {user} {n}", "de Read it = <b>Lies</b> <a>es</a><br/>", "de angular = {N, plural, =1 {<b>eins</b>} other {l''{n}}}")
	if c.Aliases["Items"] != "angular" {
		t.Errorf("aliases are %v", c.Aliases)
	}
}

func TestXLIFFUnitsThatShareASourceGoByID(t *testing.T) {
	unit := func(id, target string) string {
		return `<trans-unit id="` + id + `"><source>Open</source><target>` + target + `</target></trans-unit>`
	}
	german := xliff12(unit("1", "Öffnen") + unit("2", "Geöffnet"))
	in := func(locale, units string) string { return strings.Replace(xliff12(units), `"de"`, `"`+locale+`"`, 1) }
	c := expect(t, "", files{
		"en.xlf": in("en", unit("1", "")+unit("2", "")), "de.xlf": german,
		"fr.xlf": in("fr", unit("1", "Ouvrir")), "pl.xlf": in("pl", unit("7", "Otwarte")),
	}, "de 1 = Öffnen", "de 2 = Geöffnet", "en 1 = Open", "en 2 = Open", "fr 1 = Ouvrir", "pl 2 = Otwarte")
	if c.Aliases["Open"] != "2" {
		t.Errorf("aliases are %v", c.Aliases)
	}
	if doc, err := format.Import(strings.NewReader(german), format.XLF, format.ImportOptions{}); err != nil || len(doc.Units) != 2 {
		t.Errorf("imported %v, %v", doc.Units, err)
	}
}

func TestXLIFFPlaceholdersPairByID(t *testing.T) {
	value := func(id, name string) string { return `<x id="` + id + `" equiv-text="{{ ` + name + ` }}"/>` }
	unit := func(id, source, target string) string {
		return `<trans-unit id="` + id + `"><source>` + source + `</source><target>` + target + `</target></trans-unit>`
	}
	const link = `<x id="START_LINK" equiv-text="&lt;a title=&quot;{{ t }}&quot;&gt;"/>hier<x id="CLOSE_LINK" equiv-text="&lt;/a &gt;"/>`
	expect(t, "", files{
		"messages.xlf": `<xliff version="1.2"><file source-language="en"><body>` + unit("stale", value("INTERPOLATION", "today"), "") + `</body></file></xliff>`,
		"messages.de.xlf": xliff12(
			unit("renamed", value("INTERPOLATION", "user"), value("INTERPOLATION", "name")) +
				unit("swapped", value("PH", "a")+value("PH_1", "b"), value("PH_1", "a")+`<x id="PH"/>`) +
				unit("renumbered", `<ph id="1">{a}</ph> <ph id="2">{b}</ph>`, `<ph id="1">{b}</ph> <ph id="2">{a}</ph>`) +
				unit("stale", value("INTERPOLATION", "before"), value("INTERPOLATION", "before")) +
				unit("link", link, link)),
		"messages.fr.xlf": `<xliff version="2.0" srcLang="en" trgLang="fr"><file><unit id="two"><segment>
			<source><ph id="0" equiv="PH" disp="{{ a }}"/><ph id="1" equiv="PH_1" disp="{{ b }}"/></source>
			<target><ph id="0" equiv="PH_1" disp="{{ y }}"/><ph id="1" equiv="PH" disp="{{ x }}"/></target></segment></unit></file></xliff>`,
	}, "de renamed = {user}", "de swapped = {b}{a}", "de renumbered = {b} {a}", "de stale = {today}", "de link = <a>hier</a>",
		"en stale = {today}", "fr two = {b}{a}")
}

func TestNotesForTranslators(t *testing.T) {
	for name, text := range map[string]string{
		"en.json": `{"k": {"defaultMessage": "Open", "description": "A verb"}}`,
		"en.arb":  `{"k": "Open {n}", "@k": {"description": "A verb"}}`,
		"en.toml": "[k]\ndescription = 'A verb'\nother = 'Open'",
		"de.po":   "#. A verb\n#: menu.c:3\nmsgid \"Open\"\nmsgstr \"\"\n",
		"en.xlf":  xliff12(`<trans-unit id="k"><source>Open</source><note from="description">A verb</note></trans-unit>`),
		"en.xliff": `<xliff version="2.0" srcLang="en"><file><unit id="k"><notes><note category="location">a.html:3</note><note>A verb</note></notes>
			<segment><source>Open</source></segment></unit></file></xliff>`,
	} {
		if c, err := (files{name: text}).load(""); err != nil || len(c.Locales["en"]) != 1 || c.Locales["en"][0].Note != "A verb" {
			t.Errorf("%s: %v, %v", name, c, err)
		}
	}
}

func TestXLIFF20(t *testing.T) {
	expect(t, "", files{
		"en.xlf": `<xliff version="2.0" srcLang="en"><file id="f"><unit id="hi"><segment><source>Hi</source></segment></unit></file></xliff>`,
		"de.xlf": `<?xml version="1.0" encoding="ISO-8859-1"?><xliff version="2.0" srcLang="en" trgLang="de"><file id="f">
			<unit id="hi"><originalData><data id="d1">%user%</data><data id="d2">&lt;em></data></originalData>
			<segment><source>A</source><target order="3"><pc id="1" dataRefStart="d2">` + "\xfc" + `</pc><cp hex="0021"/></target></segment>
			<ignorable><source> </source></ignorable>
			<segment><source>B</source><target order="1"><sc id="2"/><ph id="3" dataRef="d1"/><ec startRef="2"/></target></segment></unit>
			<unit id="half"><segment><source>A</source><target>A</target></segment><segment><source>B</source></segment></unit></file></xliff>`,
	}, "de hi = <2>{user}</2> <em>ü</em>!", "en hi = Hi")
}

func TestARBTakesFormatsFromTheTemplate(t *testing.T) {
	expect(t, "", files{
		"app_en.arb": `{"paid": "{sum} on {day}", "@paid": {"placeholders": {
			"sum": {"type": "double", "format": "currency", "optionalParameters": {"symbol": "€", "decimalDigits": 0}}, "day": {"type": "DateTime", "format": "yMMMd"}}}}`,
		"french.arb": `{"@@locale": "fr", "paid": "{sum} l'{day}"}`,
	},
		"en paid = {sum, number, ::unit-width-narrow currency/EUR .} on {day, date, ::yMMMd}",
		"fr paid = {sum, number, ::unit-width-narrow currency/EUR .} l''{day, date, ::yMMMd}")
}
