package view

import (
	"errors"
	"fmt"
	"html/template"
	"reflect"
	"slices"

	"github.com/weir/weir/i18n/cldr"
	"github.com/weir/weir/render/view/internal/value"
)

// A function is a view function, in the one form that both executors call.
// It has text or value. text must not keep its arguments.
type function struct {
	usage    string
	min, max int // arguments; a max of -1 is no limit
	needs    need
	text     func(e *env, dst []byte, args []reflect.Value) ([]byte, error)
	markup   bool // the text is HTML
	value    func(e *env, args []reflect.Value) (any, error)
	style    *messageStyle // set if the function shows a message
	direct   directFunc
	// replaceable lets a function of the user's take the name. Every new function must, so as to break no program.
	replaceable bool
}

// A need is what a function's result depends on, besides its arguments.
type need uint8

const (
	needsLocale need = iota // the table and the Site
	needsNothing
	needsLinks
	needsRequest
	needsShared
	needsFlashes
	needsNonce
	needsClock
	needsPages
	needsMemory // the result can be changed, so each call must make its own
)

// Functions that prepare writes into a view's tree.
const (
	isolating           = "_isolating_" // before the name of a function whose message lands in HTML text
	verbatim            = "_verbatim"
	printText, printXML = "_text", "_xml"
	richAsText          = "_rich_text"
)

var functions = withIsolating(map[string]*function{
	"t":    messageFunction("t KEY [NAME VALUE]...", messageStyle{}),
	"tc":   messageFunction("tc CONTEXT KEY [NAME VALUE]...", messageStyle{context: true}),
	"rich": messageFunction("rich KEY [NAME VALUE]...", messageStyle{rich: true}),
	"tag":  {usage: "tag ELEMENT [ATTRIBUTE VALUE]...", min: 1, max: -1, needs: needsNothing, value: makeTag},

	"messages": {usage: "messages PREFIX", min: 1, max: 1, value: bundleOf, replaceable: true},

	"locale": property("locale", needsLocale, func(e *env) string { return e.Table.Locale() }),
	"dir":    property("dir", needsLocale, func(e *env) string { return e.locale.Direction() }),

	"number":   withDirect(formatter("number VALUE", 1, 1, appendNumber), directNumber),
	"percent":  formatter("percent VALUE", 1, 1, appendPercent),
	"currency": withDirect(formatter("currency VALUE CODE", 2, 2, appendCurrency), directCurrency),
	"unit":     replaceable(formatter("unit VALUE UNIT [WIDTH]", 2, 3, appendUnit)),
	"date":     withDirect(formatter("date TIME [STYLE [ZONE]]", 1, 3, appendDate), directMoment("medium", (*cldr.Locale).AppendDate)),
	"time":     withDirect(formatter("time TIME [STYLE [ZONE]]", 1, 3, appendTime), directMoment("short", (*cldr.Locale).AppendTime)),
	"list":     formatter("list ITEMS [TYPE]", 1, 2, appendList),
	"relative": {usage: "relative TIME, or relative NUMBER UNIT", min: 1, max: 2, needs: needsClock, text: unlessAbsent(appendRelative)},

	"url":        {usage: "url PATH [PART]...", min: 1, max: -1, text: appendURL, direct: directURL},
	verbatim:     {min: 1, max: 1, needs: needsNothing, value: func(_ *env, args []reflect.Value) (any, error) { return pathText(args[0].String()), nil }},
	"asset":      {usage: "asset PATH", min: 1, max: 1, text: appendAsset},
	"absolute":   {usage: "absolute ADDRESS", min: 1, max: 1, needs: needsLinks, text: appendAbsolute, replaceable: true},
	"path":       replaceable(property("path", needsLinks, func(e *env) string { return e.Links.Path })),
	"canonical":  property("canonical", needsLinks, func(e *env) string { return e.Links.Canonical }),
	"alternates": {usage: "alternates", needs: needsLinks, text: appendAlternates, markup: true},
	"languages":  {usage: "languages", needs: needsLinks, value: func(e *env, _ []reflect.Value) (any, error) { return e.Links.Languages, nil }},

	"field":      {usage: "field NAME [DEFAULT]", min: 1, max: 2, needs: needsRequest, text: appendField},
	"fieldError": {usage: "fieldError NAME", min: 1, max: 1, needs: needsRequest, text: appendFieldError},
	"checked":    replaceable(choiceFunction("checked")),
	"selected":   replaceable(choiceFunction("selected")),

	"pages":     {usage: "pages FOLDER [LIMIT]", min: 1, max: 2, needs: needsPages, value: listPages, replaceable: true},
	"shared":    {usage: "shared NAME", min: 1, max: 1, needs: needsShared, value: sharedValue, replaceable: true},
	"flashes":   {usage: "flashes", needs: needsFlashes, value: func(e *env, _ []reflect.Value) (any, error) { return e.Flashes, nil }, replaceable: true},
	"nonce":     replaceable(property("nonce", needsNonce, func(e *env) string { e.nonce = e.Nonce; return e.Nonce })),
	"requestID": property("requestID", needsRequest, func(e *env) string { return e.RequestID }),

	"dict": {usage: "dict [NAME VALUE]...", max: -1, needs: needsMemory, value: makeDict},

	printText:  {min: 1, max: 1, needs: needsNothing, text: appendText},
	printXML:   {min: 1, max: 1, needs: needsNothing, text: appendXML},
	richAsText: messageFunction("rich KEY [NAME VALUE]...", messageStyle{untagged: true}),
})

func withIsolating(all map[string]*function) map[string]*function {
	for name, twin := range isolatingNames {
		w := *all[name].style
		w.isolate = true
		all[twin] = messageFunction(all[name].usage, w)
	}
	return all
}

func property(name string, needs need, get func(*env) string) *function {
	return &function{usage: name, needs: needs, text: func(e *env, dst []byte, _ []reflect.Value) ([]byte, error) {
		return append(dst, get(e)...), nil
	}}
}

func replaceable(fn *function) *function {
	fn.replaceable = true
	return fn
}

func sharedValue(e *env, args []reflect.Value) (any, error) {
	return e.shared(slices.Index(e.view.info.Shared, textOf(args[0]))), nil
}

// call gives the function's result as a value of its own.
func (fn *function) call(e *env, args []reflect.Value) (any, error) {
	if fn.value != nil {
		return fn.value(e, args)
	}
	text, err := fn.text(e, nil, args)
	if fn.markup {
		return template.HTML(text), err
	}
	return string(text), err
}

var errPairs = errors.New("names and values must come in pairs")

// textOf returns a key, a name or the like as text. A missing value is empty.
func textOf(v reflect.Value) string {
	if v = value.Concrete(v); v.Kind() == reflect.String && value.Plain(v) {
		return v.String()
	}
	return string(messageValue(v).Append(nil))
}

// describe names a value in an error: text by its start, and anything else by its type, since it may be large or private.
func describe(v reflect.Value) string {
	if v = value.Concrete(v); !v.IsValid() {
		return "nothing"
	}
	if v.Kind() == reflect.String {
		return fmt.Sprintf("%.40q", v.String())
	}
	return fmt.Sprintf("this %s", v.Type())
}
