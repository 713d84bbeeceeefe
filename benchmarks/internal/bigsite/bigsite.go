// Package bigsite generates large catalogs, and a site folder around them.
package bigsite

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing/fstest"
)

// Locales are 50 languages, the default first.
var Locales = strings.Fields(`en de pl ar ja fr es it pt nl sv da fi cs sk hu ro bg el tr ru uk he hi th
	vi id ms ko zh ca hr sl et lv lt fa ur bn ta te ml sw af is ga cy eu gl sq`)

// A Dialect writes the two kinds of message that are not plain text.
type Dialect struct {
	Interpolation func(text string) any
	Plural        func(text string) any
}

// ICU is Weir's own dialect.
var ICU = Dialect{
	Interpolation: func(text string) any { return text + ", {name}" },
	Plural:        func(text string) any { return text + ": {count, plural, one {# item} other {# items}}" },
}

// Key names a message. Of each twenty, the second has an argument and the third is a plural.
func Key(i int) string { return fmt.Sprintf("section%03d.message%05d", i/50, i) }

// Text is the plain part of a message.
func Text(i int, locale string) string {
	return fmt.Sprintf("Sentence %d of the site, as it is put in %s", i, locale)
}

// Catalog returns one locale's JSON file.
func Catalog(locale string, messages int, dialect Dialect) []byte {
	catalog := map[string]any{}
	for i := range messages {
		switch text := Text(i, locale); i % 20 {
		case 1:
			catalog[Key(i)] = dialect.Interpolation(text)
		case 2:
			catalog[Key(i)] = dialect.Plural(text)
		default:
			catalog[Key(i)] = text
		}
	}
	data, err := json.MarshalIndent(catalog, "", "  ")
	if err != nil {
		panic(err)
	}
	return data
}

// Catalogs returns a JSON file of messages for each locale.
func Catalogs(messages int, dialect Dialect) fstest.MapFS {
	files := fstest.MapFS{}
	for _, locale := range Locales {
		files[locale+".json"] = &fstest.MapFile{Data: Catalog(locale, messages, dialect)}
	}
	return files
}

// View returns one of the views that share out the messages. It calls the layout "layouts/base".
func View(view, messages, views int) []byte {
	text := []byte(`{{template "layouts/base" .}}{{define "content"}}`)
	for i := view * messages / views; i < (view+1)*messages/views; i++ {
		text = fmt.Appendf(text, "<p>{{t %q%s}}</p>\n", Key(i), map[int]string{1: ` "name" .Name`, 2: ` "count" .Count`}[i%20])
	}
	return append(text, "{{end}}"...)
}

// Folder returns a site whose views p0, p1, … share out the messages. Each also shows Key(0), through its layout.
func Folder(messages, views int) fstest.MapFS {
	files := fstest.MapFS{}
	for name, file := range Catalogs(messages, ICU) {
		files["locales/"+name] = file
	}
	files["views/layouts/base.html"] = &fstest.MapFile{Data: fmt.Appendf(nil,
		`<!doctype html><html lang="{{locale}}" dir="{{dir}}"><title>{{t %q}}</title><main>{{block "content" .}}{{end}}</main></html>`, Key(0))}
	for view := range views {
		files[fmt.Sprintf("views/p%d.html", view)] = &fstest.MapFile{Data: View(view, messages, views)}
	}
	return files
}

// Visitor is the dot of the views.
type Visitor struct {
	Name  string
	Count int
}
