package message

import (
	"slices"
	"strconv"
	"testing"
	"unicode/utf8"
)

// FuzzParse requires of every syntax that a message's ICU text parses and renders as the message does.
func FuzzParse(f *testing.F) {
	syntaxes := []Syntax{ICU, I18next, GoI18n, Rails, Gettext, XLIFF, ARB}
	for i, text := range []string{
		"It''s '{a}' <b x=\"{y}\">{n, plural, offset:1 =0 {'#'} one {#} other {{g, select, a {{d, date, ::yMd}} other {{n, number, ::.0}}}}}</b>",
		`l'{{a}} {{n, currency(USD)}} {{d, datetime(dateStyle: long)}} $t(item, {"count": {{n}}}) $t(item, {"count": 2})`,
		`{{.A}}{{if eq .B "x"}}{{printf "%.1f" .C}}{{else}}{{with .D}}{{.}}{{end}}{{end}}`,
		"%{a} %<b>.2f %% <br>",
		"%s %2$d %(a)5.1f {} {b:,} {{ }}",
		"{0} none|]0,5] %count% of %name%|[6,Inf[ {{ many }} %s",
		"l'{a} {n, plural, zero{#{n}} other{'{'}} {l, list} {r, relative, day} {p, plural, rule:\"n%2\" form0 {a} other {b}}",
	} {
		f.Add(uint8(i), text, int16(i))
	}
	f.Fuzz(func(t *testing.T, syntax uint8, text string, n int16) {
		p, _ := NewParser(syntaxes[int(syntax)%len(syntaxes)], "pl")
		p.Nested = func(key string) (Source, bool) {
			return Source{Text: "{{a}}'", Forms: []Form{{"zero", "#"}, {"other", "{{count}} $t(" + key[min(len(key), 4):] + "x)"}}[:1+len(key)%2]}, len(key) > 1
		}
		m, err := p.Parse(text)
		if err != nil || !utf8.ValidString(text) || len(m.ICU()) > MaxLength {
			return
		}
		again, err := Parse(ICU, printICU(m.Nodes()), "pl")
		if err != nil {
			t.Fatalf("%q prints as %q: %v", text, printICU(m.Nodes()), err)
		}
		values := slices.Repeat([]Value{Int(int64(n))}, len(m.Args()))
		if want, got := m.Append(nil, values), again.Append(nil, values); string(got) != string(want) || !slices.Equal(m.Tags(), again.Tags()) {
			t.Fatalf("%q gives %q with tags %q, but %q gives %q with %q", text, want, m.Tags(), again.ICU(), got, again.Tags())
		}
		for _, problem := range ValidateEdit(again, m, nil) {
			if problem.Code == "unknown-argument" || problem.Code == "unknown-tag" {
				t.Fatalf("%q does not fit itself: %v", text, problem)
			}
		}
	})
}

// FuzzRule requires that restating a rule as cases picks the form that the rule itself does.
func FuzzRule(f *testing.F) {
	f.Add("n==1 ? 0 : n%10>=2 && n%10<=4 && (n%100<10 || n%100>=20) ? 1 : 2", uint16(22))
	f.Add("!(n*2/3+1-n != 1)", uint16(0))
	f.Fuzz(func(t *testing.T, expression string, n uint16) {
		rule, err := ParseRule(expression)
		if err != nil {
			return
		}
		src := Source{Rule: rule}
		for i := range 6 {
			src.Forms = append(src.Forms, Form{Text: strconv.Itoa(i)})
		}
		p, _ := NewParser(Gettext, "pl")
		m, err := p.Build(src)
		if err != nil {
			t.Fatal(err)
		}
		count := uint64(n % 1200)
		if got, _ := m.Format("count", count); got != strconv.Itoa(min(rule.pick(count), 5)) {
			t.Fatalf("%s picks %d for %d, but %s gives %s", expression, rule.pick(count), count, m.ICU(), got)
		}
	})
}
