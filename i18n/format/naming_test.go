package format_test

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/weir/weir/i18n/format"
)

const oneMessage = `{"k": "v"}`

func TestFileNames(t *testing.T) {
	for name, want := range map[string]string{
		"de.json": "de", "DE.JSON": "de", "pt_BR.json": "pt-BR", "zh-hant.json": "zh-Hant", "es-419.json": "es-419", "fil.json": "fil", "tlh.json": "tlh",
		"active.de.json": "de", "messages+intl-icu.pt_BR.json": "pt-BR", "app_de.json": "de", "intl_zh_Hans_CN.json": "zh-Hans-CN", "my-app-fr.json": "fr",
		"de/nav.json": "de", "de/sign_in.json": "de", "app/de.json": "de", "sms/de.json": "de", "nav/de.json": "de", "admin/de_AT.UTF-8/LC_MESSAGES/app.json": "de-AT", "sr_RS@latin/x.json": "sr-Latn-RS",
		"zhHant.json": "zh-Hant", "ptBR/app.json": "pt-BR", "de.sign_in.json": "de", "de/terms_en.json": "de", "new-NP.json": "new-NP", "iw.json": "he",
		"th-u-ca-gregory.json": "th-u-ca-gregory", "tok.json": "tok", "abc/de.json": "de", "fil_BE.json": "fil-BE",
	} {
		expect(t, "", files{name: oneMessage}, want+" k = v")
	}
}

func TestTheDefaultLocalesFilesShowTheLayout(t *testing.T) {
	for want, names := range map[string]string{
		"de en":  "hr/en.json hr/de.json|en/hr.json de/hr.json|en.id.json de.id.json|my.en.json my.de.json|en/app.json de/id.json",
		"bci en": "en.client.json bci.client.json|client.en.json client.bci.json|en/app.json bci/app.json",
		"en fil": "en/id.json fil/id.json",
	} {
		for layout := range strings.SplitSeq(names, "|") {
			first, second, _ := strings.Cut(layout, " ")
			c, err := files{first: oneMessage, second: oneMessage}.load("")
			if err != nil || strings.Join(c.Tags(), " ") != want || len(c.Problems) > 0 {
				t.Errorf("%s: %v, %v", layout, c, err)
			}
		}
	}
	expect(t, "", files{"hr/de.arb": `{"@@locale": "de", "k": "Personal"}`}, "de k = Personal")
	refuse(t, "", files{"en.json": `{"k": "staff"}`, "hr/de.json": `{"k": "Personal"}`}, "hr/de.json", "rename")
}

func TestAFileThatIsNotReadIsAnErrorWithTheNameToGiveIt(t *testing.T) {
	for name, advice := range map[string]string{
		"old.json": "as in de.json", "new.json": "as in de.json", "bak/app.json": "pt_BR/app.json", "tmp.client.json": "move it",
		"german.json": "name it de.json", "Français/app.json": "name it fr/app.json", "cz.json": "name it cs.json", "app.jp.json": "name it app.ja.json",
		"ptbr.json": "name it pt-BR.json", "pl_common.json": "name it pl.common.json",
	} {
		c, err := files{"en.json": oneMessage, "en.client.json": `{}`, name: oneMessage}.load("")
		if err != nil {
			t.Fatal(err)
		}
		if !slices.Equal(c.Tags(), []string{"en"}) || len(c.Problems) != 1 || c.Problems[0].Warning || !strings.Contains(c.Problems[0].Error(), advice) {
			t.Errorf("%s: locales %v, problems %v, want %q", name, c.Tags(), c.Problems, advice)
		}
	}
	refuse(t, "", files{"german.json": oneMessage}, "german.json", "de.json")
	if c, err := format.Load(files{"new.json": oneMessage}.folder(), format.Options{Locales: []string{"new"}}); err != nil || len(c.Locales["new"]) != 1 {
		t.Errorf("Newari is not read although it is offered: %v", err)
	}
}

func aliasesAre(t *testing.T, c *format.Catalogs, want map[string]string) {
	t.Helper()
	if !maps.Equal(c.Aliases, want) {
		t.Errorf("aliases are %q, want %q", c.Aliases, want)
	}
}

func TestNamespacesWorkAlikeInEveryFormat(t *testing.T) {
	for _, kind := range []struct {
		setting         format.Format
		extension, text string
	}{
		{"", "json", `{"title": "TEXT"}`}, {format.I18next, "json", `{"title": "TEXT"}`}, {"", "arb", `{"title": "TEXT"}`},
		{"", "toml", `title = "TEXT"`}, {"", "yml", "LOCALE:\n  title: TEXT"}, {"", "po", "msgid \"title\"\nmsgstr \"TEXT\""},
		{"", "xlf", `<xliff><file><body><trans-unit resname="title"><target>TEXT</target></trans-unit></body></file></xliff>`},
	} {
		for _, layout := range []string{"LOCALE/TEXT.", "LOCALE.TEXT.", "TEXT.LOCALE.", "TEXT/LOCALE.", "TEXT_LOCALE.", "LOCALE/LC_MESSAGES/TEXT."} {
			folder := files{}
			for _, locale := range []string{"en", "de"} {
				for _, namespace := range []string{"files", "peers"} {
					fill := strings.NewReplacer("LOCALE", locale, "TEXT", namespace).Replace
					folder[fill(layout)+kind.extension] = fill(kind.text)
				}
			}
			expect(t, kind.setting, folder, "de files:title = files", "de peers:title = peers", "en files:title = files", "en peers:title = peers")
		}
	}
}

func TestBareKeys(t *testing.T) {
	c := expect(t, "", files{"en/files.json": `{"title": "Files", "upload": "Upload"}`, "en/peers.json": `{"title": "Peers"}`},
		"en files:title = Files", "en files:upload = Upload", "en peers:title = Peers")
	aliasesAre(t, c, map[string]string{"upload": "files:upload", "title": "peers:title"})

	c = expect(t, format.I18next, files{
		"en/common.json": `{"title": "Weir"}`,
		"en/errors.json": `{"title": "Oops", "gone": "$t(title) $t(common:title)"}`,
	}, "en title = Weir", "en errors:title = Oops", "en errors:gone = Oops Weir")
	aliasesAre(t, c, map[string]string{"common:title": "title", "gone": "errors:gone"})

	c = expect(t, format.I18next, files{"en.client.json": `{"a": "1"}`, "en.server.json": `{"a": "2"}`, "de.server.json": `{"a": "3"}`},
		"de server:a = 3", "en client:a = 1", "en server:a = 2")
	aliasesAre(t, c, map[string]string{"a": "client:a"})
}

func TestDomainsStayApart(t *testing.T) {
	full := func(text string) string {
		return xliff12(`<trans-unit id="1" resname="full"><source>x</source><target>` + text + `</target></trans-unit>`)
	}
	expect(t, "", files{"messages.en.xlf": full("Sold out"), "validators.en.xlf": full("Too many"), "validators.de.xlf": full("Zu viele")},
		"de validators:full = Zu viele", "en full = Sold out", "en validators:full = Too many")
	expect(t, "", files{"messages.en.xlf": full("Sold out"), "messages.de.xlf": full(""), "validators.de.xlf": full("Zu viele")},
		"de validators:full = Zu viele", "en full = Sold out")

	const may = "msgctxt \"month\"\nmsgid \"May\"\nmsgstr \"Mai\"\n"
	c := expect(t, "", files{"de/LC_MESSAGES/django.po": "msgid \"May\"\nmsgstr \"Darf\"\n", "de/LC_MESSAGES/djangojs.po": may},
		"de May = Darf", "de month|djangojs:May = Mai", "en May = May", "en month|djangojs:May = May")
	aliasesAre(t, c, map[string]string{"django:May": "May", "month\x04May": "djangojs:May"})
}

func TestLocalesMaySplitTheirFilesDifferently(t *testing.T) {
	expect(t, "", files{"en/home.json": `{"a": "A"}`, "en/shop.json": `{"b": "B"}`, "de.json": `{"a": "1", "shop:b": "2"}`, "fr/home.json": `{"b": "3"}`},
		"de home:a = 1", "de shop:b = 2", "en home:a = A", "en shop:b = B", "fr shop:b = 3")
	expect(t, "", files{"template.pot": "msgid \"a\"\nmsgstr \"\"\n", "de/LC_MESSAGES/shop.po": "msgid \"a\"\nmsgstr \"1\"\n"}, "de a = 1", "en a = a")
	expect(t, "", files{"devise.en.yml": "en: {a: gem, b: gem}", "en.yml": "en: {a: app}", "de.yml": "de:\n  b: eins\n  c: :b"},
		"de devise:b = eins", "de c = eins", "en devise:b = gem", "en a = app",
		"devise.en.yml:1: a: the key is also defined at en.yml:1, whose text is used")
}
