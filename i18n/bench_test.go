package i18n_test

import (
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/weir/weir/i18n"
	"github.com/weir/weir/i18n/format"
)

// large has 50 locales of 10,000 messages, a tenth of them with an argument.
func large() fstest.MapFS {
	var entries []string
	for i := range 10000 {
		text := fmt.Sprintf("This is sentence number %d of the site", i)
		if i%10 == 0 {
			text += ", {name}"
		}
		entries = append(entries, fmt.Sprintf(`"section%d.key%d": %q`, i/100, i, text))
	}
	files, data := fstest.MapFS{}, []byte("{"+strings.Join(entries, ",\n")+"}")
	for locale := range strings.FieldsSeq(`en de pl ar ja fr es it pt nl sv da fi cs sk hu ro bg el tr ru uk he hi th vi id ms ko zh
		ca hr sl et lv lt fa ur bn ta te ml sw af is ga cy eu gl sq`) {
		files[locale+".json"] = &fstest.MapFile{Data: data}
	}
	return files
}

func BenchmarkLookup(b *testing.B) {
	c := open(b, i18n.Config{})
	t := c.Table("en")
	for name, lookup := range map[string]func(){
		"table":        func() { c.Table("de-AT") },
		"plain":        func() { t.T("trial") },
		"interpolated": func() { t.T("hello", "name", "Ada") },
		"plural":       func() { t.T("seats", "n", 3) },
	} {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				lookup()
			}
		})
	}
}

func BenchmarkLoad(b *testing.B) {
	files := large()
	b.Run("files alone", func(b *testing.B) {
		for b.Loop() {
			_, err := format.Load(files, format.Options{})
			is(b, "Load", err, nil)
		}
	})
	b.Run("catalog", func(b *testing.B) {
		for b.Loop() {
			c, err := i18n.New(i18n.Config{Files: files})
			is(b, "New", err, nil)
			is(b, "Close", c.Close(), nil)
		}
	})
}

func BenchmarkEditing(b *testing.B) {
	c := open(b, i18n.Config{Files: large(), Store: newStore(b)})
	c.Coverage(b.Context())
	for name, query := range map[string]i18n.Query{
		"list": {Locale: "de"}, "search": {Locale: "de", Search: "Number 99"}, "invalid": {Locale: "de", Status: i18n.Invalid},
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				_, err := c.List(b.Context(), query)
				is(b, "List", err, nil)
			}
		})
	}
	b.Run("save", func(b *testing.B) {
		b.ReportAllocs()
		for b.Loop() {
			save(b, c, "en", "section0.key1", "Changed")
		}
	})
	b.Run("coverage after an edit of the source", func(b *testing.B) {
		for b.Loop() {
			save(b, c, "en", "section0.key1", "Changed")
			c.Coverage(b.Context())
		}
	})
}

func BenchmarkNegotiate(b *testing.B) {
	c := open(b, i18n.Config{})
	for name, header := range map[string]string{
		"browser": "pl-PL,pl;q=0.9,en;q=0.8", "junk": strings.Repeat("xx-YY;q=0.5,", 1400), "other scripts": strings.Repeat("de-Cyrl-AT;q=0.5,", 32),
	} {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				c.Negotiate(header)
			}
		})
	}
}
