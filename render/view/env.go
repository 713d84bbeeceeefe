package view

import (
	"github.com/weir/weir/i18n"
	"github.com/weir/weir/i18n/cldr"
	"github.com/weir/weir/i18n/message"
)

// An env is what view functions work with.
type env struct {
	Scope
	report
	view    *View
	site    Site
	locale  *cldr.Locale
	rtl     bool
	folding *compiler       // set while the compiler folds, which then hears of each message used
	path    []byte          // where url puts a path together
	dicts   map[uintptr]any // made by dict in a strict render, and so not the page's data
}

// A report is what an Output knows of its page besides the text.
type report struct {
	table   *i18n.Table
	folded  keyList // the messages that the program has folded
	keys    []byte  // those looked up during the render, from appendKey
	nonce   string  // if the view has asked for it
	timed   bool    // something shown so far may depend on the clock
	missing []Problem
}

var noLinks Links

func (e *env) enter(v *View, scope *Scope, locale *cldr.Locale) {
	e.Scope, e.report = *scope, report{table: scope.Table, keys: e.keys[:0]}
	e.view, e.site, e.locale, e.rtl = v, v.set.site, locale, locale.Direction() == "rtl"
	if e.Links == nil {
		e.Links = &noLinks
	}
}

// leave lets go of the request's data, and keeps the report.
func (e *env) leave() { e.Scope, e.view, e.site, e.dicts = Scope{}, nil, nil, nil }

func (e *env) lookup(context, key string) *message.Message {
	if e.folding != nil {
		return e.folding.depend(context, key)
	}
	e.keys = appendKey(e.keys, context, key)
	return e.Table.Lookup(context, key)
}

// shared returns value i of Scope.Shared, or nil if the scope is short of it.
func (e *env) shared(i int) any {
	if uint(i) < uint(len(e.Shared)) {
		return e.Shared[i]
	}
	return nil
}
