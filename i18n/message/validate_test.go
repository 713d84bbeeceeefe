package message_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/weir/weir/i18n/message"
)

func TestValidate(t *testing.T) {
	const files = "{n, plural, one {# file} other {# files}}"
	for _, c := range []struct{ source, locale, text, want string }{
		{"Hi {name}", "de", "Hallo {name}", ""},
		{"Hi {name}", "de", "Hallo {nom}", "error unknown-argument nom@6; warning missing-argument name@-1"},
		{"Hi", "de", "<script>x</script>", "error unknown-tag script@0"},
		{"Hi", "de", " ", "error blank-form @-1"},
		{"<a>help</a>", "fr", "d'<a>aide</a>", ""},
		{"<a>help</a>", "fr", "<a>aide<a>", "error broken-tag a@0"},
		{"<a>help</a>", "fr", "aide", "warning missing-tag a@-1"},
		{"<a>help</a>", "fr", `<a href="x">aide</a>`, "warning attributes a@0"},
		{"the {thing}", "fr", "l'{thing}", "warning quoted-argument thing@1"},
		{"", "fr", "l'{thing}", "warning quoted-argument thing@1"},
		{"the {thing}", "fr", "l''{thing}", ""},
		{"{d, date}", "de", "{d, number}", "error argument-type d@0"},
		{"{n} files", "de", "{n, plural, one {# Datei} other {# Dateien}}", ""},
		{files, "pl", "{n, plural, one {# plik} few { } many {# plików} other {# pliku}}", "error blank-form few@25"},
		{files, "pl", "{n, plural, one {# plik} other {# pliku}}", "warning missing-form few@-1; warning missing-form many@-1"},
		{files, "ar", "{n, plural, zero {لا ملفات} one {ملف} two {ملفان} few {# ملفات} many {# ملفًا} other {# ملف}}", ""},
		{files, "fr", "{n, plural, one {# fichier} other {# fichiers}}", ""},
		{files, "de", "{n} Datei{n, plural, one {} other {en}}", ""},
		{files, "de", "{n, plural, =1 {eine Datei} other {# Dateien}}", ""},
		{files, "ja", "{n, plural, ichi {#} other {#}}", "error unknown-form ichi@12"},
		{files, "ja", "{n, plural, one {#件} other {#件}}", "warning unused-form one@12"},
		{"{n, plural, one {File} other {Files}}", "ja", "ファイル", ""},
	} {
		var source *message.Message
		if c.source != "" {
			source = parse(t, message.ICU, c.source, "en")
		}
		var got []string
		for _, p := range message.ValidateEdit(parse(t, message.ICU, c.text, c.locale), source, nil) {
			got = append(got, fmt.Sprintf("%s %s %s@%d", p.Severity, p.Code, p.Name, p.Offset))
		}
		if strings.Join(got, "; ") != c.want {
			t.Errorf("%s: %q, want %q", c.text, got, c.want)
		}
	}
}
