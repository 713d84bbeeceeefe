package view

import (
	"net/url"
	"time"

	"github.com/weir/weir/i18n"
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
