package check

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/weir/weir/app"
	"github.com/weir/weir/internal/testenv"
	"github.com/weir/weir/views"
)

type files map[string]string

func (f files) check(t *testing.T) *Report { return Site(t.Context(), f.config(), Options{}) }

func (f files) config() app.Config {
	site := fstest.MapFS{}
	for name, text := range f {
		site[name] = &fstest.MapFile{Data: []byte(text)}
	}
	return app.Config{Files: site}
}

const (
	en, pl = "locales/en.json", "locales/pl.json"
	index  = "views/pages/index.html"
)

func TestFindings(t *testing.T) {
	const plural = `{"a": "{n, plural, one {# cup} other {# cups}}"}`
	const counted = `{"a": "{count, plural, one {Million} other {Millionen}}"}`
	for _, c := range []struct {
		name string
		site files
		want []string // place, severity and code
	}{
		{"clean", files{en: `{"a": "A"}`, pl: `{"a": "Ą"}`, index: `{{t "a"}}`}, nil},
		{"missing", files{en: `{"a": "A", "b": "B"}`, pl: `{"a": "Ą"}`, index: `{{t "a"}}{{t "b"}}`}, []string{pl + ":0 warning missing"}},
		{"no built-in messages", files{en: `{"a": "A"}`, "locales/cy.json": `{"a": "Â"}`, index: `{{t "a"}}`}, []string{"locales/cy.json:0 warning missing-builtin"}},
		{"inherited", files{en: `{"a": "A"}`, "locales/de.json": `{"a": "Ä"}`, "locales/de-AT.json": `{}`, index: `{{t "a"}}`}, nil},
		{"unused", files{en: "{\n\"a\": \"A\",\n\"b\": \"B\"}", index: `{{t "a"}} "b"`}, []string{en + ":3 warning unused"}},
		{"used through data, Go and an action", files{
			en: `{"a": "A", "b": "B", "c": "C"}`, index: `{{t .Key}}{{$c := "c"}}{{t $c}}`, "data/index.json": `{"Key": "a"}`, "x/main.go": `var b = r.T("b")`,
		}, nil},
		{"no source", files{en: `{}`, pl: `{"a": "Ą"}`}, []string{pl + ":1 warning no-source"}},
		{"broken message", files{en: `{"a": "A"}`, pl: "{\n\"a\": \"{oops\"}", index: `{{t "a"}}`}, []string{pl + ":2 error broken-message"}},
		{"broken file", files{en: "{\n\"a\" \"A\"}"}, []string{en + ":2 error broken-file"}},
		{"unknown argument", files{en: `{"a": "A"}`, pl: `{"a": "{x}"}`, index: `{{t "a"}}`}, []string{pl + ":1 error unknown-argument"}},
		{"unknown tag", files{en: `{"a": "A"}`, pl: `{"a": "<x>Ą</x>"}`, index: `{{rich "a"}}`}, []string{pl + ":1 error unknown-tag"}},
		{"bare tag", files{en: `{"a": "A"}`, pl: `{"a": "<sup>Ą</sup>"}`, index: `{{rich "a"}}`}, []string{pl + ":1 warning unknown-tag"}},
		{"bare tag shown as text", files{en: `{"a": "A"}`, pl: `{"a": "<sup>Ą</sup>"}`, index: `{{t "a"}}`}, []string{pl + ":1 error unknown-tag"}},
		{"added count", files{en: `{"a": "A"}`, "locales/de.json": counted, index: `{{t "a" "count" 2}}`}, []string{"locales/de.json:1 warning unknown-argument"}},
		{"added count not given", files{en: `{"a": "A"}`, "locales/de.json": counted, index: `{{t "a"}}`}, []string{"locales/de.json:1 error unknown-argument"}},
		{"missing form", files{en: plural, pl: `{"a": "{n, plural, one {# a} many {# b} other {# c}}"}`, index: `{{t "a" "n" 1}}`}, []string{pl + ":1 warning missing-form"}},
		{"blank form", files{en: plural, pl: `{"a": "{n, plural, one {# a} few {} many {# b} other {# c}}"}`, index: `{{t "a" "n" 1}}`}, []string{pl + ":1 error blank-form"}},
		{"blank message", files{en: `{"a": ","}`, pl: `{"a": " "}`, index: `{{t "a"}}`}, []string{pl + ":1 warning blank-form"}},
		{"misspelt argument", files{en: plural, index: "\n{{t \"a\" \"m\" 1}}"}, []string{index + ":2 error view-message"}},
		{"unknown key, once for two pages", files{
			"views/partials/x.html": `{{t "a"}}`, index: `{{template "partials/x"}}`, "views/pages/b.html": `{{template "partials/x"}}`,
		}, []string{"views/partials/x.html:1 error view-message"}},
		{"missing asset", files{index: `{{asset "a.css"}}{{asset "b.css"}}`, "static/a.css": ""}, []string{index + ":1 error view-asset"}},
		{"two broken views", files{index: "\n\n{{if}}", "views/x.html": "{{nope}}"}, []string{index + ":3 error broken-view", "views/x.html:1 error broken-view"}},
		{"fails only when rendered", files{index: "\n{{index .List 5}}", "data/index.json": `{"List": [1]}`}, []string{index + ":2 error broken-view"}},
		{"layout left out", files{
			"views/base.html":    `{{block "main" .}}{{end}}`,
			"views/pages/a.html": `{{template "base" .}}{{define "main"}}a{{end}}`,
			index:                `{{define "main"}}b{{end}}` + "\n",
		}, []string{index + ":1 warning blank-page"}},
		{"slow view", files{index: `{{print ($x := 1)}}`}, []string{index + ":1 warning slow-view"}},
		{"broken data", files{index: "", "data/index.json": "{\n,}"}, []string{"data/index.json:2 error broken-file"}},
		{"broken source, once", files{en: "{\n\"a\": \"{oops\"}", pl: `{"a": "Ą"}`, index: `{{t "a"}}`}, []string{en + ":2 error broken-message"}},
		{"misspelt field", files{index: "{{.Price}}\n{{.Prise}}{{with .Sale}}{{end}}", "data/index.json": `{"Price": 1}`}, []string{index + ":2 error view-field"}},
		{"dead links", files{
			index:                     "{{url \"/docs/a?b\"}}{{url \"/docs/\" .}}{{url \"/old\"}}\n{{url \"/catalog\"}}\n{{url \"/shop/\" .}}",
			"views/pages/docs/a.html": "a", "weir.yaml": "redirects: {/old: /}",
		}, []string{index + ":2 error dead-link", index + ":3 error dead-link"}},
		{"links to Go's routes", files{
			index: "{{url \"/products/\" 1}}{{url \"/api/x\"}}\n{{url \"/catalog\"}}", "weir.yaml": "slugs: {/products/:id: {en: /p/:id}}",
			"main.go": `package main; import "x/weir/app"; func f() { site.Page("/products/:id", "p", nil); site.Fiber().Group("/api"); r.URL("/catalog") }`,
		}, []string{index + ":2 warning dead-link"}},
		{"unknown shared data", files{index: `{{shared "menu"}}{{shared "mneu"}}`, "data/shared/menu.json": "[]"}, []string{index + ":0 error view-shared"}},
		{"redirect loop", files{"weir.yaml": "redirects:\n  /a/*: /a/b/*"}, []string{"weir.yaml:2 error broken-site"}},
		{"default locale", files{"weir.yaml": "\ndefault-locale: de."}, []string{"weir.yaml:2 error broken-settings"}},
		{"lane", files{"weir.yaml": "limiter: {slots: -1}"}, []string{":0 error broken-settings"}},
		{"queue", files{"weir.yaml": "queues: {mail: {workers: -1}}"}, []string{":0 error broken-settings"}},
		{"unknown setting", files{"weir.yaml": "\nadr: x"}, []string{"weir.yaml:2 error broken-settings"}},
	} {
		t.Run(c.name, func(t *testing.T) {
			report := c.site.check(t)
			var got []string
			for _, p := range report.Problems {
				got = append(got, fmt.Sprintf("%s:%d %s %s", p.File, p.Line, p.Severity, p.Code))
			}
			if !slices.Equal(got, c.want) || report.Errors != strings.Count(fmt.Sprint(c.want), " error ") {
				t.Errorf("got %v, want %v", report.Problems, c.want)
			}
		})
	}
}

func TestDeclaredFunctions(t *testing.T) {
	site := files{index: `{{(shout "a").Text}}`}
	undeclared, declared := site.check(t), Site(t.Context(), site.config(), Options{Funcs: []string{"shout"}})
	if undeclared.Errors != 1 || declared.Errors != 0 {
		t.Errorf("undeclared: %v; declared: %v", undeclared.Problems, declared.Problems)
	}
}

func TestSoundFilesThatWouldNotStart(t *testing.T) {
	site := files{"weir.yaml": "slugs: {/a: {en: /b}}", "views/pages/a.html": "", "views/pages/b.html": ""}
	if report := site.check(t); report.Errors != 1 || report.Problems[0].Code != "broken-site" || report.Problems[0].Line != 1 {
		t.Errorf("problems: %v", report.Problems)
	}
}

func TestGoFilesInTheParentFolder(t *testing.T) {
	project := t.TempDir()
	err := os.CopyFS(project, files{
		"go.mod":        "module shop",
		"main.go":       "package main\nimport \"example.com/weir/app\"\nfunc f(r *app.Request) { r.T(\"a\")\nr.Reject(\"email\", \"gone\") }",
		"cart/cart.go":  `package cart; const key = "b"; func f() { other.T("theirs") }`,
		"site/" + en:    "{\"a\": \"A\", \"b\": \"B\",\n\"c\": \"C\"}",
		"site/" + index: "home",
	}.config().Files)
	if err != nil {
		t.Fatal(err)
	}
	dir := filepath.Join(project, "site")
	report := Site(t.Context(), app.Config{Files: os.DirFS(dir)}, Options{Dir: dir})
	want := `[../main.go:4: error: message "gone" does not exist [go-message] locales/en.json:2: warning: "c": no view, data file or Go file names it [unused]]`
	if got := fmt.Sprint(report.Problems); got != want {
		t.Errorf("got %s", got)
	}
}

func TestCoverage(t *testing.T) {
	got := files{en: `{"a": "A", "b": "B", "c": "C"}`, pl: `{"a": "Ą", "b": "B"}`}.check(t).Coverage
	want := []Coverage{{Locale: "en", Total: 3, Translated: 3, Percent: 100}, {Locale: "pl", Total: 3, Translated: 2, Missing: 1, Percent: 66}}
	if !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestTheDemoIsClean(t *testing.T) {
	report := Site(t.Context(), app.Config{Files: views.Demo}, Options{})
	if len(report.Problems) > 0 || len(report.Coverage) != 5 {
		t.Errorf("problems %v, coverage %v", report.Problems, report.Coverage)
	}
}

func TestRealRailsAndDjangoCatalogsHaveNoErrors(t *testing.T) {
	for _, set := range []string{"rails-yaml", "gettext-po"} {
		site := t.TempDir()
		if err := os.CopyFS(filepath.Join(site, "locales"), os.DirFS(testenv.Corpus(t, set))); err != nil {
			t.Fatal(err)
		}
		report := Site(t.Context(), app.Config{Files: os.DirFS(site)}, Options{})
		faults := slices.DeleteFunc(report.Problems, func(p Problem) bool { return p.Severity != Error })
		if len(faults) > 0 || len(report.Coverage) != 8 || slices.ContainsFunc(report.Coverage, func(c Coverage) bool { return c.Invalid > 0 }) {
			t.Errorf("%s: errors %v, coverage %v", set, faults, report.Coverage)
		}
	}
}
