package view

import (
	"bytes"
	"database/sql"
	"encoding/json"
	"errors"
	"html/template"
	"math/big"
	"net"
	"net/url"
	"strings"
	"testing"
	"time"
)

type (
	marshalsByPointer struct{}
	errorAndStringer  struct{}
	ownHTML           template.HTML
	mapWithMethod     map[string]any
	named[T any]      struct{ Name T }
	promoted          struct{ *named[string] }
)

func (*marshalsByPointer) MarshalJSON() ([]byte, error) { return []byte(`"</script>"`), nil }
func (errorAndStringer) Error() string                  { return "<error>" }
func (errorAndStringer) String() string                 { return "<string>" }
func (mapWithMethod) Name() string                      { return "<method>" }

// oddValues are what loaders return and the random samples lack.
func oddValues() []any {
	const text = `O'Neil <b>&"`
	return []any{
		nil, text, "", " javascript:x", []byte(text), new(new(text)), new(*string), new(any(text)), new(error), errors.New(text),
		sql.NullString{String: text, Valid: true}, sql.NullTime{}, big.NewInt(1234567), (*big.Int)(nil), big.NewRat(1, 3), net.IPv6loopback,
		&url.URL{Scheme: "javascript", Opaque: text}, url.Values{"Name": {text}}, time.March, (*time.Time)(nil), uintptr(3), 'x', float32(0.1),
		json.RawMessage(`{"a":"</script>"}`), json.RawMessage("bad"), json.Number("1e3"),
		marshalsByPointer{}, &marshalsByPointer{}, []marshalsByPointer{{}}, errorAndStringer{}, (*errorAndStringer)(nil),
		ownHTML(text), new(template.HTML("<i>x</i>")), mapWithMethod{"Name": 1}, map[label]string{"Name": text}, map[any]any{"Name": text},
		map[string]*string{"Name": nil}, map[string]any(nil), &map[string]any{"Name": text}, map[bool]int{true: 1, false: 0},
		&named[string]{text}, &named[*string]{}, &named[error]{}, &named[float64]{1e21}, &named[counter]{}, &named[marshalsByPointer]{},
		promoted{}, &promoted{&named[string]{text}}, []any{nil, text}, &[2]int{1, 2}, (chan int)(nil), (func() string)(nil),
	}
}

func TestOddValuesMatchHTMLTemplate(t *testing.T) {
	scope := &Scope{Table: catalog(t, sampleMessages).Table("en")}
	for _, place := range []string{
		`{{X}}<textarea>{{X}}</textarea>`, `<a href="{{X}}" title={{X}}><a href="/a/{{X}}?q={{X}}#{{X}}"><img srcset="{{X}} 2x">`,
		`<script type="application/ld+json">{"a": {{X}}}</script>`, `<p style="width: {{X}}px; background: url({{X}})" onclick="f({{X}}, '{{X}}')">`,
		`{{if X}}y{{end}}{{or X "none"}}`, `{{range $k, $v := X}}{{$k}}={{$v}}{{else}}none{{end}}`, `{{len X}}`, `{{eq X nil}}`, `{{gt X 0}}`,
		`{{index X "Name"}}`, `{{slice X 0 1}}`, `{{print X X}}{{printf "%v %s" X X}}`,
		`{{template "p" X}}{{define "p"}}<i title="{{.Name}}">{{.Name}}</i><script>f({{.Name}})</script>{{end}}`,
	} {
		text := strings.ReplaceAll(place, "X", ".V")
		v := load(t, Config{}, texts{"page.html": text}).View("page")
		untouched := template.Must(template.New("page").Parse(text))
		for _, odd := range oddValues() {
			for _, data := range []any{map[string]any{"V": odd}, &struct{ V any }{odd}} {
				var got Output
				var want bytes.Buffer
				gotErr, wantErr := v.Render(&got, scope, data), untouched.Execute(&want, data)
				if (gotErr == nil) != (wantErr == nil) || gotErr == nil && !bytes.Equal(got.Bytes(), want.Bytes()) {
					t.Errorf("%s with %T in %T\n got %q, %v\nwant %q, %v", text, odd, data, got.Bytes(), gotErr, &want, wantErr)
				}
			}
		}
	}
}

func TestOddValuesAddNoMarkupToARichMessage(t *testing.T) {
	scope := Scope{Table: catalog(t, map[string]texts{"en": {"by": "By <link>{name}</link>"}}).Table("en")}
	v := load(t, Config{}, texts{"page.html": `{{rich "by" "name" . "link" (tag "a" "href" .)}}`}).View("page")
	for _, odd := range oddValues() {
		got := render(t, v, scope, odd)
		if strings.Count(got, "<") != 2 || strings.Count(got, ">") != 2 || strings.Count(got, `"`) != 2 || strings.Contains(got, `="javascript`) {
			t.Errorf("%T gives %s", odd, got)
		}
	}
}
