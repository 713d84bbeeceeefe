package view

import (
	"errors"
	"html/template"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"testing/fstest"
)

func TestLayoutsAndPartials(t *testing.T) {
	set := load(t, Config{Builtin: folder(texts{"errors/404.html": "built in", "errors/500.html": "built in"})}, texts{
		"layouts/base.html":   "\ufeff" + `<title>{{block "title" .}}Site{{end}}</title>{{template "content" .}}`,
		"layouts/docs.html":   `{{template "layouts/base" .}}{{define "title"}}Docs{{end}}{{define "content"}}[{{block "text" .}}{{end}}]{{end}}`,
		"layouts/unused.html": `{{template "content" .}}`,
		"partials/name.html":  `{{.}}`,
		"partials/test.html":  `if (a <b) {}`,
		"macros.html":         `{{define "badge"}}<b>{{.}}</b>{{end}}`,
		"pages/home.html":     `{{template "layouts/base" .}}{{define "content"}}{{template "badge" .}}<script>{{template "partials/test"}}</script>{{end}}`,
		"pages/guide.HTML":    `{{template "layouts/docs" .}}{{define "text"}}<a href="?{{template "partials/name" .}}">{{end}}`,
		"pages/own.html":      `{{template "layouts/docs" .}}{{define "title"}}Own{{end}}`,
		"errors/404.html":     "ours",
		"pages/.#home.html":   "{{",
		"pages/utf16.html":    "\xff\xfe{\x00{\x00.\x00}\x00}\x00\xe9\x00",
		"pages/empty.html":    "",
		"notes.md":            "{{",
	})
	scope := Scope{Table: catalog(t, sampleMessages).Table("en")}
	for name, want := range (texts{
		"pages/home":  `<title>Site</title><b>a&amp;b</b><script>if (a <b) {}</script>`,
		"pages/guide": `<title>Docs</title>[<a href="?a%26b">]`,
		"pages/own":   `<title>Own</title>[]`,
		"errors/404":  "ours",
		"errors/500":  "built in",
		"pages/empty": "",
		"pages/utf16": "a&amp;bé",
	}) {
		if got := render(t, set.View(name), scope, "a&b"); got != want {
			t.Errorf("%s: got %q, want %q", name, got, want)
		}
	}
}

func TestMissingFolderHasNoViews(t *testing.T) {
	set, err := Load(Config{Files: os.DirFS(filepath.Join(t.TempDir(), "views"))})
	if err != nil || len(set.Views()) > 0 {
		t.Fatal(set, err)
	}
}

func TestErrorsCountLinesThatEndInCarriageReturns(t *testing.T) {
	_, err := Load(Config{Files: fstest.MapFS{"page.html": {Data: []byte("<p>\r<p>\r{{nope}}\r")}}})
	if err == nil || !strings.Contains(err.Error(), "page.html:3:") {
		t.Errorf("got %v, want line 3", err)
	}
}

func TestLoadErrors(t *testing.T) {
	const script = "page.html:2: a message must not supply a script's URL"
	for view, want := range (texts{
		`{{if}}`:                                "page.html:2: missing value for if",
		`{{nope}}`:                              `page.html:2: function "nope" not defined`,
		`{{template "nope"}}`:                   `page.html:2: no such template "nope"`,
		`{{template "sidebar"}}`:                `page.html:2: no such template "sidebar"`,
		`{{template "twice"}}`:                  "both a.html and b.html define it",
		`{{if .}}<a href="{{end}}`:              "page.html:2: {{if}} branches end in different contexts: in an attribute's quotes, in text",
		"<a b=c'd>\n\n":                         `page.html:2: "'" in unquoted attr`,
		`<script>`:                              "page.html:2: a <script> starts here and is never closed with </script>",
		"<!-- a -->\n<!-- b\n\n<p>":             "page.html:3: a comment starts here and is never closed with -->",
		"<a href=\"{{url \"/\"}}>a</a>\n<p>\n":  "page.html:2: an attribute's quotes must be closed",
		"{{/* a\n\n":                            "page.html:2: unclosed comment",
		"{{if .}}\n{{with .}}{{end}}\n\n":       "page.html:2: this {{if}} has no {{end}}",
		"{{define \"x\"}}\n{{if .}}\n{{end}}\n": "page.html:3: this {{if}} has no {{end}}",
		"{{define \"x\"}}\n  {{if .}}\n  {{end}}\n{{define \"y\"}}{{end}}":  "page.html:2: this {{define}} has no {{end}}",
		"{{range .}}\n  {{if \"}}\"}}\n  {{/* {{end}} */}}\n{{- end}}\n<p>": "page.html:3: this {{if}} has no {{end}}",
		`{{shared .Name}}`:                "page.html:2: the argument must be written in quotes: write shared NAME",
		`{{template "broken" .}}`:         "broken.html:3: wrong number of arguments: write currency VALUE CODE",
		`{{t "k" "name"}}`:                "page.html:2: names and values must come in pairs",
		`{{rich "k" "a" (tag "script")}}`: "page.html:2: a message cannot go inside <script>",
		`{{rich "k" "a" (tag .Name)}}`:    "page.html:2: the element and its attributes must be named in quotes",
		`{{tag "a" "x=y z" 1}}`:           `page.html:2: "x=y z" is not the name`,

		`<script src="{{t "k"}}"></script>`:                                           script,
		`<SCRIPT data-a=">" {{if .}}defer{{end}} SRC='/js/{{t "k"}}.js'></script>`:    script,
		`{{$u := t "k" | print}}<script src={{$u}}></script>`:                         script,
		`{{with t "k"}}<base href="{{.}}">{{end}}`:                                    script,
		`<iframe srcdoc="{{t "k"}}"></iframe>`:                                        script,
		`{{template "loader" (dict "src" (t "k"))}}`:                                  "loader.html:1: a message must not",
		`{{template "loader" (dict "src" .URL "title" (t "k"))}}`:                     "",
		`<script src="/a.js?hl={{t "k"}}" data-src="{{t "k"}}">f({{t "k"}})</script>`: "",
		`<script src="/a.js"></script><img src="{{t "k"}}">`:                          "",
	}) {
		files := texts{
			"page.html": "line 1\n" + view, "a.html": `{{define "twice"}}a{{end}}`, "b.html": `{{define "twice"}}b{{end}}`,
			"other.html":  `{{template "a" .}}{{define "sidebar"}}its own{{end}}`,
			"loader.html": `<script src="{{.src}}" title="{{.title}}"></script>`,
		}
		if strings.Contains(view, "broken") {
			files["broken.html"] = "\r\n\r\n{{currency 1}}"
		}
		_, err := Load(Config{Files: folder(files)})
		if _, placed := errors.AsType[*Error](err); want == "" && err != nil || want != "" && (!placed || !strings.Contains(err.Error(), want)) {
			t.Errorf("%s\n got %v\nwant %s", view, err, want)
		}
	}
}

func TestBadFuncs(t *testing.T) {
	for _, funcs := range []template.FuncMap{{"t": strings.ToUpper}, {"f": 1}, {"a-b": strings.ToUpper}, {"f": func() {}}} {
		if _, err := Load(Config{Funcs: funcs}); err == nil || !strings.Contains(err.Error(), "Config.Funcs") {
			t.Errorf("%v: got %v", funcs, err)
		}
	}
}

func TestInfo(t *testing.T) {
	set := load(t, Config{Funcs: template.FuncMap{"upper": strings.ToUpper}}, texts{
		"base.html":    "\n" + `{{tc "menu" "open"}}{{block "content" .}}{{t "hidden"}}{{end}}`,
		"page.html":    `{{template "base" .}}{{define "content"}}{{.N | rich "terms" "link" (tag "a") "n"}}{{relative 1 "day"}}{{end}}`,
		"dynamic.html": `{{url "/a" "/b"}}{{url "/c/" .ID "/d"}}{{url .Path}}{{t .Key | upper}}{{print requestID}}{{relative .When}}{{range languages}}{{end}}`,
		"slow.html":    "\n{{urlquery .A .B}}",
	})
	want := Info{ContentType: HTML, Uses: []Use{
		{Context: "menu", Key: "open", File: "base.html", Line: 2},
		{Key: "terms", Args: []string{"n"}, tags: []string{"link"}, Rich: true, File: "page.html", Line: 1},
	}}
	if got := set.View("page").Info(); !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v", got)
	}
	want = Info{ContentType: HTML, Paths: []PathUse{{"/a/b", false, "dynamic.html", 1}, {"/c/", true, "dynamic.html", 1}}, UserFuncs: true, Request: true, Clock: true, Links: true}
	if got := set.View("dynamic").Info(); !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v", got)
	}
	if got := set.View("slow").Info().Slow; !strings.HasPrefix(got, "slow.html:2: html or urlquery") {
		t.Errorf("got %q", got)
	}
}

type siteWithoutAssets struct{ Site }

func (siteWithoutAssets) Asset(string) (string, error) { return "", os.ErrNotExist }

func TestCheck(t *testing.T) {
	set := load(t, Config{Site: siteWithoutAssets{}}, texts{
		"base.html": `{{t "absent"}}`,
		"mail.txt":  `{{define "subject"}}{{t "gone"}}{{end}}`,
		"page.html": `{{template "base"}}{{t "hello" "name" 1 "n" 2}}{{t "hello" .Map}}
			{{t "hello" "nane" 1 "n" 2}}
			{{rich "terms" "name" 1 "n" 2 "x" (tag "q")}}
			{{t "items" "name" 1 "n" 2}}
			{{asset "a.css"}}`,
	})
	var got []string
	for _, problem := range set.Check(catalog(t, sampleMessages).Table("en")) {
		got = append(got, problem.Error())
	}
	want := []string{
		`base.html:1: message "absent" does not exist`,
		`mail.txt:1: message "gone" does not exist`,
		`page.html:2: message "hello" needs the argument "name", but the view gives nane, n`,
		`page.html:3: message "terms" needs the tag <link>, but the view gives name, n, x`,
		`page.html:4: message "items" has the tag <b>, which shows as text unless the view uses rich`,
		`page.html:5: asset "a.css": file does not exist`,
	}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got\n%s", strings.Join(got, "\n"))
	}
}
