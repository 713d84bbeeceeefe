package view

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"io"
	"log/slog"
	"testing"
	"testing/fstest"

	"github.com/weir/weir/i18n"
)

type texts = map[string]string

func folder(files texts) fstest.MapFS {
	fsys := fstest.MapFS{}
	for name, text := range files {
		fsys[name] = &fstest.MapFile{Data: []byte(text)}
	}
	return fsys
}

func load(t testing.TB, config Config, files texts) *Set {
	t.Helper()
	config.Files, config.Logger = folder(files), slog.New(slog.DiscardHandler)
	set, err := Load(config)
	if err != nil {
		t.Fatal(err)
	}
	return set
}

// catalog has ICU messages by locale and key.
func catalog(t testing.TB, locales map[string]texts) *i18n.Catalog {
	t.Helper()
	files := texts{}
	for locale, messages := range locales {
		files[locale+".json"] = string(must(json.Marshal(messages)))
	}
	c, err := i18n.New(i18n.Config{Files: folder(files)})
	if err != nil {
		t.Fatal(err)
	}
	if problems := c.Problems(); len(problems) > 0 {
		t.Fatal(problems)
	}
	t.Cleanup(func() { c.Close() })
	return c
}

// render returns the page, once sure that both programs, the interpreter and both encodings agree on it.
func render(t testing.TB, v *View, scope Scope, data any) string {
	t.Helper()
	var compiled, other Output
	if err := v.Render(&compiled, &scope, data); err != nil {
		t.Fatal(err)
	}
	if err := v.interpret(&other, &scope, data); err != nil {
		t.Fatal(err)
	}
	if !bytes.Equal(compiled.Bytes(), other.Bytes()) {
		t.Fatalf("compiled: %q\n     std: %q", compiled.Bytes(), other.Bytes())
	}
	checkGzip(t, &compiled)
	scope.Preview = true
	if err := v.Render(&other, &scope, data); err != nil || !bytes.Equal(compiled.Bytes(), other.Bytes()) {
		t.Fatalf("specialized: %q\n    general: %q (%v)", compiled.Bytes(), other.Bytes(), err)
	}
	return string(compiled.AppendTo(nil))
}

func checkGzip(t testing.TB, out *Output) {
	t.Helper()
	r, err := gzip.NewReader(bytes.NewReader(out.AppendGzip(nil)))
	if err != nil {
		t.Fatal(err)
	}
	if plain, err := io.ReadAll(r); err != nil || !bytes.Equal(plain, out.Bytes()) {
		t.Fatalf("gzip decodes to other text (%v)", err)
	}
}

func testLinks(locale string, fixed bool) *Links {
	links := &Links{Canonical: "https://example.com/" + locale + "/page", Default: "https://example.com/page", Fixed: fixed}
	for _, l := range [][3]string{{"en", "English", "ltr"}, {"de", "Deutsch", "ltr"}, {"pl", "Polski", "ltr"}, {"ar", "العربية", "rtl"}, {"ja", "日本語", "ltr"}} {
		path := "/" + l[0] + "/page"
		links.Languages = append(links.Languages, Language{
			Tag: l[0], Name: l[1], Dir: l[2], URL: path, Absolute: "https://example.com" + path, Switch: path + "?lang", Current: l[0] == locale,
		})
	}
	return links
}
