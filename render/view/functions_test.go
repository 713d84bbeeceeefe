package view

import (
	"net/url"
	"strings"
	"testing"
	"time"
)

type (
	day     time.Time
	decimal struct{}
)

func (decimal) String() string { return "1234.50" }

func TestFunctions(t *testing.T) {
	messages := catalog(t, map[string]texts{
		"en": {
			"hello": "Hello {name}", "seats": "{n, plural, one {# seat} other {# seats}}", "attack": `"><img onerror=x> <script>a</script>`,
			"terms": `Read <link>the <EM>terms</EM></link><br/>now`, "styled": `<b onclick="x">bold</b> <a href="{url}">here</a>`, "numbered": "<0>go</0>",
			"entities": "a&nbsp;b &amp;lt; ?x=1&copy=2 &copycat;", "who": "By {user.name}", "costs": "Costs {price}",
		},
		"fr": {"help": "d'<a>aide</a>"},
		"pl": {"litres": "{n, plural, one {# litr} few {# litry} many {# litrów} other {# litra}}"},
		"ar": {"hello": "مرحبا {name}", "count": "{n, number} و {m}"},
	})
	data := map[string]any{
		"Name": "Ann", "Arabic": "ليلى", "Attack": `"><script>`, "Bad": "javascript:x", "ID": "a/b c", "Nil": nil, "User": map[string]any{"name": "Ann"},
		"Decimal": decimal{}, "Pointer": new(uint8(7)), "Day": day(time.Date(2027, 3, 8, 0, 0, 0, 0, time.UTC)), "user": texts{"name": "Bo"},
		"When": time.Date(2027, 3, 8, 23, 30, 0, 0, time.UTC), "Items": []string{"a", "b", "c"}, "Unbalanced": "\u2069a\u2067",
		"Dot": ".", "Up": "..",
	}
	for _, c := range []struct{ locale, view, want string }{
		{"en", `{{t "hello" "name" .Name}}`, "Hello Ann"},
		{"en", `{{t "hello" "nane" .Name}}|{{t "hello" "name" .Absent}}|{{.Absent}}|{{t "absent"}}`, "Hello {name}|Hello {name}||absent"},
		{"en", `{{t "hello" (dict "name" .Name)}} {{t "who" "user" .User}}`, "Hello Ann By Ann"},
		{"en", `{{t "costs" "price" (currency 1234.5 "EUR")}}`, "Costs €1,234.50"},
		{"fr", `{{t "seats" "n" 0}}`, "0 seats"},
		{"pl", `{{t "litres" "n" 2.5}}, {{t "litres" "n" "22"}}`, "2,5 litra, 22 litry"},
		{"en", `{{t "entities"}}`, "a\u00a0b &amp;lt; ?x=1&amp;copy=2 &amp;copycat;"},

		{"en", `{{t "attack"}}`, "&#34;&gt;&lt;img onerror=x&gt; &lt;script&gt;a&lt;/script&gt;"},
		{"en", `{{rich "attack"}}`, "&#34;&gt;&lt;img onerror=x&gt; &lt;script&gt;a&lt;/script&gt;"},
		{"en", `{{rich "hello" "name" .Attack}}`, "Hello &#34;&gt;&lt;script&gt;"},
		{"en", `<a title="{{t "hello" "name" .Attack}}">`, `<a title="Hello &#34;&gt;&lt;script&gt;">`},
		{"en", `<a href="?q={{t "hello" "name" .Attack}}">`, `<a href="?q=Hello%20%22%3e%3cscript%3e">`},
		{"en", `<script>f({{t "hello" "name" .Attack}})</script>`, `<script>f("Hello \"\u003e\u003cscript\u003e")</script>`},

		{"en", `{{rich "terms" "link" (tag "a" "href" (url "/terms") "title" .Attack)}}`, `Read <a href="/en/terms" title="&#34;&gt;&lt;script&gt;">the <em>terms</em></a><br>now`},
		{"en", `{{$a := tag "a" "href" .Bad}}{{rich "numbered" "0" $a}}`, `<a href="#ZgotmplZ">go</a>`},
		{"en", `{{rich "styled" "a" (tag "a" "href" "/") "url" .Bad}}`, `<b>bold</b> <a href="/">here</a>`},
		{"en", `<a title="{{rich "terms" "link" (tag "a")}}">`, `<a title="Read the termsnow">`},
		{"fr", `{{rich "help" "a" (tag "a" "href" "/aide")}}`, `d&#39;<a href="/aide">aide</a>`},

		{"ar", `{{t "hello" "name" .Name}}`, "مرحبا \u2068Ann\u2069"},
		{"ar", `{{$m := t "hello" "name" .Name}}{{if $m}}{{$m}}{{end}}`, "مرحبا \u2068Ann\u2069"},
		{"ar", `{{with rich "hello" "name" .Name}}{{.}}{{end}}`, "مرحبا \u2068Ann\u2069"},
		{"ar", `{{$m := t "hello" "name" .Name}}<a title="{{$m}}">{{$m}}</a>`, `<a title="مرحبا Ann">مرحبا Ann</a>`},
		{"ar", `{{with t "hello" "name" .Name}}{{len .}}{{end}}`, "14"},
		{"ar", `{{rich "hello" "name" "Ann"}}`, "مرحبا \u2068Ann\u2069"},
		{"ar", `{{t "hello" "name" .Unbalanced}}`, "مرحبا \u2068\u2060a\u2067\u2069\u2069"},
		{"ar", `{{t "count" "n" -3 "m" 4}}`, "\u200e-3 و 4"},
		{"ar", `<a title="{{t "hello" "name" .Name}}"><script>{{t "hello" "name" .Name}}</script>`, `<a title="مرحبا Ann"><script>"مرحبا Ann"</script>`},
		{"en", `{{t "hello" "name" .Arabic}}`, "Hello \u2068ليلى\u2069"},
		{"en", `{{t "hello" "name" "日本 żaba €"}}`, "Hello 日本 żaba €"},

		{"ar", `{{locale}} {{dir}}`, "ar rtl"},
		{"pl", `{{url "/p/" .ID "/reviews?q=" .ID}} {{asset "a.css"}}`, "/pl/p/a%2Fb%20c/reviews?q=a%2Fb&#43;c /static/a.css"},
		{"en", `{{url "/u/" .Up "/delete"}} {{url "/u/" .Dot}} {{url "/u/" .Dot .Dot "#top"}}`, "/en/u/%252E%252E/delete /en/u/%252E /en/u/%252E%252E#top"},
		{"en", `{{url "/u/" .Up ".png"}} {{url "/v1" .Dot "2"}} {{url "/u?in=/" .Up}}`, "/en/u/...png /en/v1.2 /en/u?in=/.."},
		{"en", `{{number 1234.5}} {{percent 0.25}} [{{number .Nil}}{{date .Absent}}]`, "1,234.5 25% []"},
		{"en", `{{number .Decimal}} {{number .Pointer}} {{date .Day}} {{t "who" .}}`, "1,234.50 7 Mar 8, 2027 By Bo"},
		{"pl", `{{date .When "long"}}; {{date .When "long" "Europe/Warsaw"}}; {{time .When}}`, "8 marca 2027; 9 marca 2027; 23:30"},
		{"en", `{{date "2027-03-08" "long" "America/New_York"}}`, "March 8, 2027"},
		{"en", `{{list .Items}}; {{list .Items "or"}}`, "a, b, and c; a, b, or c"},
		{"pl", `{{unit 5 "meter"}}; {{unit 2 "kilogram" "long"}}; {{unit 90 "kilometer-per-hour" "narrow"}}`, "5 m; 2 kilogramy; 90 km/h"},
		{"en", `{{relative .When}}; {{relative -1 "day"}}`, "in 3 hours; yesterday"},
		{"en", `{{field "email"}} {{fieldError "email"}} {{requestID}}`, "a&lt; Wrong r1"},
		{"pl", `{{canonical}}{{range languages}}{{if .Current}} {{.Name}}{{end}}{{end}}`, "https://example.com/pl/page Polski"},
	} {
		v := load(t, Config{}, texts{"page.html": c.view}).View("page")
		scope := Scope{
			Table: messages.Table(c.locale), Links: testLinks(c.locale, true), RequestID: "r1", now: time.Date(2027, 3, 8, 20, 30, 0, 0, time.UTC),
			Form: &Form{Values: url.Values{"email": {"a<"}}, Errors: texts{"email": "Wrong"}},
		}
		if got := render(t, v, scope, data); got != c.want {
			t.Errorf("%s in %s\n got %q\nwant %q", c.view, c.locale, got, c.want)
		}
	}
}

func TestAlternates(t *testing.T) {
	v := load(t, Config{}, texts{"page.html": `{{alternates}}`}).View("page")
	table := catalog(t, sampleMessages).Table("en")
	lines := strings.Split(render(t, v, Scope{Table: table, Links: testLinks("en", false)}, nil), "\n")
	if len(lines) != 6 || lines[1] != `<link rel="alternate" hreflang="de" href="https://example.com/de/page">` ||
		lines[5] != `<link rel="alternate" hreflang="x-default" href="https://example.com/page">` {
		t.Errorf("got %q", lines)
	}
	if got := render(t, v, Scope{Table: table}, nil); got != "" {
		t.Errorf("without links got %q", got)
	}
}

func TestURLComesFromTheSite(t *testing.T) {
	v := load(t, Config{Site: siteWithoutAssets{defaultSite{}}}, texts{"page.html": `<a href="{{url "/p/" .}}">`}).View("page")
	if got := render(t, v, Scope{Table: catalog(t, sampleMessages).Table("pl")}, 7); got != `<a href="/pl/p/7">` {
		t.Errorf("got %q", got)
	}
}
