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
		"de":             "de|ltr|EUR|Deutsch",
		"PT_br":          "pt-BR|ltr|BRL|Português (Brasil)",
		"en-GB-u-ca-roc": "en-GB|ltr|GBP|English (UK)",
		"en-MX":          "en|ltr|MXN|English",
		"de-XX":          "de|ltr|EUR|Deutsch",
		"zh-Hans":        "zh-Hans|ltr|CNY|简体中文",
		"zh-TW":          "zh-Hant-TW|ltr|TWD|繁體中文（台灣）",
		"zh-Hans-TW":     "zh-Hans|ltr|TWD|简体中文",
		"iw":             "he|rtl|ILS|עברית",
		"ckb":            "ckb|rtl|IQD|کوردیی ناوەندی",
		"dv":             "dv|rtl|MVR|",
		"arz":            "und|rtl|XXX|", "pnb": "und|rtl|XXX|", "az-Arab-XX": "az-Arab|rtl|IRR|تۆرکجه", "ar-Latn": "ar|ltr|EGP|العربية",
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
	now := time.Date(2027, 1, 4, 3, 0, 0, 0, time.UTC) // a Monday
	for _, c := range [][3]string{
		{"en", "2027-01-04T03:00:00Z", "now"}, {"en", "2027-01-04T02:59:01Z", "59 seconds ago"}, {"en", "2027-01-04T03:00:59.7Z", "in 1 minute"},
		{"en", "2027-01-03T04:00:00Z", "23 hours ago"}, {"en", "2027-01-03T01:00:00Z", "yesterday"}, {"en", "2027-01-05T23:00:00Z", "tomorrow"},
		{"en", "2027-01-02T21:00:00Z", "2 days ago"}, {"de", "2027-01-02T21:00:00Z", "vorgestern"},
		{"en", "2027-01-02T16:00:00-05:00", "yesterday"},                                              // the same moment, where it is still Sunday
		{"en", "2026-12-27T12:00:00Z", "last week"}, {"en-GB", "2026-12-27T12:00:00Z", "2 weeks ago"}, // weeks start on Sunday, or Monday
		{"en", "2026-12-01T12:00:00Z", "last month"}, {"en", "2026-11-30T12:00:00Z", "5 weeks ago"}, {"en", "2026-02-01T12:00:00Z", "11 months ago"},
		{"en", "2026-01-31T12:00:00Z", "last year"}, {"en", "2025-12-31T12:00:00Z", "2 years ago"}, {"en", "2028-12-31T12:00:00Z", "next year"},
		{"fa", "2025-12-31T12:00:00Z", "سال گذشته"}, // 1404, seen from 1405
		{"en", "9999-01-01T00:00:00Z", "in 7,972 years"},
	} {
		when, err := time.Parse(time.RFC3339, c[1])
		if err != nil {
			t.Fatal(err)
		}
		expect(t, c[0]+" "+c[1], cldr.For(c[0]).AppendRelativeTime(nil, when, now, cldr.RelativeOptions{}), c[2])
	}
	midnight := now.Truncate(24 * time.Hour)
	expect(t, "a day", cldr.For("en").AppendRelativeTime(nil, midnight, now, cldr.RelativeOptions{WholeDays: true}), "today")
	expect(t, "dual", cldr.For("ar").AppendRelative(nil, cldr.Int(-2), cldr.Day, cldr.RelativeOptions{Numeric: true}), "قبل يومين")
	expect(t, "short", cldr.For("en").AppendRelative(nil, cldr.Int(3), cldr.Month, cldr.RelativeOptions{Short: true}), "in 3 mo.")
}
