package view

import (
	"errors"
	"fmt"
	"html/template"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/weir/weir/i18n"
	"github.com/weir/weir/i18n/message"
)

// edited returns a new table in which one key has other text, as after an edit.
func edited(table *i18n.Table, key, text string) *i18n.Table {
	return table.Transform(func(_, k string, m *message.Message) *message.Message {
		if k == key {
			return message.Literal(text, table.Locale())
		}
		return m
	})
}

func page(t *testing.T, v *View, scope Scope) string {
	out := NewOutput()
	defer out.Release()
	if err := v.Render(out, &scope, nil); err != nil {
		t.Error(err)
	}
	return string(out.Bytes())
}

func TestAnEditRecompilesOnlyViewsThatUseTheKey(t *testing.T) {
	set := load(t, Config{}, texts{"a.html": `{{t "a"}}`, "b.html": `{{t "b"}}`, "new.html": `{{t "new"}}`})
	table := catalog(t, map[string]texts{"en": {"a": "A", "b": "B"}}).Table("en")
	all := func(table *i18n.Table) (pages string) {
		for _, v := range set.Views() {
			pages += page(t, v, Scope{Table: table})
		}
		return pages
	}
	all(table)
	if got := all(edited(table, "a", "X")); got != "XBnew" || set.Stats().Compiles != 4 {
		t.Errorf("got %q after %d compiles, want 4", got, set.Stats().Compiles)
	}
	if got := all(table); got != "ABnew" {
		t.Errorf("the first table gives %q", got)
	}
}

func TestEditsAndPreviewsLeaveNoProgramsBehind(t *testing.T) {
	set := load(t, Config{}, texts{"a.html": `{{t "a"}}`})
	public := catalog(t, map[string]texts{"en": {"a": "A"}}).Table("en")
	for i := range 50 {
		text := fmt.Sprint(i)
		if got := page(t, set.View("a"), Scope{Table: edited(public, "a", text), Preview: i%2 == 0}); got != text {
			t.Errorf("got %q, want %q", got, text)
		}
	}
	if got := set.Stats(); got.Programs != 2 || got.Compiles != 26 {
		t.Errorf("got %+v, want the general program and the last of 25 specialized ones", got)
	}
}

func TestManyRoutesShareAProgram(t *testing.T) {
	set := load(t, Config{}, texts{"a.html": `{{canonical}}`})
	table := catalog(t, sampleMessages).Table("en")
	for i := range 100 {
		links := &Links{Canonical: fmt.Sprint("/", i), Fixed: true}
		if got := page(t, set.View("a"), Scope{Table: table, Links: links}); got != links.Canonical {
			t.Fatalf("got %q, want %q", got, links.Canonical)
		}
	}
	if got := set.Stats().Programs; got != maxFoldedLinks+1 {
		t.Errorf("%d programs", got)
	}
}

func TestEachPageShowsOneTable(t *testing.T) {
	set := load(t, Config{}, texts{"fast.html": `{{t "a"}}|{{t (print "a" requestID)}}`, "slow.html": `{{t "a"}}|{{html (t "a")}}`})
	table := catalog(t, map[string]texts{"en": {"a": "A"}}).Table("en")
	var wg sync.WaitGroup
	for worker := range 8 {
		wg.Go(func() {
			for i := range 50 {
				text := fmt.Sprint(worker, "-", i/5)
				for _, v := range set.Views() {
					if got := page(t, v, Scope{Table: edited(table, "a", text)}); got != text+"|"+text {
						t.Errorf("%s: got %q from the table with %q", v.Name(), got, text)
					}
				}
			}
		})
	}
	wg.Wait()
	if got := set.Stats().SlowRenders; got != 400 {
		t.Errorf("%d slow renders", got)
	}
}

func TestFoldedMissesCountOnEveryRender(t *testing.T) {
	v := load(t, Config{}, texts{"a.html": `{{t "empty"}}{{t "only.en" "n" .}}{{t "plain"}}{{if .}}{{t "hello"}}{{end}}`}).View("a")
	messages := catalog(t, sampleMessages)
	for range 3 {
		page(t, v, Scope{Table: messages.Table("pl")})
	}
	if got := messages.Stats().Missing; got != 6 {
		t.Errorf("%d misses, want 2 in each of 3 renders", got)
	}
}

func TestRelativeTimesAreNotFolded(t *testing.T) {
	v := load(t, Config{}, texts{"a.html": `{{t "since" "when" "2000-01-01T00:00:00Z"}}, {{relative "2000-01-01T00:00:00Z"}}`}).View("a")
	scope := Scope{Table: catalog(t, map[string]texts{"en": {"since": "{when, relative}"}}).Table("en")}
	synctest.Test(t, func(t *testing.T) { // its clock starts on that day
		for _, want := range []string{"3 hours ago, 3 hours ago", "6 hours ago, 6 hours ago"} {
			time.Sleep(3 * time.Hour)
			if got := page(t, v, scope); got != want {
				t.Errorf("got %q, want %q", got, want)
			}
		}
	})
}

func TestTimed(t *testing.T) {
	scope := &Scope{Table: catalog(t, sampleMessages).Table("en")}
	var out Output
	for view, want := range map[string]bool{`{{t "when" "name" .}}`: true, `{{relative .}}`: true, `{{t "hello" "name" (date .)}}`: false} {
		if err := load(t, Config{}, texts{"a.html": view}).View("a").Render(&out, scope, "2027-03-08"); err != nil || out.Timed() != want {
			t.Errorf("%s: Timed is %v, error %v", view, out.Timed(), err)
		}
	}
}

func TestRenderErrors(t *testing.T) {
	funcs := template.FuncMap{"fail": func() (int, error) { return 0, errSample }, "crash": func() string { panic("crashed") }}
	scope := &Scope{Table: catalog(t, sampleMessages).Table("en")}
	for view, want := range (texts{
		`{{.Absent}}`:                          "can't evaluate field Absent in type view.sample",
		`{{.Next.Text}}`:                       "nil pointer evaluating *view.sample.Text",
		`{{fail}}`:                             "sample error",
		`{{range .Seq}}{{crash}}{{end}}`:       "crashed",
		`{{range .Text}}{{end}}`:               "range can't iterate over",
		`{{index .Texts 9}}`:                   "index out of range: 9",
		`{{number .Text}}`:                     `"" is not a number; write it like 1234.5`,
		`{{number "12,50"}}`:                   `"12,50" is not a number; write it like 1234.5`,
		`{{date "08.03.2027"}}`:                `"08.03.2027" is not a date or time; write it like 2027-03-08`,
		`{{currency 1 .Text}}`:                 "not a three-letter code",
		`{{date .When "tall"}}`:                `style "tall"`,
		`{{date .When "long" "Mars/Tharsis"}}`: "unknown time zone",
	}) {
		v := load(t, Config{Funcs: funcs}, texts{"page.html": `text{{template "parts/a" .}}`, "parts/a.html": "\n\n" + view}).View("page")
		out, data := NewOutput(), sample{Texts: []string{"a"}}
		for _, err := range []error{v.interpret(out, scope, data), v.Render(out, scope, data)} {
			if fault, ok := errors.AsType[*Error](err); !ok || fault.File != "parts/a.html" || fault.Line != 3 || !strings.Contains(err.Error(), want) {
				t.Errorf("%s: got %v", view, err)
			}
		}
		if out.Len() > 0 {
			t.Errorf("%s left half a page: %q", view, out.Bytes())
		}
	}
}

func TestAMisspeltViewOrNoTableFails(t *testing.T) {
	set := load(t, Config{}, texts{"a.html": "a"})
	if err := set.View("b").Render(new(Output), &Scope{Table: catalog(t, sampleMessages).Table("en")}, nil); err == nil {
		t.Error("a view that does not exist rendered")
	}
	if err := set.View("a").Render(new(Output), &Scope{}, nil); err == nil {
		t.Error("a view rendered without a table")
	}
}

func TestEndlessRecursionFails(t *testing.T) {
	v := load(t, Config{}, texts{"a.html": `{{template "a" .}}`}).View("a")
	err := v.Render(new(Output), &Scope{Table: catalog(t, sampleMessages).Table("en")}, nil)
	if err == nil || !strings.Contains(err.Error(), "a.html:1: exceeded maximum template depth") {
		t.Errorf("got %v", err)
	}
}

func TestInliningIsBounded(t *testing.T) {
	text := `{{if .}}{{template "0"}}{{end}}done{{define "40"}}x{{end}}`
	for i := range 40 {
		text += fmt.Sprintf(`{{define "%d"}}{{template "%d"}}{{template "%[2]d"}}{{end}}`, i, i+1)
	}
	v := load(t, Config{}, texts{"a.html": text}).View("a")
	if got := page(t, v, Scope{Table: catalog(t, sampleMessages).Table("en")}); got != "done" {
		t.Errorf("got %q", got)
	}
}
