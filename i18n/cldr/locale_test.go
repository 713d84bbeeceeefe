package cldr_test

import (
	"strings"
	"testing"
	"time"

	"github.com/weir/weir/i18n/cldr"
)

// expect compares texts, writing every kind of space as a plain one.
func expect[T string | []byte](t *testing.T, what string, got T, want string) {
	t.Helper()
	if strings.NewReplacer("\u00a0", " ", "\u202f", " ").Replace(string(got)) != want {
		t.Errorf("%s = %q, want %q", what, got, want)
	}
}

func TestFor(t *testing.T) {
	for tag, want := range map[string]string{
		"de":                "de|ltr|EUR|Deutsch",
		"PT_br":             "pt-BR|ltr|BRL|Português (Brasil)",
		"en-GB-u-ca-roc":    "en-GB|ltr|GBP|English (UK)",
		"en-MX":             "en|ltr|MXN|English",
		"de-XX":             "de|ltr|EUR|Deutsch",
		"zh-Hans":           "zh-Hans|ltr|CNY|简体中文",
		"zh-TW":             "zh-Hant-TW|ltr|TWD|繁體中文（台灣）",
		"zh-Hans-TW":        "zh-Hans|ltr|TWD|简体中文",
		"iw":                "he|rtl|ILS|עברית",
		"ckb":               "ckb|rtl|IQD|کوردیی ناوەندی",
		"dv":                "dv|rtl|MVR|",
		"qqq":               "und|ltr|XXX|",
		"":                  "und|ltr|XXX|",
		"../index\x00-\xff": "und|ltr|XXX|",
	} {
		l := cldr.For(tag)
		expect(t, tag, strings.Join([]string{l.Tag(), l.Direction(), l.Currency(), l.Name()}, "|"), want)
	}
}

func TestLists(t *testing.T) {
	for _, c := range []struct {
		tag, items string
		kind       cldr.ListType
		want       string
	}{
		{"en", "", cldr.And, ""},
		{"en", "A", cldr.And, "A"},
		{"en", "A B C D", cldr.Or, "A, B, C, or D"},
		{"es", "agua hielo", cldr.And, "agua y hielo"},
		{"es", "Ana Luis Isabel", cldr.And, "Ana, Luis e Isabel"},
		{"es", "siete ocho", cldr.Or, "siete u ocho"},
		{"he", "א B", cldr.And, "א ו-B"},
	} {
		expect(t, c.items, cldr.For(c.tag).AppendList(nil, strings.Fields(c.items), c.kind), c.want)
	}
}

func TestRelative(t *testing.T) {
	const day = 24 * time.Hour
	for d, want := range map[time.Duration]string{
		0: "now", -59 * time.Second: "59 seconds ago", 59700 * time.Millisecond: "in 1 minute", -day: "yesterday",
		13 * day: "in 2 weeks", 26 * day: "next month", -360 * day: "last year", 3650 * day: "in 10 years",
	} {
		n, unit := cldr.RelativeUnit(d)
		expect(t, d.String(), cldr.For("en").AppendRelative(nil, n, unit, cldr.RelativeOptions{}), want)
	}
	expect(t, "dual", cldr.For("ar").AppendRelative(nil, cldr.Int(-2), cldr.Day, cldr.RelativeOptions{Numeric: true}), "قبل يومين")
	expect(t, "short", cldr.For("en").AppendRelative(nil, cldr.Int(3), cldr.Month, cldr.RelativeOptions{Short: true}), "in 3 mo.")
}
