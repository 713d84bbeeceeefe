package cldr_test

import (
	"strings"
	"testing"

	"github.com/weir/weir/i18n/cldr"
)

func TestParents(t *testing.T) {
	for tag, want := range map[string]string{
		"de": "de-Latn", "de-AT": "de-Latn-AT de-Latn de", "nb": "nb-Latn no-Latn no", "nn-NO": "nn-Latn-NO nn-Latn nn no-Latn no",
		"es-MX": "es-Latn-MX es-419 es-Latn-419 es-Latn es", "zh-TW": "zh-Hant-TW zh-Hant", "zh-CN": "zh-Hans-CN zh-Hans zh",
		"zh-MO": "zh-Hant-MO zh-Hant-HK zh-HK zh-Hant", "sr-Latn-RS": "sr-Latn", "uz-Cyrl": "", "iw": "he-Hebr he", "bci-CI": "bci",
		"th-u-ca-gregory": "th-Thai-u-ca-gregory th-Thai th", "": "",
	} {
		expect(t, tag, strings.Join(cldr.Parents(tag), " "), want)
	}
}

func TestCanonical(t *testing.T) {
	for tag, want := range map[string]string{"iw": "he", "IN_id": "id-ID", "tl": "fil", "deu": "de", "sh": "sr-Latn", "no": "no", "ZH-hant-tw": "zh-Hant-TW"} {
		expect(t, tag, cldr.Canonical(tag), want)
	}
}

func TestMatch(t *testing.T) {
	for _, c := range []struct {
		wanted, offered, want string
		fit                   cldr.Fit
	}{
		{"de-AT", "de-CH de", "de", cldr.SameLanguage},
		{"de-AT", "de-CH de-DE", "de-DE", cldr.SameLanguage},
		{"pt", "pt-PT pt-BR", "pt-BR", cldr.SameLanguage},
		{"pt-AO", "pt pt-PT", "pt-PT", cldr.SameLanguage},
		{"es-MX", "es es-AR es-419", "es-419", cldr.SameLanguage},
		{"en-AU", "en en-IN en-GB", "en-GB", cldr.SameLanguage},
		{"en-CA", "en-GB en", "en", cldr.SameLanguage},
		{"zh-HK", "zh-CN zh-TW", "zh-TW", cldr.SameLanguage},
		{"nn-NO", "en no", "no", cldr.SameLanguage},
		{"nn", "nb", "nb", cldr.SameLanguage},
		{"no", "nn nb", "nb", cldr.SameLanguage},
		{"iw", "he", "he", cldr.SameLanguage},
		{"sr-Latn", "sr", "sr", cldr.SameLanguage},
		{"uz-Cyrl", "ru uz", "uz", cldr.OtherScript},
		{"zh-CN", "zh-Hant", "zh-Hant", cldr.OtherScript},
		{"arz", "en ar", "ar", cldr.WrittenStandard},
		{"yue", "zh zh-Hant", "zh-Hant", cldr.WrittenStandard},
		{"uk", "ru", "", cldr.NoFit}, {"da", "nb", "", cldr.NoFit}, {"id", "ms", "", cldr.NoFit}, {"hr", "bs", "", cldr.NoFit},
	} {
		offered := strings.Fields(c.offered)
		i, fit := cldr.NewMatcher(offered).Match(c.wanted, func(int) bool { return true })
		if fit != c.fit || fit != cldr.NoFit && offered[i] != c.want {
			t.Errorf("%s among %s: %s with fit %d, want %s with %d", c.wanted, c.offered, offered[i], fit, c.want, c.fit)
		}
	}
}
