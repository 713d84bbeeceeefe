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
	Links     *Links      // for canonical, alternates and languages
	Form      *Form       // for field and fieldError
	RequestID string
	// Preview says that Table is for this render only, so that nothing is kept for it.
	Preview bool

	now time.Time // what relative measures from; the clock is read once in a render
}

// Links are the addresses of a page in every language.
type Links struct {
	Canonical string // absolute
	Default   string // absolute, for x-default
	Languages []Language
	// Fixed promises that this pointer serves every request for the page and
	// that what it points to never changes, which lets views fold it.
	Fixed bool
}

// A Language is one version of a page.
type Language struct {
	Tag      string
	Name     string // in the language itself
	Dir      string
	URL      string // a path
	Absolute string
	Switch   string // URL, in a form that also remembers the choice
	Current  bool
}

// A Form is a submitted form that is shown again.
type Form struct {
	Values url.Values
	Errors map[string]string // by field, translated
}

// An env is what view functions work with.
type env struct {
	Scope
	site   Site
	locale *cldr.Locale
	rtl    bool
	timed  bool // something shown so far may depend on the clock
	// peek replaces the table's Lookup while the compiler folds.
	peek func(context, key string) *message.Message
}

var (
	noLinks Links
	noForm  Form
)

func (e *env) enter(scope *Scope, site Site, locale *cldr.Locale) {
	*e = env{Scope: *scope, site: site, locale: locale, rtl: locale.Direction() == "rtl"}
	if e.Links == nil {
		e.Links = &noLinks
	}
	if e.Form == nil {
		e.Form = &noForm
	}
}

func (e *env) lookup(context, key string) *message.Message {
	if e.peek != nil {
		return e.peek(context, key)
	}
	return e.Table.Lookup(context, key)
}
