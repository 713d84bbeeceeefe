package i18n_test

import (
	"fmt"
	"runtime"
	"strconv"
	"strings"
	"testing"

	"github.com/weir/weir/i18n"
	"github.com/weir/weir/i18n/message"
)

func TestFallbacks(t *testing.T) {
	for _, tc := range []struct {
		locale, key, want string
		missed            uint64
	}{
		{"de-AT", "hello", "Servus Ada", 0},
		{"de-AT", "trial", "14 Tage", 0},
		{"DE_at", "only", "Only English", 1},
		{"de-CH", "hello", "Hallo Ada", 0},
		{"pl", "only", "Only English", 1},
		{"fr", "seats", "0 seats", 1}, // French rules would say "0 seat"
		{"xx", "trial", "14 days", 0},
		{"en", "no.such.key", "no.such.key", 1},
	} {
		c := open(t, i18n.Config{})
		equal(t, tc.locale+" "+tc.key, c.Table(tc.locale).T(tc.key, "name", "Ada", "n", 0), tc.want)
		equal(t, tc.locale+" "+tc.key+" misses", c.Stats().Missing, tc.missed)
	}
}

func TestTraditionalChineseDoesNotFallBackToSimplified(t *testing.T) {
	c := open(t, i18n.Config{Files: folder("en.json", `{"a": "A", "b": "B"}`, "zh.json", `{"a": "简", "b": "简"}`, "zh-Hant.json", `{"a": "繁"}`, "zh-TW.json", `{}`)})
	equal(t, "texts", c.Table("zh-TW").T("a")+c.Table("zh-TW").T("b"), "繁B")
}

func TestBuiltinMessages(t *testing.T) {
	c := open(t, i18n.Config{
		Files:   folder("en.json", `{"title": "Ours"}`, "de-AT.json", `{}`, "fi.json", `{}`),
		Builtin: folder("en.json", `{"title": "Gone", "home": "Home"}`, "de.json", `{"title": "Weg"}`, "ja.json", `{"title": "なし"}`),
	})
	equal(t, "locales", fmt.Sprint(c.Locales()), "[en de-AT fi]")
	equal(t, "the site's own", c.Table("en").T("title"), "Ours")
	equal(t, "the visitor's language", c.Table("de-AT").T("title"), "Weg")
	equal(t, "the last resort", c.Table("fi").T("home"), "Home")
	equal(t, "messages to translate", c.Coverage(t.Context())[2].Total, 1)
}

func TestABrokenMessageFallsBackAndABrokenFileStops(t *testing.T) {
	files := folder("en.json", `{"a": "A"}`, "de.json", `{"a": "Hallo {name"}`)
	c := open(t, i18n.Config{Files: files})
	equal(t, "text", c.Table("de").T("a"), "A")
	equal(t, "problems", len(c.Problems()), 1)

	files["de.json"].Data = []byte("{\n\"a\": }")
	if _, err := i18n.New(i18n.Config{Files: files}); err == nil || !strings.Contains(err.Error(), "de.json:2") {
		t.Errorf("got %v, want the file and line", err)
	}
	before := c.Table("de")
	if c.Reload(t.Context()) == nil || c.Table("de") != before {
		t.Error("a failed reload must say so and keep the old table")
	}

	files["de.json"].Data, files["it.json"] = []byte(`{"a": "B"}`), files["en.json"]
	is(t, "Reload", c.Reload(t.Context()), nil)
	equal(t, "reloaded", c.Table("de").T("a")+before.T("a"), "BA")
	equal(t, "locales", fmt.Sprint(c.Locales()), "[en de it]")
}

func TestFormatReportsWhatTHides(t *testing.T) {
	table := open(t, i18n.Config{}).Table("de")
	_, err := table.Format("", "absent", nil)
	is(t, "unknown key", err, i18n.ErrUnknownKey)
	if text, err := table.Format("", "hello", nil); err == nil || text != "Hallo {name}" {
		t.Errorf("a missing argument gave %q, %v", text, err)
	}
}

func TestTransformRunsOncePerMessage(t *testing.T) {
	c, calls := open(t, i18n.Config{}), 0
	marked := c.Table("de").Transform(func(_, key string, m *message.Message) *message.Message {
		calls++
		return m.Wrap(key+"[", "]")
	}).As("en-XA")
	equal(t, "text", marked.T("only")+marked.T("only")+marked.T("absent"), "only[Only English]only[Only English]absent")
	equal(t, "calls", calls, 1)
	equal(t, "locale", marked.Locale(), "en-XA")
	equal(t, "misses", c.Stats().Missing, 0)
	equal(t, "the original", c.Table("de").T("only"), "Only English")
}

func TestRandomInputGrowsNothing(t *testing.T) {
	c := open(t, i18n.Config{})
	heap := func() int64 {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return int64(stats.HeapAlloc)
	}
	const rounds = 10000
	before := heap()
	for i := range rounds {
		random := "x" + strconv.Itoa(i)
		c.Table(c.Negotiate("de-x-" + random + ";q=0.5," + random))
		c.Table("en-x-" + random).T(random + strings.Repeat(".", 1000))
		if i%10 == 0 {
			c.Table("pl").T("often")
		}
	}
	if grown := heap() - before; grown > 1<<20 {
		t.Errorf("the heap grew by %d bytes", grown)
	}
	stats := c.Stats()
	equal(t, "all misses", stats.Missing, rounds+rounds/10)
	equal(t, "the most missed", stats.MostMissed[0], i18n.MissedKey{Locale: "pl", Key: "often", Count: rounds / 10})
}

func TestAWarmLookupAllocatesNothing(t *testing.T) {
	c := open(t, i18n.Config{})
	equal(t, "allocations", testing.AllocsPerRun(100, func() { c.Table("de-AT").T("trial"); c.Table("pl").T("only") }), 0)
}

func TestNegotiate(t *testing.T) {
	c := open(t, i18n.Config{Files: folder(), Locales: []string{"pl", "pt-BR", "zh-Hant", "ru", "de", "ar", "es", "nb"}})
	for header, want := range map[string]string{
		"pl-PL,pl;q=0.9,en;q=0.8": "pl", "PL": "pl", "pt": "pt-BR", "zh-TW": "zh-Hant", "no": "nb",
		"arn": "en", "uk": "en", "uk,de;q=0.1": "de", "ca,pl;q=0.5": "pl", "zh-CN,de;q=0.5": "de",
		"nn-NO,en;q=0.8": "nb", "arz": "ar", "arz,pl;q=0.5": "pl", "zh-CN": "zh-Hant", "deu": "de", "de;q=NaN,pl;q=0.1": "pl",
		"de;q=0": "en", "de-AT,de;q=0,pl;q=0.1": "pl", "en;q=0": "ar",
		"de;q=high, pl;q=0.5": "pl", "!!, ru": "ru", "de;q=0.2, pl;Q=0.7": "pl", "en-GB,de;q=0.9": "en",
		"": "en", "*": "en", "und,pl;q=0.5": "pl", strings.Repeat("xx,", 1<<16): "en",
	} {
		equal(t, header[:min(len(header), 40)], c.Negotiate(header), want)
	}
}

func TestConfigErrorsNameTheField(t *testing.T) {
	for field, config := range map[string]i18n.Config{
		"Files": {}, "Default": {Files: shop(), Default: "not a tag"},
		"Locales": {Files: shop(), Locales: []string{"?"}}, "Lifetime": {Files: shop(), Lifetime: -1},
	} {
		if _, err := i18n.New(config); err == nil || !strings.Contains(err.Error(), field) {
			t.Errorf("got %v, want an error about %s", err, field)
		}
	}
}
