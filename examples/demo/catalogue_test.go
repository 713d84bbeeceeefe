package demo

import (
	"html/template"
	"io/fs"
	"strings"
	"testing"

	"github.com/weir/weir/i18n"
	"github.com/weir/weir/i18n/message"
)

// The count comes from plain html/template, since Weir's own engine folds the constant lookups away.
func TestReferencePageLookups(t *testing.T) {
	locales, _ := fs.Sub(Files(), "locales")
	catalog, err := i18n.New(i18n.Config{Files: locales})
	if err != nil {
		t.Fatal(err)
	}
	defer catalog.Close()
	for _, locale := range catalog.Locales() {
		var constants, plurals, interpolations int
		renderPlainly(t, func(key string, _ ...any) string {
			m, miss := catalog.Table(locale).Peek("", key)
			switch {
			case miss != nil:
				t.Errorf("%s lacks %s", locale, key)
			case len(m.Args()) == 0:
				constants++
			case m.Args()[0].Kind == message.ArgPlural:
				plurals++
			default:
				interpolations++
			}
			return ""
		})
		if constants != 190 || plurals != 12 || interpolations != 12 {
			t.Errorf("%s: %d constants, %d plurals and %d interpolations", locale, constants, plurals, interpolations)
		}
	}
}

func renderPlainly(t *testing.T, translate func(string, ...any) string) {
	funcs := template.FuncMap{"t": translate, "languages": func() []any { return nil }}
	for _, name := range []string{"locale", "dir", "url", "asset", "canonical", "alternates", "currency"} {
		funcs[name] = func(...any) string { return "" }
	}
	set := template.New("").Funcs(funcs)
	partials, _ := fs.Glob(Files(), "views/partials/*")
	for _, file := range append(partials, "views/layouts/base.html", "views/pages/catalogue.html") {
		text, err := fs.ReadFile(Files(), file)
		if err != nil {
			t.Fatal(err)
		}
		template.Must(set.New(strings.TrimSuffix(strings.TrimPrefix(file, "views/"), ".html")).Parse(string(text)))
	}
	if err := set.ExecuteTemplate(new(strings.Builder), "pages/catalogue", Catalogue()); err != nil {
		t.Fatal(err)
	}
}
