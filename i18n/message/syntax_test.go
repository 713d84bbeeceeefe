package message_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/weir/weir/i18n/message"
)

func TestOtherSyntaxes(t *testing.T) {
	const apples = "{0} no apples|{1} one apple|]1,20[ %count% apples|[20,Inf[ many apples"
	for _, c := range []struct {
		syntax message.Syntax
		text   string
		args   []any
		want   string
	}{
		{message.I18next, "l'{{ a }} {{- b}} {c} {{{a}}}", with("a", 1, "b", "<"), "l'1 < {c} {1}"},
		{message.I18next, "{{n, number}} {{n, number(minimumFractionDigits: 2)}}", with("n", 1000), "1,000 1,000.00"},
		{message.I18next, "{{n, currency(USD)}} {{n, uppercase}}", with("n", 2000), "$2,000.00 2000"},
		{message.I18next, "{{n, number(style: percent)}}", with("n", 0.256), "26%"},
		{message.I18next, "{{d, datetime}}, {{d, datetime(month: long; day: numeric)}}", with("d", "2027-03-08"), "3/8/2027, March 8"},
		{message.I18next, "{{n, number(style: unit; unit: liter; unitDisplay: long)}}", with("n", 1.5), "1.5 liters"},
		{message.Gettext, "%(key)r, %(n)r, %(q)r, {key!r}", with("key", "a", "n", 3, "q", "it's"), `'a', 3, "it's", 'a'`},
		{message.I18next, "{{n, relativetime(quarter)}}; {{l, list}}", with("n", -1, "l", []string{"a", "b"}), "1 quarter ago; a and b"},

		{message.GoI18n, "{{.Name}} {x} {{ .PluralCount }}", with("Name", "Ada", "count", 2), "Ada {x} 2"},
		{message.GoI18n, `a {{- .User.Name -}} {{"{{"}}{{/* note */}}`, with("User.Name", "Ada"), "aAda{{"},
		{message.GoI18n, `{{printf "%.2f%%" .N}} {{.N | printf "%03d"}}`, with("N", 7), "7.00% 007"},
		{message.GoI18n, "Hi{{if .Name}} {{.Name}}{{end}}!", nil, "Hi!"},
		{message.GoI18n, `{{if eq .G "f"}}she{{else if not .G}}they{{else}}he{{end}}`, with("G", ""), "they"},
		{message.GoI18n, "{{with .Name}}{{.}}{{else}}you{{end}}", with("Name", "Ada"), "Ada"},
		{message.GoI18n, "Search in {{ . }}", with("Docs"), "Search in Docs"},

		{message.Rails, "%{a}: %<n>.1f%% {b} %%{a}", with("a", "x", "n", 2), "x: 2.0% {b} %{a}"},
		{message.Rails, "%n%% %d.%m.%Y", nil, "%n%% %d.%m.%Y"},

		{message.Gettext, "%s has %d, 100% sure, 5%%", with("0", "Ada", "1", 3), "Ada has 3, 100% sure, 5%"},
		{message.Gettext, "%2$s %1$5.2f %(n)ld %2$<PRIu64>", with("0", 1, "1", "b", "n", 4), "b  1.00 4 b"},
		{message.Gettext, "{n:,.0f} {n:,.1f} {n:,}", with("n", 1234.56), "1,235 1,234.6 1,234.56"},
		{message.Gettext, "{} {} {n:.1f} {n:,} {{x}} %{n}", with("0", "a", "1", "b", "n", 1200), "a b 1200.0 1,200 {x} 1200"},
		{message.Gettext, "100%ige, 100%-os, 50%off {}", with("0", "a"), "100%ige, 100%-os, 50%off a"},
		{message.Gettext, "{n, plural, one {# day} other {# days}}", with("n", 1), "1 day"},
		{message.Gettext, "%d %B %Y", nil, "%d %B %Y"},
		{message.Gettext, "p {color: red} {{ x }}", nil, "p {color: red} {{ x }}"},

		{message.XLIFF, "%name% has 5% of 10% %s {{ limit }} l'{x}", with("name", "Ada", "0", "a", "limit", 1, "x", 2), "Ada has 5% of 10% a 1 l'2"},
		{message.XLIFF, "a | b", nil, "a | b"},
		{message.XLIFF, "one apple|%count% apples || pears", with("count", 2), "2 apples | pears"},
		{message.XLIFF, apples, with("count", 0), "no apples"},
		{message.XLIFF, apples, with("count", 1), "one apple"},
		{message.XLIFF, apples, with("count", 19), "19 apples"},
		{message.XLIFF, apples, with("count", 20), "many apples"},
		{message.XLIFF, "{n, plural, one {# day} other {# days}}", with("n", 2), "2 days"},

		{message.ARB, "l'{x} '{x}' it''s '{'", with("x", "a"), "l'a 'a' it's {"},
		{message.ARB, "{n, plural, zero{none} two{a pair} other{#{n}}}", with("n", 2), "a pair"},
		{message.ARB, "{n, plural, zero{none} other{#{n}}}", with("n", 3), "#3"},
	} {
		if got := render(t, parse(t, c.syntax, c.text, "en"), c.args...); got != c.want {
			t.Errorf("%s %s = %q, want %q", c.syntax, c.text, got, c.want)
		}
	}
}

func TestWhatCannotBeRenderedIsRefused(t *testing.T) {
	for _, c := range [][3]string{
		{"go-i18n", "{{range .Items}}x{{end}}", "only fields"},
		{"go-i18n", "{{upper .Name}}", "only fields"},
		{"go-i18n", "{{.Name", "unclosed action"},
		{"i18next", "$t(elsewhere)", "cannot find"},
		{"i18next", "{{first name}}", "not an argument's name"},
		{"fluent", "x", "unknown syntax"},
	} {
		if _, err := message.Parse(message.Syntax(c[0]), c[1], "en"); err == nil || !strings.Contains(err.Error(), c[2]) {
			t.Errorf("%s: %v, want %q", c[1], err, c[2])
		}
	}
}

// numbered builds a gettext plural whose forms say their own index.
func numbered(t testing.TB, rule *message.Rule, forms int, locale string) *message.Message {
	t.Helper()
	src := message.Source{Rule: rule}
	for i := range forms {
		src.Forms = append(src.Forms, message.Form{Text: fmt.Sprint(i)})
	}
	p, _ := message.NewParser(message.Gettext, locale)
	m, err := p.Build(src)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func TestAFilesOwnRuleIsKeptAndShownAsCLDRFormsWherePossible(t *testing.T) {
	for _, c := range []struct {
		locale, rule string
		forms        int
		cases        string
	}{
		{"de", "n != 1", 2, "one {0} other {1}"},
		{"fr", "(n > 1)", 2, "one {0} other {1}"},
		{"pt-BR", "n != 1", 2, "=0 {1} one {0} other {1}"},
		{"ja", "0", 1, "other {0}"},
		{"pl", "n==1 ? 0 : n%10>=2 && n%10<=4 && (n%100<10 || n%100>=20) ? 1 : 2", 3, "one {0} few {1} many {2} other {2}"},
		{"en", "n % 2", 2, `rule:"n%2" form0 {0} form1 {1} other {1}`},
		{"en", "n == 5000", 2, `rule:"n==5000" form0 {0} form1 {1} other {1}`},
	} {
		rule, err := message.ParseRule(c.rule)
		if err != nil {
			t.Fatal(err)
		}
		if got, want := numbered(t, rule, c.forms, c.locale).ICU(), "{count, plural, "+c.cases+"}"; got != want {
			t.Errorf("%s %s = %s, want %s", c.locale, c.rule, got, want)
		}
	}
}

func TestRulesFollowC(t *testing.T) {
	for expression, want := range map[string]string{
		"1 + 2 * 3 - n / 2": "5", "n - 2 - 1": "1", "!n || n < 5 == 1 && n >= 4": "1", "n <= 3 ? 1 : n > 4 ? 2 : 3": "3", "n / 0": "0",
	} {
		rule, err := message.ParseRule(expression)
		if err != nil {
			t.Fatal(err)
		}
		if got := render(t, numbered(t, rule, 10, "en"), "count", 4); got != want {
			t.Errorf("%s = %s for 4, want %s", expression, got, want)
		}
	}
	for _, expression := range []string{"", "n +", "(n", "n ? 1", "x", "n = 1", strings.Repeat("(", 5000)} {
		if _, err := message.ParseRule(expression); err == nil {
			t.Errorf("%.20q was accepted", expression)
		}
	}
}

func TestFlutterPlurals(t *testing.T) {
	for _, c := range []struct {
		locale, cases string
		n             int
		want          string
	}{
		{"ru", "=1{one} few{few}", 21, "one"},
		{"fr", "=1{one}", 0, "one"},
		{"fr", "=0{none} =1{one}", 0, "none"},
		{"en", "=1{first} one{second}", 1, "second"},
		{"ja", "one{one}", 1, "one"},
		{"sl", "=2{two}", 102, "two"},
		{"ar", "few{few}", 2, "few"},
		{"pl", "=2{two} few{few}", 22, "few"},
	} {
		m := parse(t, message.ARB, "{n, plural, "+c.cases+" other{other}}", c.locale)
		for _, each := range []*message.Message{m, parse(t, message.ICU, m.ICU(), c.locale)} {
			if got := render(t, each, "n", c.n); got != c.want {
				t.Errorf("%s %s for %d = %q, want %q", c.locale, c.cases, c.n, got, c.want)
			}
		}
	}
}
