package cldr_test

import (
	"strings"
	"testing"
	"time"

	"github.com/weir/weir/i18n/cldr"
)

func TestReadNumber(t *testing.T) {
	for _, c := range []struct{ tag, text, want string }{
		{"en", " 1,234.50 ", "1234.50"}, {"en", ".5", "0.5"}, {"en", "1 234", "1234"}, {"en", "+7", "7"},
		{"de", "12,5", "12.5"}, {"de", "1.234", "1234"}, {"de", "-1.234.567,8", "-1234567.8"},
		{"fr", "1 234,5", "1234.5"}, {"pl", "1.234", "1234"}, {"sv", "−3", "-3"}, {"de-CH", "1'234.5", "1234.5"},
		{"hi", "12,34,567", "1234567"}, {"hi", "1,234,567", "1234567"}, {"ja", "１，２３４．５", "1234.5"},
		{"ar", "١٢٫٥", "12.5"}, {"ar-EG", "١٬٢٣٤٫٥", "1234.5"}, {"fa", "۱۲.۵", "12.5"},

		{"de", "12.5", ""}, {"de", "0.123", ""}, {"de", "1,234.5", ""}, {"de", "1.234 567", ""}, {"en", "12,5", ""},
		{"en", "12,34,567", ""}, {"en", "1234,567", ""}, {"en", "1.2.3", ""}, {"en", "5²", ""}, {"en", "1e3", ""},
		{"en", "", ""}, {"en", "-", ""}, {"en", ".", ""}, {"en", "--1", ""}, {"en", ",123", ""}, {"en", strings.Repeat("1", 300), ""},
	} {
		n, ok := cldr.For(c.tag).ReadNumber(c.text)
		if ok != (c.want != "") || ok && n.String() != c.want {
			t.Errorf("%s %q: %v, %t; want %q", c.tag, c.text, n, ok, c.want)
		}
	}
}

func TestReadDate(t *testing.T) {
	const day = "2027-03-08"
	for _, c := range []struct{ tag, text, want string }{
		{"de", day, day}, {"th", day, day}, {"fa", day, day}, {"de", "8.3.2027", day}, {"de", "8 märz 2027", day},
		{"en", "3/8/2027", day}, {"en-GB", "8/3/2027", day}, {"en", "mar 8 2027", day}, {"es", "8 marzo 2027", day},
		{"ru", "8 марта 2027", day}, {"ja", "２０２７年３月８日", day}, {"ar", "٨/٣/٢٠٢٧", day}, {"de", "28/03/2027", "2027-03-28"},

		{"en", "3/8/27", ""}, {"en", "08.03.2027", ""}, {"de", "03/08/2027", ""}, {"en", "28/3/2027", ""}, {"de", "30.2.2027", ""},
		{"de", "2027-02-30", ""}, {"en", "Tuesday, March 8, 2027", ""}, {"de", "8.3.", ""}, {"de", "8.3.2027 x", ""}, {"en", "", ""},
		{"de", "99999999999999999999.3.2027", ""},
	} {
		got, ok := cldr.For(c.tag).ReadDate(c.text)
		if ok != (c.want != "") || ok && got.Format(time.DateOnly) != c.want {
			t.Errorf("%s %q: %v, %t; want %q", c.tag, c.text, got, ok, c.want)
		}
	}
}

func TestWhatIsWrittenIsReadBack(t *testing.T) {
	for tag := range strings.FieldsSeq("am ar ar-EG bg bn cs da de de-AT de-CH el en en-CA en-GB en-IN es es-MX et fa fi fr he hi hr hu id it ja ko lt lv mr my nb ne nl pl pt pt-PT ro ru sk sl sr sv sw ta th tr uk ur vi zh zh-Hant") {
		l := cldr.For(tag)
		for _, want := range []cldr.Number{cldr.Int(0), cldr.Int(1234), cldr.Float(-12345678.125), cldr.Float(0.5)} {
			text := string(l.AppendNumber(nil, want))
			if got, ok := l.ReadNumber(text); !ok || !got.Equal(want) {
				t.Errorf("%s %q: %v, %t", tag, text, got, ok)
			}
		}
		for _, style := range []string{"::yMd", "long", "full"} {
			format, _ := l.DateFormat(style)
			for want := time.Date(1999, 1, 2, 0, 0, 0, 0, time.UTC); want.Year() < 2030; want = want.AddDate(7, 5, 3) {
				text := string(format.Append(nil, want))
				if got, ok := l.ReadDate(text); !ok || !got.Equal(want) {
					t.Errorf("%s %q: %v, %t", tag, text, got, ok)
				}
			}
		}
	}
}
