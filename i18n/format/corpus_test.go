package format_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"testing"

	"github.com/weir/weir/i18n/format"
	"github.com/weir/weir/i18n/message"
	"github.com/weir/weir/internal/testenv"
)

var corpora = []struct {
	set    string
	format format.Format
	cases  int
	broken int
}{
	{"icu-json", "", 2870, 4},
	{"icu-syntax", "", 145, 0},
	{"i18next-json", format.I18next, 2510, 0},
	{"rails-yaml", "", 1818, 0},
	{"go-i18n-json", format.GoI18n, 542, 0},
	{"go-i18n-toml", "", 1112, 0},
	{"gettext-po", "", 3000, 0},
	{"xliff-1.2", "", 0, 0},
	{"xliff-2.0", "", 0, 0},
	{"arb", "", 0, 0},
}

func loadCorpus(t *testing.T, set string, f format.Format) *format.Catalogs {
	t.Helper()
	c, err := format.Load(os.DirFS(testenv.Corpus(t, set)), format.Options{Format: f})
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func messagesOf(c *format.Catalogs) map[[3]string]*message.Message {
	all := map[[3]string]*message.Message{}
	for locale, entries := range c.Locales {
		for _, e := range entries {
			all[[3]string{locale, e.Context, e.Key}] = e.Message
		}
	}
	return all
}

// Each case is also rendered from the message's ICU text, which must lose nothing.
func TestCorpusGivesTheOriginalLibrariesText(t *testing.T) {
	for _, corpus := range corpora {
		t.Run(corpus.set, func(t *testing.T) {
			t.Parallel()
			c := loadCorpus(t, corpus.set, corpus.format)
			var broken []format.Problem
			for _, p := range c.Problems {
				if !p.Warning {
					broken = append(broken, p)
				}
			}
			if len(broken) != corpus.broken {
				t.Errorf("%d broken messages, want %d: %v", len(broken), corpus.broken, broken)
			}
			if corpus.cases > 0 {
				checkExpected(t, corpus.set, messagesOf(c), corpus.cases)
			}
		})
	}
}

func checkExpected(t *testing.T, set string, all map[[3]string]*message.Message, want int) {
	file, err := os.Open(filepath.Join(testenv.Corpus(t, set), "expected.jsonl"))
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	decoder, count := json.NewDecoder(file), 0
	for decoder.UseNumber(); decoder.More(); count++ {
		var c struct {
			Locale, Context, Key, Want string
			Args                       map[string]any
		}
		if err := decoder.Decode(&c); err != nil {
			t.Fatal(err)
		}
		m := all[[3]string{c.Locale, c.Context, c.Key}]
		if m == nil {
			t.Errorf("%s has no %q", c.Locale, c.Key)
			continue
		}
		again, err := message.Parse(message.ICU, m.ICU(), c.Locale)
		if err != nil {
			t.Fatalf("%s %q: %v in %s", c.Locale, c.Key, err, m.ICU())
		}
		got, err := m.Format(c.Args)
		if printed, _ := again.Format(c.Args); got != c.Want || printed != c.Want || err != nil {
			t.Errorf("%s %q %v = %q, %v; from ICU %q; want %q", c.Locale, c.Key, c.Args, got, err, printed, c.Want)
		}
	}
	if count != want {
		t.Errorf("ran %d cases, want %d", count, want)
	}
}
