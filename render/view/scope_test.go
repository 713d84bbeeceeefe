package view

import (
	"bytes"
	"compress/gzip"
	"crypto/rand"
	"errors"
	"html/template"
	"io"
	"net/url"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/weir/weir/i18n"
)

func only(t *testing.T, text string) *View {
	t.Helper()
	return load(t, Config{}, texts{"page.html": text}).View("page")
}

func english(t *testing.T) *i18n.Table { return catalog(t, sampleMessages).Table("en") }

func TestSharedData(t *testing.T) {
	v := only(t, `{{with shared "user"}}{{.Name}}{{end}} {{range shared "menu"}}{{.}}{{end}} {{(shared "user").Name}}{{(shared "zero").Name}}`)
	if got := v.Info(); !reflect.DeepEqual(got.Shared, []string{"menu", "user", "zero"}) || got.Request {
		t.Errorf("got %+v", got)
	}
	scope := Scope{Table: english(t), Shared: []any{[]int{1, 2}, &struct{ Name string }{"<A>"}}}
	if got := render(t, v, scope, nil); got != "&lt;A&gt; 12 &lt;A&gt;" {
		t.Errorf("got %q", got)
	}
}

func TestPathAndFlashes(t *testing.T) {
	v := only(t, `{{if eq path (url "/a")}}a{{end}}{{if eq path (url "/" .)}}b{{end}}{{range flashes}}<p class="{{.Kind}}">{{.}}{{end}}`)
	for _, fixed := range []bool{true, false} {
		scope := Scope{Table: english(t), Links: &Links{Path: "/en/b", Fixed: fixed}, Flashes: []Flash{{"error", "<no>"}}}
		if got := render(t, v, scope, "b"); got != `b<p class="error">&lt;no&gt;` || !v.Info().Flashes {
			t.Errorf("got %q", got)
		}
	}
}

func TestFormsRefill(t *testing.T) {
	v := only(t, `{{field "name" "Ann"}}{{field "city" "Oslo"}}<i {{checked "news" "on" true}}><i {{checked "tags" 1 .Tags}}><i {{checked "tags" 2 .Tags}}>`+
		`<i {{selected "size" "m" .Size}}>{{if selected "size" "l" .Size}}L{{end}}`)
	data := map[string]any{"Tags": []int{1}, "Size": "m"}
	for form, want := range map[*Form]string{
		nil: "AnnOslo<i checked><i checked><i ><i selected>",
		{Values: url.Values{"name": {""}, "tags": {"3", "2"}, "size": {"l"}}}: "Oslo<i ><i ><i checked><i >L",
	} {
		if got := render(t, v, Scope{Table: english(t), Form: form}, data); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestAUsersFunctionKeepsTheNameOfANewerViewFunction(t *testing.T) {
	released := strings.Fields("t tc rich tag locale dir number percent currency date time list relative url asset canonical alternates languages field fieldError requestID dict")
	for name := range functions {
		if name[0] == '_' || strings.Contains(" "+strings.Join(released, " ")+" ", " "+name+" ") {
			continue
		}
		funcs := template.FuncMap{name: func(a, b, c, d int) int { return a + b + c + d }}
		v := load(t, Config{Funcs: funcs}, texts{"page.html": "{{" + name + " 1 2 3 .}}"}).View("page")
		if got := render(t, v, Scope{Table: english(t)}, 4); got != "10" || !reflect.DeepEqual(v.Info(), Info{ContentType: HTML, UserFuncs: true}) {
			t.Errorf("%s gives %q and %+v", name, got, v.Info())
		}
	}
}

func TestPureFunctions(t *testing.T) {
	calls := 0
	funcs := template.FuncMap{"upper": Pure(func(s string) string { calls++; return strings.ToUpper(s) })}
	v := load(t, Config{Funcs: funcs}, texts{"page.html": `{{upper "<a"}}{{upper (print .)}}`}).View("page")
	scope := Scope{Table: english(t)}
	page(t, v, scope)
	if got := page(t, v, scope); got != "&lt;A&lt;NIL&gt;" || calls != 3 || v.Info().UserFuncs {
		t.Errorf("got %q after %d calls, and %+v", got, calls, v.Info())
	}
}

func TestBlocks(t *testing.T) {
	v := load(t, Config{}, texts{
		"base.html": `{{shared "user"}}{{block "title" .}}Site{{end}}{{block "content" .}}{{end}}`,
		"row.html":  `<td>{{.}}</td>`, "other.html": `{{define "secret"}}x{{end}}`,
		"page.html": `{{template "base" .}}{{define "content"}}<table>{{block "rows" .}}{{template "row" .}}{{end}}</table>{{end}}
			{{define "title"}}Own{{end}}{{define "toast"}}{{.}}!{{end}}{{define "broken"}}<a href="{{end}}`,
	}).View("page")
	scope := Scope{Table: english(t)}
	for name, want := range (texts{"rows": "<td>&lt;</td>", "title": "Own", "row": "<td>&lt;</td>", "toast": "&lt;!"}) {
		block, err := v.Block(name)
		if err != nil {
			t.Fatal(err)
		}
		if got := render(t, block, scope, "<"); got != want || len(block.Info().Shared) > 0 || block != must(v.Block(name)) {
			t.Errorf("%s: got %q, want %q, with %+v", name, got, want, block.Info())
		}
	}
	if _, err := v.Block("secret"); !errors.Is(err, ErrNoBlock) {
		t.Errorf("another file's define: %v", err)
	}
	if _, err := v.Block("broken"); err == nil || !strings.HasPrefix(err.Error(), "page.html:2: ") {
		t.Errorf("a broken define: %v", err)
	}
}

func TestTextAndXMLViews(t *testing.T) {
	const body = `{{.Name}}|{{.Absent}}{{.Nil}}|{{.Pointer}}|{{rich "go" "name" .Name "link" (tag "a")}}|{{url "/a?b&c"}}|{{asset "x"}}`
	set := load(t, Config{}, texts{"mail.html": "html", "mail.txt": `<{{template "body.txt" .}}>`, "body.txt": body, "feed.xml": `<?xml?>` + body})
	table := catalog(t, map[string]texts{"ar": {}, "en": {"go": "<b>{name}</b> & <link>co</link><br/>"}}).Table("ar")
	data := map[string]any{"Name": "O'<a>\x01", "Nil": nil, "Pointer": new(7)}
	for name, want := range (texts{
		"mail":     "html",
		"mail.txt": "<O'<a>\x01||7|O'<a>\x01 & co\n|https://example.com/ar/a?b&c|https://example.com/static/x>",
		"feed.xml": "<?xml?>O&#39;&lt;a&gt;\ufffd||7|&lt;b&gt;O&amp;#39;&amp;lt;a&amp;gt;\ufffd&lt;/b&gt; &amp;amp; &lt;a&gt;co&lt;/a&gt;&lt;br&gt;|" +
			"https://example.com/ar/a?b&amp;c|https://example.com/static/x",
	}) {
		if got := render(t, set.View(name), Scope{Table: table, Origin: "https://example.com"}, data); got != want {
			t.Errorf("%s\n got %q\nwant %q", name, got, want)
		}
		if got, want := render(t, set.View(name), Scope{Table: table}, data), strings.ReplaceAll(want, "https://example.com", ""); got != want {
			t.Errorf("%s with no origin\n got %q\nwant %q", name, got, want)
		}
	}
}

func TestAPageIsSentAgainWithAnotherNonce(t *testing.T) {
	v := only(t, `{{$n := nonce}}{{$n}}{{$n}}{{range .}}<script nonce="{{nonce}}">f({{$n}})</script>{{.}}{{end}}{{nonce}}`)
	scope := Scope{Table: english(t), Nonce: rand.Text()}
	long := template.HTML(strings.Repeat("some text that repeats, ", 3000))
	for _, data := range [][]template.HTML{nil, {"a", "b"}, {long, "", long}, {long, template.HTML(strings.Repeat("\xff", 100)), "c"}} {
		var out Output
		if err := v.Render(&out, &scope, data); err != nil {
			t.Fatal(err)
		}
		kept := out.Nonced()
		for range 2 {
			scope.Nonce = rand.Text()
			want := "<" + render(t, v, scope, data)
			unzipped, err := io.ReadAll(must(gzip.NewReader(bytes.NewReader(kept.AppendGzip([]byte("<"), scope.Nonce)[1:]))))
			if got := kept.Append([]byte("<"), scope.Nonce); err != nil || string(got) != want || string(unzipped) != want[1:] {
				t.Fatalf("%d parts: the copy differs from a new render (%v)", len(data), err)
			}
		}
	}
	var out Output
	if err := only(t, `{{if .}}{{nonce}}{{end}}`).Render(&out, &scope, false); err != nil || out.Nonced() != nil {
		t.Errorf("a page without a nonce has one (%v)", err)
	}
}

func TestMessagesForScripts(t *testing.T) {
	table := catalog(t, map[string]texts{
		"en": {"js.a": "A", "js.b": "{n, plural, other {# </script>}}", "other": "x"}, "de": {"js.a": "Ä&nbsp;"},
	}).Table("de")
	v := only(t, `<script>m = {{messages "js."}}</script>`)
	want := `<script>m = {"js.a":"Ä` + "\u00a0" + `","js.b":"{n, plural, other {# \u003c/script\u003e}}"}</script>`
	if got := render(t, v, Scope{Table: table}, nil); got != want {
		t.Errorf("got %s", got)
	}
	if got := render(t, v, Scope{Table: edited(table, "js.a", "new")}, nil); !strings.Contains(got, `"js.a":"new"`) {
		t.Errorf("after an edit got %s", got)
	}
}

func TestAPageKnowsItsMessages(t *testing.T) {
	english := texts{"folded": "F", "computed": "C", "js.a": "J", "loader": "L", "unused": "U"}
	table := catalog(t, map[string]texts{"en": english}).Table("en")
	const text = `{{t "folded"}}{{t .}}{{t .}}{{t "new"}}{{messages "js."}}`
	for name, v := range map[string]*View{"specialized": only(t, text), "general": only(t, text), "interpreted": only(t, text+"{{html . .}}")} {
		var out Output
		if err := v.Render(&out, &Scope{Table: table, Preview: name == "general"}, "computed"); err != nil {
			t.Fatal(err)
		}
		used, read := out.Messages(), MessagesOf(table, slices.Values([][2]string{{"", "loader"}}))
		for key := range english {
			if got := used.Same(edited(table, key, "other")) && read.Same(edited(table, key, "other")); got != (key == "unused") {
				t.Errorf("%s: after an edit to %s, Same is %v", name, key, got)
			}
		}
		for key, same := range map[string]bool{"new": false, "js.new": false, "unrelated": true} {
			reread := texts{key: "N"}
			for key, text := range english {
				reread[key] = text
			}
			if got := used.Same(catalog(t, map[string]texts{"en": reread}).Table("en")); got != same {
				t.Errorf("%s: with the new key %s, Same is %v", name, key, got)
			}
		}
	}
}

func TestStrictRendersListWhatTheDataLacks(t *testing.T) {
	v := only(t, `{{range .Items}}{{currency .Prise "EUR"}}{{end}}
		{{if .Sale}}{{.Sale}}{{end}}{{or .Note "none"}}{{$a := .Alias}}{{with $a}}{{.}}{{end}}{{range .Tags}}{{else}}none{{end}}{{.Null}}
		{{template "p" .Photo}}{{template "d" (dict "badge" .Badge)}}{{define "p"}}{{with .}}{{.}}{{end}}{{end}}{{define "d"}}{{if .badge}}{{len .}}{{end}}{{.class}}{{end}}
		{{range .Itmes}}{{end}}`)
	item := map[string]any{"Name": "a", "Price": 1.0}
	var out Output
	if err := v.Render(&out, &Scope{Table: english(t), Strict: true}, map[string]any{"Items": []any{item, item}, "Null": nil}); err != nil {
		t.Fatal(err)
	}
	want := []Problem{
		{File: "page.html", Line: 1, Text: `the data has no field "Prise", only Name, Price; if it is optional, test for it with {{with .Prise}}`},
		{File: "page.html", Line: 4, Text: `the data has no field "Itmes", only Items, Null; if it is optional, test for it with {{with .Itmes}}`},
	}
	if got := out.Missing(); !reflect.DeepEqual(got, want) {
		t.Errorf("got %v", got)
	}
}

func TestAFallbackKeepsItsOwnDirection(t *testing.T) {
	files := folder(texts{"en.json": `{"a": "The oolongs.", "by": "By {name}."}`, "he.json": `{"own": "שלום."}`})
	for _, c := range []struct{ source, locale, view, want string }{
		{"en", "he", `{{t "a"}}{{t .}}{{t "own"}}`, "\u2066The oolongs.\u2069\u2066The oolongs.\u2069שלום."},
		{"en", "he", `{{rich "by" "name" .}}<input value="{{t "a"}}">`, "\u2066By a.\u2069<input value=\"The oolongs.\">"},
		{"he", "en", `{{t "own"}}{{t "a"}}`, "\u2067שלום.\u2069The oolongs."},
	} {
		messages := must(i18n.New(i18n.Config{Files: files, Default: c.source}))
		if got := render(t, only(t, c.view), Scope{Table: messages.Table(c.locale)}, "a"); got != c.want {
			t.Errorf("%s\n got %q\nwant %q", c.view, got, c.want)
		}
		messages.Close()
	}
}
