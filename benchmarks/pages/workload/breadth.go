package workload

import (
	"encoding/json"
	"fmt"
	"testing/fstest"
	"time"

	"github.com/weir/weir/internal/release"
)

// Shop is the dot of the generated pages.
type Shop struct {
	User   string
	Unread int
	Items  []Item
}

// Item is a row or a card.
type Item struct {
	ID                      int
	Slug, Name, City, Notes string
	Count                   int
	Price                   float64
	Shipped                 bool
	Day                     time.Time
}

func (a *author) shop(items int) *Shop {
	a.messages["greeting"] = "Welcome back, {name}"
	a.messages["unread"] = "{count, plural, one {# new message} other {# new messages}}"
	a.messages["left"] = "{count, plural, one {# item left} other {# items left}}"
	a.messages["from"] = "Sent from {city}"
	shop := &Shop{User: "Ada Lovelace", Unread: 3}
	for range items {
		id := 100_000 + a.random.IntN(900_000)
		shop.Items = append(shop.Items, Item{
			ID: id, Slug: fmt.Sprint(a.text(1), "-", id), Name: a.text(3), City: a.text(1), Notes: a.text(4) + " & " + a.text(4),
			Count: 1 + a.random.IntN(400), Price: float64(100+a.random.IntN(90_000)) / 100, Shipped: a.random.IntN(3) > 0,
			Day: time.Date(2026, 1, 1+a.random.IntN(365), 12, 0, 0, 0, time.UTC),
		})
	}
	return shop
}

const greeting = `<p>{{t "greeting" "name" .User}}. {{t "unread" "count" .Unread}}.</p>` + "\n"

func (a *author) cards() string {
	return `{{range .Items}}<article><h3><a href="{{url "/items/" .Slug}}">{{.Name}}</a></h3><p>{{t "from" "city" .City}}</p>` +
		`<p>{{t "left" "count" .Count}}</p><button>` + a.t(3) + "</button></article>\n{{end}}"
}

func (a *author) sections(n int) string {
	return repeat(n, func() string {
		return "<section><h2>" + a.t(4) + "</h2>\n" + repeat(4, func() string { return "<p>" + a.t(20+a.random.IntN(40)) + "</p>" }) + "</section>"
	})
}

func small() *Workload {
	a := newAuthor("small", "1 KB page")
	return a.finish(a.document(4, greeting+"<p>"+a.t(45)+"</p>\n"), a.shop(0))
}

func large() *Workload {
	a := newAuthor("large", "500 KB page")
	return a.finish(a.document(30, greeting+a.sections(280)+a.cards()+a.sections(280)), a.shop(100))
}

func table() *Workload {
	a := newAuthor("table", "1,000-row table")
	head := repeat(6, func() string { return "<th>" + a.t(1) + "</th>" })
	rows := `{{range .Items}}<tr><td>{{.ID}}</td><td>{{.Name}}</td><td>{{.City}}</td><td>{{.Notes}}</td><td class="number">{{.Count}}</td>` +
		`<td>{{if .Shipped}}` + a.t(1) + `{{else}}` + a.t(2) + "{{end}}</td></tr>\n{{end}}"
	return a.finish(a.document(8, "<table><thead><tr>"+head+"</tr></thead><tbody>\n"+rows+"</tbody></table>\n"), a.shop(1000))
}

func mapData() *Workload {
	a := newAuthor("maps", "Map data from JSON")
	text, _ := json.Marshal(a.shop(40))
	data, err := release.ReadData(fstest.MapFS{"shop.json": {Data: text}}, "shop.json")
	if err != nil {
		panic(err)
	}
	return a.finish(a.document(20, greeting+a.cards()+a.sections(6)), data)
}

func deep() *Workload {
	const depth = 8
	a := newAuthor("deep", "Deep layouts")
	a.set("views/layouts/0.html", a.document(12, `{{block "slot0" .}}{{end}}`))
	for i := 1; i < depth; i++ {
		a.set(fmt.Sprintf("views/layouts/%d.html", i), fmt.Sprintf(
			`{{template "layouts/%d" .}}{{define "slot%[1]d"}}<div class="level%[2]d"><aside>%s</aside>%s{{block "slot%[2]d" .}}{{end}}<p>%[5]s</p></div>{{end}}`,
			i-1, i, repeat(6, func() string { return "<p>" + a.t(8) + "</p>" }), greeting, a.t(25)))
	}
	for i, field := range []string{"Name", "City", "Count"} {
		a.set(fmt.Sprintf("views/partials/%d.html", i), fmt.Sprintf(`<div><b>%s</b> {{.%s}}{{template "partials/%d" .}}</div>`, a.t(2), field, i+1))
	}
	a.set("views/partials/3.html", `<i>{{t "left" "count" .Count}}</i>`)
	page := `{{template "layouts/%d" .}}{{define "slot%[1]d"}}{{range .Items}}{{template "partials/0" .}}{{end}}{{end}}`
	return a.finish(fmt.Sprintf(page, depth-1), a.shop(20))
}

func formatted() *Workload {
	a := newAuthor("formatted", "Rich text, dates and prices")
	a.messages["order"] = "Your order of <b>{name}</b> has left {city}. <link>Follow the parcel</link> or reply to this note."
	orders := `{{range .Items}}<li><time>{{date .Day "long"}}</time><p>{{rich "order" "name" .Name "city" .City "link" (tag "a" "href" (url "/orders/" .Slug))}}</p>` +
		`<p>` + a.t(2) + ` <b>{{currency .Price "EUR"}}</b></p></li>` + "\n{{end}}"
	return a.finish(a.document(20, greeting+"<ol>\n"+orders+"</ol>\n"+a.sections(3)), a.shop(40))
}

func scripts() *Workload {
	a := newAuthor("scripts", "Values in scripts and URLs")
	labels := repeat(20, func() string { return "labels.push(" + a.t(5) + ");" })
	items := `{{range .Items}}<p><a href="{{url "/search"}}?q={{.Notes}}&amp;city={{.City}}" title="{{.Name}}">` + a.t(3) + `</a></p>` +
		`<script>show({{.Slug}}, {{.Name}}, {{.Count}}, {{t "from" "city" .City}});</script>` + "\n{{end}}"
	return a.finish(a.document(20, "<script>var user = {{.User}}, labels = [];\n"+labels+"</script>\n"+items+a.sections(3)), a.shop(40))
}
