package view

import (
	"fmt"
	"html/template"
	"maps"
	"math/rand/v2"
	"runtime"
	"strings"
	"testing"
	"weak"

	"github.com/weir/weir/internal/testenv"
)

// A versionedSite stands for a release: its addresses can differ from the last one's.
type versionedSite struct{ slug, hash string }

func (s *versionedSite) AppendURL(dst []byte, _, path string) []byte {
	return append(append(dst, path...), s.slug...)
}

func (s *versionedSite) Asset(path string) (string, error) { return "/" + s.hash + "/" + path, nil }

func TestAReloadCompilesOnlyWhatChanged(t *testing.T) {
	files := texts{
		"asset.html": `{{asset "a.css"}}`, "link.html": `{{range languages}}{{.Name}}{{end}}`, "message.html": `{{t "a"}}`,
		"own.html": `{{template "x"}}`, "parts.html": `{{define "x"}}X{{end}}`, "url.html": `{{url "/p"}}{{url "/" .}}`,
	}
	table := catalog(t, map[string]texts{"en": {"a": "A"}}).Table("en")
	site, language := versionedSite{"1", "h1"}, "English"
	var set *Set
	reload := func(want string, compiles uint64) {
		t.Helper()
		set = load(t, Config{Site: new(site), Previous: set}, files)
		scope := Scope{Table: table, Links: &Links{Fixed: true, Languages: []Language{{Name: language}}}}
		var pages []string
		for _, v := range set.Views() {
			pages = append(pages, page(t, v, scope))
		}
		if got := strings.Join(pages, " "); got != want || set.Stats().Compiles != compiles {
			t.Errorf("got %q after %d compiles, want %q after %d", got, set.Stats().Compiles, want, compiles)
		}
	}
	reload("/h1/a.css English A X  /p1/1", 6)
	first := set
	reload("/h1/a.css English A X  /p1/1", 0)
	if set.View("own").source != first.View("own").source {
		t.Error("an unchanged view was escaped again")
	}
	site.hash = "h2"
	reload("/h2/a.css English A X  /p1/1", 1)
	site.slug = "2"
	reload("/h2/a.css English A X  /p2/2", 1)
	language = "Englisch"
	reload("/h2/a.css Englisch A X  /p2/2", 1)
	table = edited(table, "a", "B")
	reload("/h2/a.css Englisch B X  /p2/2", 1)
	files["parts.html"] = `{{define "x"}}Y{{end}}`
	reload("/h2/a.css Englisch B Y  /p2/2", 2)
	files["x.html"] = "Z" // a file of that name comes before a define
	reload("/h2/a.css Englisch B Z  /p2/2 Z", 2)

	if got := page(t, first.View("asset"), Scope{Table: table}); got != "/h1/a.css" {
		t.Errorf("the first Set now gives %q", got)
	}
}

func TestAReloadWithOtherFuncsSharesNothing(t *testing.T) {
	files := texts{"a.html": `{{f "a"}}`}
	scope := Scope{Table: catalog(t, sampleMessages).Table("en")}
	first := load(t, Config{Funcs: template.FuncMap{"f": strings.ToLower}}, files)
	page(t, first.View("a"), scope)
	next := load(t, Config{Funcs: template.FuncMap{"f": strings.ToUpper}, Previous: first}, files)
	if got := page(t, next.View("a"), scope); got != "A" {
		t.Errorf("got %q", got)
	}
}

func TestASetKeepsNoEarlierReleaseAlive(t *testing.T) {
	messages := catalog(t, sampleMessages)
	files := texts{
		"a.html":    `{{asset "a"}}{{canonical}}{{rich "terms" "name" . "link" (tag "a" "href" (url "/" .))}}<script>{{t "items" "n" .}}</script>{{block "b" .}}{{url "/"}}{{end}}`,
		"slow.html": `{{html . .}}{{url "/"}}`,
	}
	site, table := &versionedSite{"1", "h"}, edited(messages.Table("en"), "", "")
	first := load(t, Config{Site: site}, files)
	for _, v := range append(first.Views(), must(first.View("a").Block("b"))) {
		render(t, v, Scope{Table: table, Links: testLinks("en", true)}, 1)
	}
	next := load(t, Config{Site: &versionedSite{"1", "h"}, Previous: first}, files)
	oldSite, oldSet, oldTable := weak.Make(site), weak.Make(first), weak.Make(table)
	testenv.Eventually(t, "the old site, set and table are freed", func() bool {
		runtime.GC()
		return oldSite.Value() == nil && oldSet.Value() == nil && oldTable.Value() == nil
	})
	for _, v := range append(next.Views(), must(next.View("a").Block("b"))) {
		render(t, v, Scope{Table: messages.Table("en"), Links: testLinks("en", true)}, 1)
	}
	if got := next.Stats().Compiles; got > 0 {
		t.Errorf("%d compiles", got)
	}
}

func TestACrawlStaysWithinTheBudgetAndAHotPageGetsIn(t *testing.T) {
	files := texts{}
	for i := range 40 {
		files[fmt.Sprint(i, ".html")] = fmt.Sprint(i, `{{t "a"}}`)
	}
	const limit = 50 << 10
	set, table := load(t, Config{MaxCompiled: limit}, files), catalog(t, map[string]texts{"en": {"a": "A"}}).Table("en")
	crawl := func(rounds int, views ...*View) {
		for range rounds {
			for _, v := range views {
				if got, want := render(t, v, Scope{Table: table}, nil), v.Name()+"A"; got != want {
					t.Fatalf("got %q, want %q", got, want)
				}
			}
		}
	}
	crawl(1, set.Views()...)
	if got := set.Stats().Bytes; got > limit/2 {
		t.Errorf("one visit to each page compiled %d bytes", got)
	}
	crawl(hotRenders+1, set.Views()...)
	if got := set.Stats().Bytes; got < limit || got > limit*5/4 {
		t.Errorf("%d bytes, want the limit and at most one program more", got)
	}
	states := map[*View]*variant{}
	for _, v := range set.Views() {
		states[v] = &v.state("en").unfolded
	}
	maps.DeleteFunc(states, func(_ *View, x *variant) bool { return x.bound.Load() != nil })
	for v, x := range states {
		if crawl(8*hotRenders, v); x.bound.Load() == nil {
			t.Errorf("the only page in use never got a program")
		}
		return
	}
	t.Error("every page has a program")
}

func TestTheBudgetCountsWhatProgramsHold(t *testing.T) {
	heap := func() int64 {
		var stats runtime.MemStats
		runtime.GC()
		runtime.GC() // the second empties the pools
		runtime.ReadMemStats(&stats)
		return int64(stats.HeapAlloc)
	}
	for _, p := range append(breadthPages(t)[2:8:8], referencePage(t, "ar")) {
		programs := make([]*binding, 10)
		compile := func() *binding {
			var out Output
			locale := p.view.state(p.scope.Table.Locale()).locale
			b := p.view.compileFor(p.scope.Table, locale, p.scope.Links)
			out.frame.page.Reset(&b.program.dictionary)
			out.AppendGzip(nil)
			return b
		}
		compile()
		before := heap()
		for i := range programs {
			programs[i] = compile()
		}
		held, estimate := (heap()-before)/int64(len(programs)), programs[0].program.size
		if held > estimate*3/2 || held < estimate/2 {
			t.Errorf("%s holds %d bytes and counts as %d", p.name, held, estimate)
		}
		runtime.KeepAlive(programs)
		runtime.KeepAlive(p)
	}
}

func TestAViewAfterAnyChangeIsAsIfLoadedAfresh(t *testing.T) {
	choices := []struct {
		file  string
		texts []string
	}{
		{"layouts/base.html", []string{
			`<p>{{template "a" .}}</p>{{template "b" .}}{{.}}`,
			`<b>{{template "b" .}}{{template "a" .}}{{template "part" .}}</b>`,
			`<title>{{template "a" .}}</title>{{template "b" .}}`,
			`{{template "a" .}}<script>{{template "a" .}} /{{.}}/ 1</script>`,
			`<a href="{{template "b" .}}{{.}}">{{template "b" .}}</a>`,
			`{{template "b" .}}{{.}}">`,
			`{{if .}}{{template "a" .}}{{end}}<i title={{template "part" .}}>`,
		}},
		{"part.html", []string{`{{.}}`, `x?{{t "hello" "name" .}}`, `<a title="`, `{{if not .}}{{template "a" .}}{{end}}`}},
		{"page.html", []string{
			`{{template "layouts/base" .}}{{define "a"}}{{.}}{{end}}{{define "b"}}/?{{template "part" .}}{{end}}`,
			`{{template "layouts/base" .}}{{define "a"}}{{template "b" .}}{{end}}{{define "b"}}<u title="{{template "part" .}}">{{end}}`,
			`{{template "layouts/base" .}}{{define "a"}}1{{end}}{{define "b"}}<a href="{{end}}`,
		}},
	}
	const data = `javascript:<"a b">`
	scope := Scope{Table: catalog(t, map[string]texts{"en": {"hello": "Hi {name}"}}).Table("en")}
	r, files, kept := rand.New(rand.NewPCG(3, 4)), texts{}, 0
	var previous *Set
	for range 500 {
		for i, c := range choices {
			if files[c.file] == "" || r.IntN(1+4*i) == 0 {
				files[c.file] = pick(r, c.texts...)
			}
		}
		fresh, want := Load(Config{Files: folder(files)})
		set, err := Load(Config{Files: folder(files), Previous: previous})
		if fmt.Sprint(err) != fmt.Sprint(want) {
			t.Fatalf("%q: the error is %v, want %v", files, err, want)
		}
		if err != nil {
			continue
		}
		page := set.View("page")
		if got, want := render(t, page, scope, data), render(t, fresh.View("page"), scope, data); got != want {
			t.Fatalf("%q: got %q, want %q", files, got, want)
		}
		if previous != nil {
			if old := previous.View("page"); old.source != page.source && page.trees["a"] != nil && old.trees["a"] == page.trees["a"] {
				kept++
			}
		}
		previous = set
	}
	if kept == 0 {
		t.Error("no define was kept as it was escaped")
	}
}
