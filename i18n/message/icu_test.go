package message_test

import (
	"encoding/json"
	"errors"
	"math/big"
	"strings"
	"testing"
	"time"

	"github.com/weir/weir/i18n/message"
)

func parse(t testing.TB, syntax message.Syntax, text, locale string) *message.Message {
	t.Helper()
	m, err := message.Parse(syntax, text, locale)
	if err != nil {
		t.Fatalf("%s: %v", text, err)
	}
	return m
}

// render formats a message and its ICU text, which must agree.
func render(t testing.TB, m *message.Message, args ...any) string {
	t.Helper()
	got, err := m.Format(args...)
	if err != nil {
		t.Errorf("%s: %v", m.ICU(), err)
	}
	if again, _ := parse(t, message.ICU, m.ICU(), m.Locale()).Format(args...); again != got {
		t.Errorf("%s gives %q, but the original %q", m.ICU(), again, got)
	}
	return got
}

func with(args ...any) []any { return args }

func TestICU(t *testing.T) {
	day := time.Date(2027, 3, 8, 14, 5, 0, 0, time.UTC)
	const guests = "{n, plural, offset:1 =0 {nobody} =1 {{host}} one {{host} and # guest} other {{host} and # guests}}"
	for _, c := range []struct {
		locale, text string
		args         []any
		want         string
	}{
		{"en", "", nil, ""},
		{"en", "Hi { name }!", with("name", "Ada", "unused", 1), "Hi Ada!"},
		{"en", "{0} of {1}", with(map[string]any{"0": 1000, "1": 2.5}), "1000 of 2.5"},
		{"en", "{user.name}", with("user", map[string]any{"name": "Ada"}), "Ada"},
		{"en", "It''s '{a}' and l'eau, '{'''x } #", nil, "It's {a} and l'eau, {'x } #"},
		{"fr", "l'{thing}", nil, "l{thing}"},
		{"fr", "d'<a>aide</a>", nil, "d'<a>aide</a>"},
		{"en", "{n, plural, =0 {Empty} one {# seat} other {# seats}}", with("n", 0), "Empty"},
		{"en", "{n, plural, one {# seat} other {# seats}}", with("n", 0), "0 seats"},
		{"en", "{n, plural, one {# seat} other {# seats}}", with("n", "1.0"), "1.0 seats"},
		{"en", "{n, plural, other {'#'# {g, select, other {#}}}}", with("n", 1200, "g", "x"), "#1,200 #"},
		{"en", guests, with("n", 1, "host", "Ada"), "Ada"},
		{"en", guests, with("n", 2, "host", "Ada"), "Ada and 1 guest"},
		{"en", "{n, selectordinal, one {#st} two {#nd} few {#rd} other {#th}}", with("n", 22), "22nd"},
		{"en", "{on, select, true {yes} other {no}}", with("on", true), "yes"},
		{"de", "{n, number, ::currency/EUR}", with("n", 1234.5), "1.234,50\u00a0€"},
		{"en", "{n, number, percent} {n, number, ::.00}", with("n", 0.5), "50% 0.50"},
		{"pl", "{d, date, long}", with("d", day), "8 marca 2027"},
		{"pl", "{d, date, long}", with("d", "2027-03-08"), "8 marca 2027"},
		{"en", "{d, date, ::yMMMd}", with("d", day.UnixMilli()), "Mar 8, 2027"},
		{"de", "{d, time, short}", with("d", day.In(time.FixedZone("", 3600))), "15:05"},
		{"en", "{l, list} / {l, list, or}", with("l", []any{"a", "b", 3}), "a, b, and 3 / a, b, or 3"},
		{"en", "{n, relative, day}, {n, relative, day numeric}", with("n", -1), "yesterday, 1 day ago"},
		{"en", "{n, number, ::measure-unit/length-meter}", with("n", 5), "5 m"},
		{"en", "{n, number, ::unit/mile-per-hour unit-width-full-name precision-integer}", with("n", 1.2), "1 mile per hour"},
		{"en", "{n, number, ::measure-unit/mass-gram per-measure-unit/volume-liter unit-width-narrow}", with("n", 5), "5g/L"},
		{"th", "{d, date, long}", with("d", "2027-03-08"), "8 มีนาคม 2570"},
		{"fa", "{d, date, long}", with("d", "2027-03-08"), "۱۷ اسفند ۱۴۰۵"},
		{"de", "{d, relative}", with("d", 3*time.Hour), "in 3 Stunden"},
		{"en", "{n, printf, %05.1f} {n, printf, %x}", with("n", 26), "026.0 1a"},
	} {
		if got := render(t, parse(t, message.ICU, c.text, c.locale), c.args...); got != c.want {
			t.Errorf("%s %v = %q, want %q", c.text, c.args, got, c.want)
		}
	}
}

func TestEveryNumericTypeCounts(t *testing.T) {
	type litres uint8
	five := 5
	m := parse(t, message.ICU, "{n, plural, one {# litr} few {# litry} many {# litrów} other {# litra}}", "pl")
	for want, values := range map[string][]any{
		"2,5 litra": {2.5, float32(2.5), "2.5", json.Number("2.5")},
		"2 litry":   {2, int8(2), uint(2), uint64(2), 2.0, "2", litres(2), big.NewInt(2)},
		"5 litrów":  {&five},
	} {
		for _, n := range values {
			if got := render(t, m, "n", n); got != want {
				t.Errorf("%T %v = %q, want %q", n, n, got, want)
			}
		}
	}
}

func TestSyntaxErrorsHaveAPlaceAndACause(t *testing.T) {
	for _, c := range []struct {
		text   string
		offset int
		reason string
	}{
		{"Hello {name", 6, "never closed"},
		{"Żółw {{name}}", 6, "argument's name"},
		{"{first name}", 7, `"}" or ","`},
		{"{n, plural, one {x}}", 0, `"other" case is missing`},
		{"{n, plural, =a {x} other {y}}", 0, "not a number"},
		{"{n, select, a {x} a {y} other {z}}", 18, "twice"},
		{"{n, plural, other {x", 18, "never closed"},
		{"{n, spellout}", 4, "unknown argument type"},
		{"{n, list, xor}", 4, "unknown list style"},
		{strings.Repeat("{n, select, other {", 1000), 0, "nested more than"},
		{strings.Repeat("x", message.MaxLength+1), 0, "longer than"},
	} {
		_, err := message.Parse(message.ICU, c.text, "en")
		if e, ok := errors.AsType[*message.SyntaxError](err); !ok || e.Offset != c.offset || !strings.Contains(e.Reason, c.reason) {
			t.Errorf("%.40s: %v, want %q at %d", c.text, err, c.reason, c.offset)
		}
	}
}

func TestBadArgumentsGiveAnErrorBesideUsableText(t *testing.T) {
	m := parse(t, message.ICU, "{name}: {n, plural, one {one} other {# items}}", "en")
	for _, c := range []struct {
		args      []any
		text, err string
	}{
		{with("nom", "Ada", "n", 1), "{name}: one", `argument "name" is missing`},
		{with("name", (*string)(nil), "n", 1), "{name}: one", `argument "name" is missing`},
		{with("name", "Ada", "n", "many"), "Ada: many items", `argument "n" must be a number`},
		{with("name", "Ada", "n"), "Ada: {n} items", "pairs"},
	} {
		if text, err := m.Format(c.args...); text != c.text || err == nil || !strings.Contains(err.Error(), c.err) {
			t.Errorf("%v = %q, %v; want %q, %s", c.args, text, err, c.text, c.err)
		}
	}
}

func TestRenderingAllocatesOnlyItsResult(t *testing.T) {
	m := parse(t, message.ICU, "{name} has {n, plural, one {# file} other {# files}} since {d, date}", "en")
	buf := make([]byte, 0, 100)
	values := []message.Value{message.String("Ada"), message.Int(1200), message.Time(time.Now())}
	if n := testing.AllocsPerRun(20, func() { m.Append(buf, values) }); n != 0 {
		t.Errorf("Append allocates %v times", n)
	}
	args := with("name", "Ada", "n", 1200, "d", time.Now())
	if n := testing.AllocsPerRun(20, func() { _, _ = m.Format(args...) }); n != 1 {
		t.Errorf("Format allocates %v times", n)
	}
}
