package view

import (
	"net/url"
	"time"

	"github.com/weir/weir/i18n"
	"github.com/weir/weir/i18n/cldr"
	"github.com/weir/weir/i18n/message"
)

// A Scope is what a view knows besides its data. Only Table is required.
type Scope struct {
	Table     *i18n.Table // the messages and the locale
	Links     *Links      // for path, canonical, alternates and languages
	Form      *Form       // for field, fieldError, checked and selected; nil unless a form was submitted
	Flashes   []Flash
	RequestID string
	// Shared holds a value for each name in the view's [Info.Shared], in that order.
	Shared []any
	// Nonce is for the response's Content-Security-Policy. Make each anew with [crypto/rand.Text].
	Nonce string
	// Origin, such as "https://example.com", makes url and asset absolute, as mails and feeds need them.
	Origin string
	// Strict has the render note what [Output.Missing] lists. It is slower, and meant for checks and development.
	Strict bool
	// Preview says that Table is for this render only, so that nothing is kept for it.
	Preview bool

	now time.Time // what relative measures from; the clock is read once in a render
}

// Links are the addresses of a page in every language.
type Links struct {
	Origin    string // the scheme and host, for absolute
	Path      string // as url gives it, with no query
	Canonical string // absolute
	Default   string // absolute, for x-default
	Languages []Language
	// NoAlternates leaves the function alternates empty, as on an error page.
	NoAlternates bool
	// Fixed promises that this pointer serves every request for the page and
	// that what it points to never changes, which lets views fold it.
	Fixed bool
}

// A Language is one version of a page.
type Language struct {
	Tag      string
	Name     string // in the language itself
	Dir      string
	URL      string // a path, unless the language has another origin
	Absolute string
	Switch   string // URL, in a form that also remembers the choice
	Current  bool
	// Missing says that the page has no version in the language. The addresses are then those of its home page.
	Missing bool
	// Hreflang replaces Tag in the alternates, with one or more values between spaces.
	Hreflang string
}

// A Form is a submitted form that is shown again.
type Form struct {
	Values url.Values
	Errors map[string]string // by field, translated
}

// A Flash is a notice that a visitor sees once, such as "Saved".
type Flash struct {
	Kind string // such as "error", for a class or a role
	Text string // translated
}

// String returns the text, so that a view can print a Flash.
func (f Flash) String() string { return f.Text }

// An env is what view functions work with.
type env struct {
	Scope
	report
	view    *View
	site    Site
	locale  *cldr.Locale
	rtl     bool
	folding *compiler       // set while the compiler folds, which then hears of each message used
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
