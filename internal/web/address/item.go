package address

import (
	"fmt"
	"slices"
	"strings"

	"github.com/weir/weir/internal/web/route"
)

// An Item is one instance of a page, such as one product. It is the one answer to which languages
// that instance has.
type Item struct {
	Page   *Page
	Params []string
	// Alternates gives the parameters by locale, in place of Params. Where it has none, the item does not exist.
	Alternates map[string][]string
	// Untranslated are the locales in which the page would show none of its messages in that language.
	Untranslated LocaleSet
}

// A LocaleSet is a set of the locales of one Map. It is comparable, and the zero value is empty.
type LocaleSet string

// Has reports whether l is in the set.
func (s LocaleSet) Has(l *Locale) bool {
	return l.Index/8 < len(s) && s[l.Index/8]&(1<<(l.Index%8)) != 0
}

// With returns the set with l added.
func (s LocaleSet) With(l *Locale) LocaleSet {
	bits := append([]byte(s), make([]byte, max(0, l.Index/8+1-len(s)))...)
	bits[l.Index/8] |= 1 << (l.Index % 8)
	return LocaleSet(bits)
}

// In returns the item's parameters in a locale, or false if it does not exist there.
func (item *Item) In(l *Locale) (params []string, exists bool) {
	switch {
	case item.Page == nil || !item.Page.ExistsIn(l):
		return nil, false
	case l.Pseudo && item.Alternates[l.imitates] != nil:
		return item.Alternates[l.imitates], true
	case item.Alternates == nil || l.Pseudo:
		return item.Params, true
	}
	params, exists = item.Alternates[l.Tag]
	if !exists && l.Hidden {
		return item.Params, true // so that a translator sees the page before its item is translated
	}
	return params, exists
}

// advertisedIn is In for the locales that search engines and the switcher are told of.
func (item *Item) advertisedIn(l *Locale) (params []string, advertised bool) {
	if l.Hidden || item.Untranslated.Has(l) {
		return nil, false
	}
	return item.In(l)
}

// CheckParams returns an error unless there is one value for each of the page's parameters.
func (p *Page) CheckParams(params []string) error {
	if want := len(p.Pattern.Names()); len(params) != want {
		return fmt.Errorf("%q are %d parameters, and %s has %d", params, len(params), p.Path, want)
	}
	return nil
}

// Addressable reports whether a request could carry the values. An empty slug is one that it cannot.
func Addressable(params []string) bool {
	return !slices.ContainsFunc(params, func(value string) bool { return strings.Trim(value, "/") == "" || !route.Valid(value) })
}

// CopyAlternates checks a user's parameters by locale, and puts into dst those that lead to a page,
// under the Map's spelling of each tag.
func (m *Map) CopyAlternates(dst, given map[string][]string, p *Page) error {
	for tag, params := range given {
		if err := p.CheckParams(params); err != nil {
			return fmt.Errorf("the alternates for %s: %w", tag, err)
		}
		if l := m.Locale(tag); l != nil && Addressable(params) {
			dst[l.Tag] = params
		}
	}
	return nil
}
