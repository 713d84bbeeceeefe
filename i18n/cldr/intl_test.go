package cldr

import (
	"bytes"
	"encoding/json"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/weir/weir/internal/testenv"
)

// A probe is one thing that Intl and this package both write. Its script is run by testdata/intl.js.
type probe struct {
	name, script string
	write        func(l *Locale) []byte
}

var probeTime = time.Date(2027, 3, 8, 21, 45, 30, 0, time.UTC)

func numberProbe(name, n, style, options string) probe {
	value, _ := ParseNumber(n)
	return probe{name, "number(tag, " + n + ", {" + options + "})", func(l *Locale) []byte {
		return l.AppendFormatted(nil, value, must(ParseNumberFormat(style)))
	}}
}

func dateProbe(name, style, options string) probe {
	return probe{name, "date(tag, {" + options + "})", func(l *Locale) []byte { return must(l.DateFormat(style)).Append(nil, probeTime) }}
}

func formsProbe(kind string, choose func(*Locale, Number) Form) probe {
	const counts = "0,1,2,3,5,11,21,22,100,101,1.5,1000000"
	return probe{kind, "forms(tag, '" + kind + "', [" + counts + "])", func(l *Locale) []byte {
		var forms []string
		for count := range strings.SplitSeq(counts, ",") {
			n, _ := ParseNumber(count)
			forms = append(forms, choose(l, n).String())
		}
		return []byte(strings.Join(forms, ","))
	}}
}

var probes = []probe{
	formsProbe("cardinal", (*Locale).Cardinal),
	formsProbe("ordinal", (*Locale).Ordinal),
	numberProbe("number", "-1234567.891", "", ""),
	numberProbe("percent", "0.256", "percent", "style: 'percent'"),
	numberProbe("price", "-1234.5", "::currency/EUR", "style: 'currency', currency: 'EUR'"),
	numberProbe("compact", "2500000", "::compact-long", "notation: 'compact', compactDisplay: 'long'"),
	numberProbe("short unit", "5", "::unit/meter", "style: 'unit', unit: 'meter'"),
	numberProbe("long unit", "2", "::unit/kilogram unit-width-full-name", "style: 'unit', unit: 'kilogram', unitDisplay: 'long'"),
	numberProbe("narrow unit", "1.5", "::unit/kilometer-per-hour unit-width-narrow", "style: 'unit', unit: 'kilometer-per-hour', unitDisplay: 'narrow'"),
	numberProbe("compound unit", "21", "::unit/gram-per-byte unit-width-full-name", "style: 'unit', unit: 'gram-per-byte', unitDisplay: 'long'"),
	numberProbe("percent unit", "7", "::unit/percent", "style: 'unit', unit: 'percent'"),
	dateProbe("short date", "short", "dateStyle: 'short'"),
	dateProbe("medium date", "medium", "dateStyle: 'medium'"),
	dateProbe("long date", "long", "dateStyle: 'long'"),
	dateProbe("full date", "full", "dateStyle: 'full'"),
	dateProbe("skeleton", "::yMMMd", "year: 'numeric', month: 'short', day: 'numeric'"),
	{"time", "date(tag, {timeStyle: 'short'})", func(l *Locale) []byte { return l.AppendTime(nil, probeTime, Short) }},
	{"list", "own(new Intl.ListFormat(tag), tag, f => f.format(['A', 'B', 'C']))", func(l *Locale) []byte { return l.AppendList(nil, []string{"A", "B", "C"}, And) }},
	{"relative", "(f => f.format(-1, 'day') + f.format(5, 'month'))(new Intl.RelativeTimeFormat(tag, {numeric: 'auto'}))", func(l *Locale) []byte {
		return l.AppendRelative(l.AppendRelative(nil, Int(-1), Day, RelativeOptions{}), Int(5), Month, RelativeOptions{})
	}},
	{"direction", "(l => l.textInfo ?? l.getTextInfo())(new Intl.Locale(tag).maximize()).direction", func(l *Locale) []byte { return []byte(l.Direction()) }},
}

// differences explains every result that is not Intl's. A tag stands for itself and for its regions.
var differences = []struct{ probes, tags, why string }{
	{"number, percent, price, compact, short unit, long unit, narrow unit, compound unit, percent unit, " +
		"short date, medium date, long date, full date, skeleton, time, list, relative", "ars",
		"CLDR has only plural rules for Najdi Arabic; ICU adds an alias to ar-SA"},
	{"price", "en-BE en-CH en-CZ en-DE en-DK en-EE en-ES en-FI en-FR en-GE en-HU en-IT en-LT en-LV en-NL en-NO en-PL en-PT en-RO en-SE en-SI en-SK en-UA",
		"ICU writes the euro with the separators of en-150, the parent; we use those that the locale's other numbers have"},
	{"price", "kea-CV pt-CV", "ICU gives every currency the decimal sign of the escudo, $"},
	{"number, price", "fr-CH", "CLDR 48.0 groups digits with a space, and 48.2 with an apostrophe"},
	{"time", "ko", "CLDR 48.0 has AM and PM where 48.2 has the Korean words"},
	{"time", "ku-Latn-IQ", "we write the locale's time pattern, which has 24 hours; Intl changes it to the region's 12-hour clock"},
	{"time, compact", "ps", "Intl leaves out Pashto words and abbreviations that CLDR 48.2 has"},
	{"long unit, compound unit", "sr-Cyrl-ME", "Intl answers in Latin letters although the tag asks for Cyrillic"},
	{"short date", "haw", "the pattern asks for months in Roman numerals, a numbering system that we lack"},
	{"long date, full date", "ps", "our Persian calendar is from CLDR 46.1, which has Pashto patterns where Intl has the root's"},
	{"short date, medium date, long date, full date, skeleton", "shn-TH", "our Buddhist calendar is from CLDR 39, before Shan was added"},
	{"skeleton", "ckb-IR uz-Arab-AF", "Intl arranges the Persian date by the Gregorian pattern, with no era; we use the Persian calendar's own"},
}

func TestEveryLocaleAgainstIntl(t *testing.T) {
	var scripts []string
	for _, p := range probes {
		scripts = append(scripts, p.script)
	}
	node := exec.CommandContext(t.Context(), testenv.Program(t, "node"), "testdata/intl.js")
	node.Stdin = bytes.NewReader(must(json.Marshal(map[string]any{"tags": allLocales(), "probes": scripts})))
	var intl struct {
		CLDR    string
		Results map[string][]string
	}
	if out, err := node.Output(); err != nil || json.Unmarshal(out, &intl) != nil {
		t.Fatalf("node: %v: %.200s", err, out)
	}
	if !strings.HasPrefix(intl.CLDR, "48.") {
		t.Skipf("this Node has CLDR %s, and the tables have 48", intl.CLDR)
	}
	if len(intl.Results) < 700 {
		t.Fatalf("Intl has only %d locales", len(intl.Results))
	}
	// Node writes a plain space in dates and times, where CLDR has a narrow one.
	spaces := strings.NewReplacer("\u202f", " ")
	used := make([]bool, len(differences))
	for _, tag := range allLocales() {
		for i, want := range intl.Results[tag] {
			got := string(probes[i].write(For(tag)))
			if want == "" || got == want || strings.HasPrefix(probes[i].script, "date") && spaces.Replace(got) == spaces.Replace(want) {
				continue
			}
			if at := explanation(probes[i].name, tag); at >= 0 {
				used[at] = true
			} else {
				t.Errorf("%s, %s: %q, but Intl has %q", tag, probes[i].name, got, want)
			}
		}
	}
	if at := slices.Index(used, false); at >= 0 && intl.CLDR == "48.0" {
		t.Errorf("no result differs for this reason any more: %s", differences[at].why)
	}
}

func explanation(probe, tag string) int {
	for i, d := range differences {
		covers := func(listed string) bool { return tag == listed || strings.HasPrefix(tag, listed+"-") }
		if slices.Contains(strings.Split(d.probes, ", "), probe) && slices.ContainsFunc(strings.Fields(d.tags), covers) {
			return i
		}
	}
	return -1
}
