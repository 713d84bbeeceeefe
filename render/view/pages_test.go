package view

import (
	"encoding/json"
	"fmt"
	"html/template"
	"io/fs"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/weir/weir/i18n"
	"github.com/weir/weir/views"
)

// A testPage is a view with all that it takes to render it.
type testPage struct {
	name  string
	view  *View
	scope Scope
	data  any
}

// referencePage is the demo's catalogue.
func referencePage(t testing.TB, locale string) testPage {
	messages := must(i18n.New(i18n.Config{Files: must(fs.Sub(views.Demo, "locales"))}))
	t.Cleanup(func() { messages.Close() })
	var data struct {
		Products []struct {
			ID, Name, Origin        string
			Price                   float64
			Stock, Celsius, Minutes int
		}
	}
	if err := json.Unmarshal(must(fs.ReadFile(views.Demo, "data/catalogue.json")), &data); err != nil {
		t.Fatal(err)
	}
	set := must(Load(Config{Files: must(fs.Sub(views.Demo, "views"))}))
	return testPage{"reference-" + locale, set.View("pages/catalogue"), Scope{Table: messages.Table(locale), Links: testLinks(locale, true)}, &data}
}

type order struct {
	ID                      int
	Customer, Email, Status string
	Note                    string
	Quantity                int
	Total                   float64
	Paid                    bool
	Placed                  time.Time
	Tags                    []string
}

func (o *order) Initial() string { return o.Customer[:1] }

// prose draws sentences from the words of the demo, which are varied as real text is.
func prose(r *rand.Rand) func(words int) string {
	var vocabulary []string
	for _, word := range strings.Fields(string(must(fs.ReadFile(views.Demo, "locales/en.json")))) {
		if !strings.ContainsAny(word, `"{}<>#'\`) {
			vocabulary = append(vocabulary, word)
		}
	}
	return func(n int) string {
		words := make([]string, n)
		for i := range words {
			words[i] = pick(r, vocabulary...)
		}
		return strings.Join(words, " ")
	}
}

func randomOrders(r *rand.Rand, sentence func(int) string, n int) []order {
	orders := make([]order, n)
	for i := range orders {
		first, last := pick(r, "Ann", "Björn", "Chen", "Dara", "Emeka", "Farah", "Gil", "Hana"), strings.Trim(sentence(1), ",.")
		orders[i] = order{
			ID: 10000 + 7*i, Customer: first + " " + last, Email: fmt.Sprintf("%s%d@example.com", last, r.IntN(1000)),
			Status: pick(r, "shipped", "pending", "returned"), Note: sentence(6), Quantity: 1 + r.IntN(30), Total: float64(r.IntN(500000)) / 100,
			Paid: r.IntN(3) > 0, Placed: time.Unix(18e8+r.Int64N(3e7), 0).UTC(), Tags: strings.Fields(sentence(3)),
		}
	}
	return orders
}

// breadthPages are pages of many shapes, each with a different hot spot.
func breadthPages(t testing.TB) []testPage {
	r := rand.New(rand.NewPCG(6, 0))
	sentence := prose(r)
	messages := texts{
		"items": "{n, plural, one {# item} other {# items}}", "placed": "Placed on {when, date, long} for {total, number, ::currency/EUR}",
		"by":             "<b>{name}</b> ordered <link>{n, plural, one {# item} other {# items}}</link> and wrote: <em>{note}</em>",
		"status.shipped": "On its way", "status.pending": "Being packed", "status.returned": "Sent back", "hello": "Hello {name}",
	}
	paragraphs := func(n, words int) (text string) {
		for range n {
			key := fmt.Sprint("p", len(messages))
			messages[key] = sentence(words)
			text += fmt.Sprintf("<p id=%q>{{t %[1]q}}</p>\n", key)
		}
		return text
	}
	files := texts{
		"base.html":  `<!doctype html><html lang="{{locale}}" dir="{{dir}}"><head><meta charset="utf-8"><title>Orders</title></head><body>` + paragraphs(6, 18) + `{{block "content" .}}{{end}}</body></html>`,
		"badge.html": `<span class="badge">{{.n}}. {{.text}}</span>`,
		"deep0.html": `<span title="{{.Email}}">{{.Customer}}</span>`,
	}
	for i := 1; i <= 8; i++ {
		files[fmt.Sprintf("deep%d.html", i)] = fmt.Sprintf(`<div class="level-%d">{{template "deep%d" .}}%s</div>`, i, i-1, paragraphs(1, 5))
	}
	const row = `<table>{{range .}}<tr class="{{if .Paid}}paid{{else}}due{{end}}"><td>{{.ID}}</td><td>{{.Customer}}</td><td>{{.Email}}</td>` +
		`<td class="status">{{.Status}}</td><td>{{t "items" "n" .Quantity}}</td><td class="total">{{.Total}}</td></tr>` + "\n{{end}}</table>"
	orders := randomOrders(r, sentence, 1000)
	var asJSON any
	if err := json.Unmarshal(must(json.Marshal(orders[:100])), &asJSON); err != nil {
		t.Fatal(err)
	}
	shapes := []struct {
		name, content string
		data          any
	}{
		{"1KB", `<h1>{{t "hello" "name" .Customer}}</h1>`, &orders[0]},
		{"500KB", `{{range .}}{{.Customer}}{{end}}` + paragraphs(2000, 42), orders[:5]},
		{"table", row, orders},
		{"json", row, asJSON},
		{"deep", `{{range .}}{{template "deep8" .}}{{end}}`, orders[:30]},
		{"rich", `{{range .}}<p>{{rich "by" "name" .Customer "n" .Quantity "note" .Note "link" (tag "a" "href" (url "/orders/" .ID))}}</p>{{end}}`, orders[:50]},
		{"formats", `{{range .}}<li>{{t "placed" "when" .Placed "total" .Total}} · {{date .Placed}} {{time .Placed}} {{currency .Total "USD"}} {{list .Tags}}</li>{{end}}`, orders[:50]},
		{"scripts", `{{range .}}<a href="/find?q={{.Note}}&by={{.Email}}" onclick="open({{.ID}}, '{{.Customer}}')">x</a><script>add({{.Note}}, {{.Total}})</script>{{end}}`, orders[:50]},
		{"calls", `{{range $i, $o := .}}{{template "badge" (dict "text" (t (print "status." .Status)) "n" (add $i 1))}}{{upper .Initial}} {{printf "%.2f" .Total}}` +
			`{{if and .Paid (gt .Quantity 9)}} bulk{{end}}{{end}}`, orders[:100]},
		{"article", `<article>{{.}}</article>`, template.HTML(sentence(4000))},
	}
	for _, s := range shapes {
		files[s.name+"-page.html"] = `{{template "base" .}}{{define "content"}}` + s.content + "{{end}}"
	}
	set := load(t, Config{Funcs: sampleFuncs(nil)}, files)
	scope := Scope{Table: catalog(t, map[string]texts{"en": messages}).Table("en")}
	var pages []testPage
	for _, s := range shapes {
		pages = append(pages, testPage{s.name, set.View(s.name + "-page"), scope, s.data})
	}
	return pages
}
