package address

import (
	"strings"

	"github.com/weir/weir/internal/web/route"
	"github.com/weir/weir/internal/web/static"
)

// A Match is where an address leads: to a page, a file, another address, or nothing of the Map's.
type Match struct {
	// Locale is nil if the address names none, though the origin needs one. [Map.Choose] then picks it.
	Locale *Locale
	Page   *Page
	Params []string
	File   *static.File
	// MovedTo is where a redirect of the settings leads.
	MovedTo string
	// Misspelt says that the page has another address in this locale.
	Misspelt bool
	// Outside says that the path is not below the origin's base path.
	Outside bool
	// Rest is the path without the base path and the locale. It alone shares memory with the request.
	Rest string
	// Prefixed says that the path names a locale.
	Prefixed bool
	// SlugOf is the locale whose translated path it is, if it names no locale.
	SlugOf *Locale
}

// Locate finds what a percent-encoded path leads to at an origin. A preview also finds hidden
// locales, and stays at its origin for those of the others: see [Map.PreviewPath].
func (m *Map) Locate(at *Origin, path string, preview bool) Match {
	match := Match{Rest: path}
	inner, below := at.cutBase(path)
	if !below {
		match.Outside = true
		return match
	}
	l, rest := m.CutLocale(inner, preview)
	if match.Locale, match.Rest, match.Prefixed = l, rest, l != nil; match.Prefixed {
		match.Page, match.Params = m.match(l, rest)
	}
	if match.Page == nil {
		if match.File = m.static.Find(inner); match.File != nil {
			match.Locale, match.Rest, match.Prefixed = nil, inner, false
			return match
		}
	}
	if !match.Prefixed {
		m.locateUnprefixed(&match, at.bare)
	}
	if match.Page == nil {
		return match
	}
	if r := match.Page.redirect; r != nil {
		match.MovedTo, _ = m.follow(r, at, match.Locale, match.Params)
		match.Page, match.Params = nil, nil
		return match
	}
	for i, param := range match.Params {
		match.Params[i] = strings.Clone(param)
	}
	if l := match.Locale; l != nil {
		prefix := inner[:len(inner)-len(match.Rest)]
		placed := l.Origin == at && prefix == l.Prefix[len(l.Origin.Base):] || preview && l.Origin != at
		match.Misspelt = !placed || !route.SameSpelling(match.Rest, match.Page.in(l), match.Params)
	}
	return match
}

// locateUnprefixed tries the origin's own paths, and then what else the visitor may have meant.
func (m *Map) locateUnprefixed(match *Match, bare *Locale) {
	path := match.Rest
	match.Locale = bare
	if bare != nil {
		match.Page, match.Params = m.match(bare, path)
	} else if match.Page, match.Params = m.match(m.Locales[0], path); match.Page == nil {
		match.Page, match.Params = m.declared.Match(path, nil)
	}
	if match.Page != nil {
		if match.Page.redirect == nil && bare == nil && m.first(match.Page) == nil {
			match.Page, match.Params = nil, nil
		}
		return
	}
	if slug, params := m.slugs.Match(path, nil); slug != nil {
		match.Locale, match.Page, match.Params, match.SlugOf = nil, slug.page, params, slug.locale
		return
	}
	segment, rest := cutSegment(path)
	if l := m.synonym(segment); l != nil {
		if page, params := m.match(l, rest); page != nil {
			match.Locale, match.Page, match.Params, match.Rest, match.Prefixed = l, page, params, rest, true
		}
	}
}

// Choose returns the locale for a page whose path names none: the visitor's, if the page exists there.
// A translated path keeps its own language, unless the visitor's spells it the same.
func (m *Map) Choose(p *Page, slugOf, visitor *Locale) *Locale {
	switch {
	case slugOf != nil && (!p.ExistsIn(visitor) || p.in(visitor).String() != p.in(slugOf).String()):
		return slugOf
	case !p.ExistsIn(visitor):
		return m.first(p)
	}
	return visitor
}

// first returns the first public locale in which a page exists, or nil.
func (m *Map) first(p *Page) *Locale {
	for _, l := range m.Public {
		if p.ExistsIn(l) {
			return l
		}
	}
	return nil
}

// Greets reports whether l is the bare default, whose front page is also that of the whole site.
func (m *Map) Greets(l *Locale) bool { return l.Index == 0 && l == m.Origins[0].bare }
