package view

import (
	"math/rand/v2"
	"regexp"
	"strings"
)

// grammar describes random views. ‹name› stands for one of that rule's
// alternatives; the first leads to no recursion. Dot is always a sample or JSON
// with the same keys, except inside "leaf".
var grammar = map[string][]string{
	"list": {`‹place›`, `‹node›`, `‹node›‹node›`, `‹node› and <i>text</i> ‹node›‹node›`},
	"node": {
		`‹place›`, `‹place›`, `‹place›`, `‹place›`, `<p>{{‹text›}}</p>`, `{{- ‹any› -}} {{/* note */}}`,
		`{{if ‹any›}}‹list›{{end}}`, `{{if ‹bool›}}‹list›{{else if $v := ‹any›}}{{$v}}{{else}}‹list›{{end}}`,
		`{{with ‹record›}}‹list›{{else}}‹list›{{end}}`, `{{with $w := ‹any›}}‹leaf›{{$w}}{{else with ‹text›}}‹leaf›{{end}}`,
		`{{range ‹records›}}‹list›‹jump›‹list›{{else}}‹list›{{end}}`, `{{range $i, $v := ‹records›}}{{$i}}{{$v.Text}}‹list›{{end}}`,
		`{{range ‹many›}}‹leaf›‹jump›,{{else}}none{{end}}`, `{{range $i, $v := ‹many›}}{{$i}}={{$v}}{{tick}}{{else}}{{$v}}{{end}}`,
		`{{range $s = ‹many›}}{{$s}}{{end}}`, `{{range $n, $s = ‹many›}}{{.}}{{end}}{{$n}}`, `{{range $v := ‹many›}}{{$v = 1}}{{.}}{{$v}}{{end}}`,
		`{{range .Pair}}{{range $.Texts}}{{.}}{{else}}‹jump›{{end}};{{end}}`,
		`{{$s = ‹text›}}`, `{{$n = ‹int›}}`, `{{if ‹bool›}}{{$s := ‹any›}}{{$s}}{{end}}{{$s}}`, `{{$r := ‹record›}}{{$r.Text}}`,
		`{{if ‹bool›}}{{$u := 1}}{{else if eq $n 22}}{{$u}}{{else if eq .Int 5}}{{$u = 2}}{{end}}`,
		`{{$k := $s}}{{$s = "new"}}{{$k}}`, `{{with $s}}{{$s = "new"}}{{.}}{{end}}`,
		`{{template "part" ‹record›}}`, `{{template "tree" ‹record›}}`, `{{template "leaf" ‹any›}}`, `{{template "leaf"}}`,
		`<a title="{{template "bare" ‹any›}}" href="/{{template "bare" ‹text›}}">`, `<script>f({{template "nested" ‹any›}})</script>`,
	},
	"jump": {``, ``, `{{if eq (tick) 2}}{{break}}{{end}}`, `{{with lt (tick) 3}}{{continue}}{{end}}`},
	"leaf": {`{{.}}`, `<a href="{{.}}">`, `<script>x={{.}}</script>`, `{{show .}}`, `{{if .}}y{{end}}`},
	"place": {
		`{{‹any›}}`, `{{‹any›}}`, `{{‹text›}}`, `{{‹text›}}`, `<a title="{{‹any›}}">`, `<a title='a {{‹text›}}'>`, `<a title={{‹any›}}>`, `<a {{‹any›}}="1">`,
		`<a href="{{‹any›}}">`, `<a href="/p/{{‹any›}}">`, `<a href="/?q={{‹any›}}">`, `<a href={{‹any›}}>`, `<a href=/?{{‹any›}}>`, `<img srcset="{{‹any›}}">`,
		`<title>{{‹any›}}</title>`, `<!-- {{‹any›}} -->`, `<meta content="{{‹any›}}">`, `<meta http-equiv="refresh" content="0; url={{‹any›}}">`,
		`<script>x = {{‹any›}};</script>`, `<script>x = "{{‹any›}}";</script>`, "<script>x = `{{‹any›}}`;</script>", `<script>x = /{{‹any›}}/;</script>`,
		`<script>/* {{‹any›}} */</script>`, `<a onclick="f({{‹any›}})">`, `<a onclick="f('{{‹any›}}')">`, `<a onclick=f({{‹any›}})>`,
		`<style>p { color: {{‹any›}} }</style>`, `<style>p { content: "{{‹any›}}" }</style>`, `<p style="color: {{‹any›}}">`,
		`<p style="background: url('/{{‹any›}}')">`, `<style>p { background: url({{‹any›}}) }</style>`, `<p style="font: 'a?{{‹any›}}'">`,
		`<script>f({{‹worded›}}, '{{‹worded›}}')</script>`, `<a href="{{‹worded›}}" title="{{‹worded›}}">{{‹worded›}} {{‹markup›}}`,
		`{{‹any› | html}}`, `<a href="{{‹text› | urlquery}}">`,
	},
	"any": {
		`.Text`, `‹text›`, `‹text›`, `‹text›`, `‹int›`, `‹int›`, `‹bool›`, `‹field›`, `‹field›`, `‹field›`, `‹field›`, `‹field›`, `‹literal›`, `‹literal›`,
		`(and ‹any› ‹any›)`, `(or ‹any› ‹any› ‹literal›)`, `(‹any› | or ‹any›)`, `(same ‹any›)`, `(‹record›).Any`, `‹markup›`, `‹rare›`,
	},
	"field": strings.Fields(`.Other .Small .Large .Uint .Float .Float .Float32 .Named .Level .Number .When .Span .Bytes .HTML .URL .JS .JSStr .CSS .Attr .Srcset
		.TextPtr .Any .Any .Stringer .Err .Counter .Texts .Pair .Anys .ByName .ByInt .Object .Inner .Object.Any .Object.Err .Object.absent.more
		.ByName.Int .ByName.absent .Counter.N $.Float .Upper .Checked`),
	"literal": {`"a<b"`, `""`, `"javascript:x"`, `7`, `-1`, `2.5`, `1e3`, `0x1E`, `'a'`, `true`, `false`, `2i`},
	"text": {
		`.Text`, `.Text`, `.Other`, `$s`, `"lit & <eral>"`, `(upper ‹text›)`, `(‹text› | upper)`, `(print ‹any› ‹any› ‹int› ‹int›)`, `(println ‹any›)`,
		`(printf "%s-%d" ‹text› ‹int›)`, `(printf "%v|%5v%%" ‹any› ‹any›)`, `(‹any› | printf "%v")`, `(show ‹any›)`, `(js ‹text›)`, `(‹text› | printf)`,
		`greeting`, `(trim ‹text› "<")`, `(itoa (negate ‹int›))`, `(money .Float)`, `(money 2)`, `(mixed true 2i)`,
		`‹worded›`, `‹worded›`, `‹worded›`, `‹worded›`, `‹formatted›`, `‹formatted›`,
	},
	"int": {`.Int`, `$n`, `3`, `tick`, `(len ‹text›)`, `(len .Texts)`, `(add ‹int› ‹int›)`, `(tick | add tick)`, `(odd ‹int›)`, `(count "a" ‹any› nil)`},
	"bool": {
		`.Bool`, `(not ‹any›)`, `(eq ‹text› ‹text› "")`, `(ne ‹int› 2)`, `(lt ‹int› ‹int›)`, `(ge .Float 1.0)`, `(gt .Float .Float)`, `(le ‹text› ‹text›)`,
		`(and ‹bool› ‹bool›)`, `(contains ‹text› "a")`, `(eq .Bool true)`, `(eq .Object.absent "a")`, `(ne .Any nil)`,
	},
	"record":  {`.`, `.`, `$`, `.Next`, `(same .)`, `(or .Next .)`},
	"records": {`.Items`, `.Items`, `.Pointers`, `$.Items`},
	"many":    strings.Fields(`.Texts .Texts .Pair .Anys .ByName .ByInt .Object .Int .Uint .Seq .Seq2 .Object.absent .Object.Err 2`),
	// rare expressions fail for some data or for all.
	"rare": {
		`.Double`, `.Half`, `.Next.Present`, `.Next.Next.Text`, `.Self.Text`, `(.Add 1 ‹int›)`, `(‹int› | .Add 1)`, `(.Join "a" ‹text›)`, `.Join`, `(.Scale 2 3)`,
		`(.Add 1)`, `(.Add 1.5 1)`, `(.Text 1)`, `.Nothing`, `.hidden`, `.Absent`, `.Any.Text`, `.Err.Error`, `.Stringer.String`, `.When.Year`, `(.When.Format "2006")`,
		`(call .Func ‹int›)`, `(call .Text)`, `(index .Texts ‹int›)`, `(index .Object "Texts" 0)`, `(index .ByInt .Small)`, `(index .ByName ‹text›)`, `(index .Anys 0)`,
		`(index .Object "absent")`, `(slice ‹text› 1)`, `(slice .Texts 0 ‹int›)`, `(slice .Texts .Any)`, `(len ‹any›)`, `(eq ‹any› ‹any›)`, `(lt ‹any› ‹any›)`, `(ge .Uint ‹int›)`,
		`(upper ‹any›)`, `(upper .TextPtr)`, `(add .IntPtr 1)`, `(shout "a")`, `(shout .Named)`, `(nameOf .Counter)`, `(nameOf ‹field›)`, `(textOf ‹record›)`,
		`(otherOf ‹record›)`, `(upper nil)`, `(kind .Text)`, `(kind 1)`, `(mixed 1 1)`, `(otherOf .Next.Next)`, `(upper .Any)`, `(not)`, `(and)`, `18446744073709551615`, `(‹any› | .Text)`, `(‹any› | $s)`,
	},
	"slow":   {`{{html .Text .Other}}`, `{{print ($z := 1) $z}}`},
	"key":    {`"plain"`, `"empty"`, `"hello"`, `"hello"`, `"items"`, `"items"`, `"only.en"`, `"pick"`, `"terms"`, `"terms"`, `"when"`, `"absent"`, `(or .Bool "hello")`},
	"pairs":  {``, `"name" ‹any› "n" ‹int›`, `"n" ‹any› "name" ‹text›`, `"name" "Ann" "n" 2`, `"n" ‹int› "unused" tick`, `"n" 1 "n" ‹int›`, `(dict "n" ‹int›)`, `.Text 1`},
	"worded": {`(t ‹key›)`, `(t ‹key› ‹pairs›)`, `(t ‹key› ‹pairs›)`, `(‹int› | t ‹key› "n")`, `(tc "menu" ‹key› ‹pairs›)`},
	"markup": {
		`(rich ‹key› ‹pairs›)`, `(rich ‹key› "link" ‹tag› "name" ‹any› "n" ‹int›)`, `(rich "terms" "name" ‹text› "link" ‹tag› "em" ‹tag›)`, `(rich "terms" "name" ‹tag›)`, `alternates`,
	},
	"tag": {`(tag "a" "href" "/terms")`, `(tag "a" "href" ‹any› "title" ‹text›)`, `(tag "img" "onclick" ‹any› "style" ‹text›)`, `(same (tag "q"))`},
	"formatted": {
		`locale`, `dir`, `(url "/a b")`, `(url "/p/" ‹any› "/x?q=" ‹text›)`, `(asset ‹text›)`, `(number .Float)`, `(percent ‹int›)`, `(currency .Number "EUR")`, `(number 1234.5)`,
		`(date .When)`, `(time .When "long")`, `(currency .Float "EUR")`, `(number .Int)`, `(time .When "long" "Europe/Warsaw")`, `(list .Texts "or")`, `(relative .When)`, `(relative ‹int› "day")`, `canonical`, `requestID`, `(field "q")`,
		`(index languages 1).Name`, `(dict "a" ‹text›).a`,
	},
	"entry": {
		`{{.a}}`, `{{$.b}}`, `{{t .key "name" .a "n" $.b}}`, `{{with .a}}{{.}}{{$.b}}{{else}}{{.absent}}{{end}}`, `{{.r.Text}}`, `{{.r.Double}}`, `{{.a.Text}}`,
		`{{upper .a}}`, `{{slice "abc" .b}}`, `{{len .}}`, `{{len $}}`, `{{.a 1}}`, `{{$ = .r}}{{$.Text}}`, `{{if .b}}‹entry›{{end}}`, `{{range .r.Texts}}{{.}}{{$.a}}{{end}}`, `{{template "leaf" .a}}`,
	},
	"extra": {
		``, `{{template "entries" (dict "a" ‹any› "b" ‹int› "key" ‹key› "r" ‹record›)}}`, `{{template "entries" dict "a" nil "b" tick "b" ‹any›}}`,
		`{{range $i, $l := languages}}{{$i}}<a href="{{.URL}}"{{if .Current}} class="on"{{end}}>{{$l.Name}}{{tick}}</a>{{end}}`,
		`{{range languages}}{{.Tag}}‹jump›{{end}}`,
	},
}

var placeholder = regexp.MustCompile(`‹\w+›`)

type generator struct {
	*rand.Rand
	portable bool // it uses no view function, so any html/template can run it
}

func (g generator) expand(text string, depth int) string {
	return placeholder.ReplaceAllStringFunc(text, func(found string) string {
		name := strings.Trim(found, "‹›")
		if g.portable && (name == "worded" || name == "formatted" || name == "markup") {
			return ".Other"
		}
		if depth <= 0 {
			return g.expand(grammar[name][0], 0)
		}
		return g.expand(pick(g.Rand, grammar[name]...), depth-1)
	})
}

// view returns the text of a view with its partials.
func (g generator) view() string {
	const variables = `{{$s := .Other}}{{$n := 1}}`
	text := variables + g.expand(`‹list›`, 8)
	if !g.portable {
		text += g.expand(`‹extra›{{define "entries"}}‹entry›‹entry›{{end}}`, 4)
	}
	if g.IntN(50) == 0 {
		text += g.expand(`‹slow›`, 1)
	}
	// A partial that called itself with the same dot would never end.
	part := strings.ReplaceAll(g.expand(`‹node›`, 4), `template "part"`, `template "tree"`)
	return text + `{{define "part"}}` + variables + part + `{{end}}` +
		`{{define "tree"}}{{$t := .Text}}<li>{{range .Items}}{{template "tree" .}}{{end}}{{$t}}</li>{{end}}` +
		`{{define "leaf"}}` + g.expand(`‹leaf›`, 1) + `{{$ = 1}}{{$}}{{.}}{{end}}` +
		`{{define "bare"}}{{.}}{{end}}{{define "nested"}}[{{template "bare" .}}]{{end}}`
}
