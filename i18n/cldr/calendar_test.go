package cldr_test

import (
	"fmt"
	"strings"
	"testing"
	"time"
	_ "time/tzdata"

	"github.com/weir/weir/i18n/cldr"
)

func TestDateFormats(t *testing.T) {
	summer := time.Date(2027, 7, 8, 21, 5, 3, 123456789, time.UTC)
	for _, c := range [][4]string{
		{"pl", "UTC", "long", "8 lipca 2027"},
		{"pl", "UTC", "::yMMMM", "lipiec 2027"},
		{"pl", "Asia/Tokyo", "long", "9 lipca 2027"},
		{"en", "UTC", "::yMMMdjm", "Jul 8, 2027, 9:05 PM"},
		{"en", "UTC", "::yyMMdd", "07/08/27"},
		{"en", "UTC", "::yQQQ", "Q3 2027"},
		{"en", "UTC", "::Bh", "9 at night"},
		{"de", "UTC", "::EEEEMMMMd", "Donnerstag, 8. Juli"},
		{"de", "UTC", "::jmsSSS", "21:05:03,123"},
		{"th", "UTC", "long", "8 กรกฎาคม 2570"},
		{"th-u-ca-gregory", "UTC", "::yMd", "8/7/2027"},
		{"fa", "UTC", "long", "۱۷ تیر ۱۴۰۶"},
		{"fa-u-nu-arabext-ca-gregory", "UTC", "long", "۸ ژوئیهٔ ۲۰۲۷"},
		{"en-u-ca-persian", "UTC", "d MMMM y G, D", "17 Tir 1406 AP, 110"},
		{"ja", "UTC", "::yMMMd", "2027年7月8日"},
		{"en", "UTC", "yyyy-MM-dd'T'HH:mm:ssXXX", "2027-07-08T21:05:03Z"},
		{"en", "UTC", "h 'o''clock'", "9 o'clock"},
		{"de", "Europe/Berlin", "::jmz", "23:05 MESZ"},
		{"en", "Europe/Berlin", "z|zzzz|vvvv|Z|OOOO", "GMT+2|Central European Summer Time|Central European Time|+0200|GMT+02:00"},
		{"en", "Asia/Kolkata", "z|zzzz|X", "GMT+5:30|India Standard Time|+0530"},
		{"en", "Europe/Dublin", "zzzz", "Irish Standard Time"},
		{"en", "America/New_York", "z|v", "EDT|ET"},
		{"en", "UTC", "z|zzzz", "UTC|Coordinated Universal Time"},
	} {
		zone, err := time.LoadLocation(c[1])
		if err != nil {
			t.Fatal(err)
		}
		f, err := cldr.For(c[0]).DateFormat(c[2])
		if err != nil {
			t.Fatal(err)
		}
		expect(t, fmt.Sprint(c[:3]), f.Append(nil, summer.In(zone)), c[3])
	}
}

func TestDateAndTimeTogether(t *testing.T) {
	when := time.Date(2027, 3, 8, 0, 30, 0, 0, time.FixedZone("", -3*3600))
	f, err := cldr.For("en").DateFormat("::yMMMMdjmsz")
	if err != nil {
		t.Fatal(err)
	}
	expect(t, "both", f.Append(nil, when), "March 8, 2027 at 12:30:00 AM GMT-3")
}

func TestBadDateStylesAreRefused(t *testing.T) {
	for _, style := range []string{"lng", "::", "::y-M", "::yw", "'open", "SSSSSSSSSS", strings.Repeat("d ", 600)} {
		if _, err := cldr.For("en").DateFormat(style); err == nil {
			t.Errorf("%q was accepted", style)
		}
	}
}

func FuzzStyles(f *testing.F) {
	f.Add("de", "::yMMMdjmz", "1.50", int64(0))
	f.Add("ar-EG", "::currency/EUR K", "-1e30", int64(-1e12))
	f.Fuzz(func(t *testing.T, tag, style, text string, seconds int64) {
		l := cldr.For(tag)
		if date, err := l.DateFormat(style); err == nil {
			date.Append(nil, time.Unix(seconds, 0))
		}
		n, ok := cldr.ParseNumber(text)
		if format, err := cldr.ParseNumberFormat(style); ok && err == nil && len(l.AppendFormatted(nil, n, format)) == 0 {
			t.Errorf("%s in %q is empty", text, style)
		}
		if again, ok := cldr.ParseNumber(n.String()); ok && !again.Equal(n) {
			t.Errorf("%s does not survive printing", text)
		}
	})
}
