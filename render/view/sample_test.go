package view

import (
	"encoding/json"
	"errors"
	"fmt"
	"html/template"
	"iter"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"
)

// A sample has a field or method of every shape that views meet.
type sample struct {
	Text, Other string
	Int         int
	Small       int8
	Large       int64
	Uint        uint16
	Float       float64
	Float32     float32
	Bool        bool
	Named       label
	Level       level
	Number      json.Number
	When        time.Time
	Span        time.Duration
	Bytes       []byte
	HTML        template.HTML
	URL         template.URL
	JS          template.JS
	JSStr       template.JSStr
	CSS         template.CSS
	Attr        template.HTMLAttr
	Srcset      template.Srcset
	TextPtr     *string
	IntPtr      *int
	Any         any
	Stringer    fmt.Stringer
	Err         error
	Counter     counter
	Texts       []string
	Pair        [2]int
	Anys        []any
	ByName      map[string]int
	ByInt       map[int]string
	Object      map[string]any
	Next        *sample
	Items       []sample
	Pointers    []*sample
	Func        func(int) int `json:"-"`
	*Embedded
	hidden int
}

type (
	label    string
	level    int
	counter  struct{ N int }
	Embedded struct{ Inner string }
	sequence iter.Seq[string]
	pairs    iter.Seq2[int, string]
)

var errSample = errors.New("sample error")

func (l level) String() string    { return fmt.Sprintf("<level %d>", int(l)) }
func (c *counter) String() string { return fmt.Sprint("#", c.N) }

// A function would print as its address, which depends on how it was reached.
func (sequence) String() string { return "sequence" }
func (pairs) String() string    { return "pairs" }

func (s sample) Upper() string                   { return strings.ToUpper(s.Text) }
func (s sample) Add(a, b int) int                { return s.Int + a + b }
func (s sample) Join(parts ...string) string     { return strings.Join(parts, s.Other) }
func (s sample) Seq() sequence                   { return sequence(slices.Values(s.Texts)) }
func (s sample) Seq2() pairs                     { return pairs(slices.All(s.Texts)) }
func (s *sample) Double() int                    { return 2 * s.Int }
func (s *sample) Present() bool                  { return s != nil }
func (s *sample) Half() float64                  { return s.Float / 2 }
func (s *sample) Self() *sample                  { return s }
func (s sample) Nothing()                        {}
func (s sample) Scale(f float32, _ uint) float32 { return f * s.Float32 }

func (s sample) Checked() (string, error) {
	if s.Int == 1 {
		return "", errSample
	}
	return s.Other, nil
}

func pick[T any](r *rand.Rand, items ...T) T { return items[r.IntN(len(items))] }

var fragments = []string{
	"plain", "two words", "<b>", "</script>", `"`, "'", "&", "&amp;", "+", "`", "=", "\x00", "\n", "\t", "\x7f", "\\", "/", "%", "%2F", "%zz",
	"javascript:", "https://a.example/", "HTTP:", "mailto:", ":", "?q=1&r=", "#", ",", " 2x", "red", "--", "expression", "url(", "${", "*", ".", "-",
	"żaba", "日本", "مرحبا", "\u2028", "\u2069", "\u2067", "\ufdd0", "\ufffd", "😀", "\xff", "\xe2\x80", "12", "1.50", "onclick", "title",
}

func randomString(r *rand.Rand) (s string) {
	for range r.IntN(4) {
		s += pick(r, fragments...)
	}
	return s
}

func randomFloat(r *rand.Rand) float64 {
	return pick(r, 0, 1, 2, 2.5, -0.125, 0.07, 999999.99, float64(r.IntN(1e7))/100, 1234.5678, 1e6, 1e21, 1e-7, math.Copysign(0, -1), math.NaN(), math.Inf(1), r.NormFloat64())
}

func randomInt(r *rand.Rand) int { return pick(r, 0, 1, 2, 2, 3, 5, 22, -4) }

func some[T any](r *rand.Rand, make func() T) (items []T) {
	for range r.IntN(4) {
		items = append(items, make())
	}
	return items
}

func randomSample(r *rand.Rand, depth int) sample {
	text := func() string { return randomString(r) }
	s := sample{
		Text: text(), Other: text(), Int: randomInt(r), Small: int8(randomInt(r)), Large: int64(r.Uint64()), Uint: uint16(r.IntN(3)),
		Float: randomFloat(r), Float32: float32(randomFloat(r)), Bool: r.IntN(2) == 0,
		Named: label(text()), Level: level(r.IntN(3)), Number: "12.50", Bytes: []byte(text()),
		When: time.Unix(r.Int64N(2e9), 0).UTC(), Span: time.Duration(r.IntN(1e12)),
		HTML: template.HTML(text()), URL: template.URL(text()), JS: template.JS(text()), JSStr: template.JSStr(text()),
		CSS: template.CSS(text()), Attr: template.HTMLAttr(text()), Srcset: template.Srcset(text()),
		Texts: some(r, text), Pair: [2]int{1, r.IntN(5000)}, Any: randomJSON(r, 1), Anys: some(r, func() any { return randomJSON(r, 1) }),
		ByName: map[string]int{"Int": 4, text(): 2}, ByInt: map[int]string{2: text(), -1: text()}, Object: randomObject(r, depth),
		Func: func(n int) int { return n + 1 }, hidden: 1,
	}
	if r.IntN(8) > 0 {
		s.TextPtr, s.IntPtr, s.Embedded = new(text()), new(randomInt(r)), &Embedded{text()}
		s.Stringer, s.Err = pick[fmt.Stringer](r, level(2), &counter{3}, (*counter)(nil)), errors.New(text())
	}
	if depth > 0 {
		next := func() sample { return randomSample(r, depth-1) }
		s.Next, s.Items, s.Pointers = new(next()), some(r, next), some(r, func() *sample { return new(next()) })
	}
	return s
}

func randomJSON(r *rand.Rand, depth int) any {
	switch r.IntN(5 + 2*min(depth, 1)) {
	case 0:
		return pick[any](r, nil, true, false)
	case 1, 2:
		return randomFloat(r)
	case 5:
		return some(r, func() any { return randomJSON(r, depth-1) })
	case 6:
		return map[string]any{"Text": randomJSON(r, depth-1), "b": nil}
	}
	return randomString(r)
}

// randomObject is JSON data with the keys of a sample, so that the same views suit it.
func randomObject(r *rand.Rand, depth int) map[string]any {
	object := map[string]any{
		"Text": randomString(r), "Other": randomString(r), "Int": randomInt(r), "Float": randomFloat(r), "Bool": r.IntN(2) == 0,
		"Number": json.Number("3"), "When": "2027-03-08", "Any": randomJSON(r, 2), "Err": nil, "Texts": []any{randomString(r), "b"},
	}
	if depth > 0 {
		object["Next"], object["Items"] = randomObject(r, depth-1), some(r, func() any { return randomObject(r, depth-1) })
	}
	return object
}

// sampleFuncs counts calls of tick, so that a page shows the order of evaluation.
func sampleFuncs(ticks *int) template.FuncMap {
	return template.FuncMap{
		"tick":     func() int { *ticks++; return *ticks },
		"upper":    strings.ToUpper,
		"contains": strings.Contains,
		"greeting": func() string { return "<hi>" },
		"trim":     strings.TrimPrefix,
		"itoa":     strconv.Itoa,
		"negate":   func(n int) int { return -n },
		"money":    func(f float64) string { return fmt.Sprintf("%.2f", f) },
		"mixed":    func(b bool, c complex64) string { return fmt.Sprint(b, c) },
		"kind":     func(v reflect.Value) reflect.Value { return reflect.ValueOf(v.Kind() == reflect.String) },
		"add":      func(a, b int) int { return a + b },
		"show":     func(v any) string { return fmt.Sprintf("%T", v) },
		"same":     func(v any) any { return v },
		"shout":    func(l label) label { return l + "!" },
		"nameOf":   func(s fmt.Stringer) bool { return s == nil },
		"textOf":   func(s *sample) string { return s.Text },
		"otherOf":  func(s sample) string { return s.Other },
		"count":    func(first string, rest ...any) int { return len(first) + len(rest) },
		"odd": func(n int) (int, error) {
			if n == 22 {
				return 0, errSample
			}
			return n, nil
		},
	}
}

var sampleMessages = map[string]texts{
	"en": {
		"plain": `Tom &amp; "Jerry" + <3`, "empty": "", "hello": "Hello {name}, it''s {n, number} &copy;", "only.en": "{n, plural, one {# seat} other {# seats}}",
		"items": "{n, plural, =0 {none} one {# item of {name}} other {# <b>items</b>}}", "pick": "{name, select, plain {A} other {B {name}}}",
		"terms": `Read <link>the {name} <em>terms</em></link><br>now <x id="{n}">!</x> <link/>`, "when": "On {name, date, long}",
	},
	"pl": {"plain": "Żółć", "items": "{n, plural, one {# rzecz} few {# rzeczy <link>{name}</link>} many {# rzeczy} other {# rzeczy}}"},
	"ar": {"hello": "مرحبا {name}، {n}", "terms": "<link>{name}</link> & <i>الشروط</i>"},
}
