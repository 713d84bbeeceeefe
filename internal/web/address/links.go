package address

import (
	"cmp"
	"slices"
	"strings"

	"github.com/weir/weir/render/view"
)

// Choice, as a query parameter without a value, says that the visitor has chosen the page's language.
const Choice = "lang"

// A Visit is what links depend on besides the item.
type Visit struct {
	Locale *Locale
	// Local stands in for the origin while public-url is not set. If it is empty too, all links are paths.
	Local string
	// Canonical is the query of the canonical address and the alternates, and Query that of the switcher.
	Canonical, Query string
	// Unindexed is set for an answer such as a 404, which has no canonical address and no alternates.
	Unindexed bool
}

// FillLinks writes the addresses of an item in every language. Where it is not advertised, the
// switcher leads to that language's home page. An item with no page has only such links.
//
// A page that is served in a language in which it is not advertised is a copy of the original.
// It names that as canonical, and has no alternates, since they would not name it in return.
func (m *Map) FillLinks(links *view.Links, item *Item, v Visit) {
	// The addresses are the lines of one string, which costs one allocation.
	var room [1024]byte
	text := room[:0]
	*links = view.Links{Languages: links.Languages[:0], Fixed: links.Fixed, Origin: cmp.Or(v.Locale.Origin.URL, v.Local)}
	for _, l := range m.Public {
		params, advertised := item.advertisedIn(l)
		text = append(append(text, cmp.Or(l.Origin.URL, v.Local)...), l.Prefix...)
		exists, query := advertised, v.Canonical
		if !advertised && (l == v.Locale || l.home == nil) {
			params, exists = item.In(l)
		}
		if exists {
			text = item.Page.in(l).Append(text, params)
		} else {
			text, query = l.appendHome(text), ""
		}
		text = append(appendChoice(text, query), '\n')
		links.Languages = append(links.Languages, view.Language{
			Tag: l.Tag, Name: l.name, Dir: l.dir, Current: l == v.Locale, Hreflang: l.hreflang, Missing: !advertised,
		})
		if exists && v.Query != v.Canonical {
			links.Languages[l.Index].Switch = string(appendChoice([]byte(m.Href(v.Locale.Origin, l, item.Page, params)), v.Query))
		}
	}
	rest := string(text)
	for i, l := range m.Public {
		language, start := &links.Languages[i], 0
		if l.Origin == v.Locale.Origin {
			start = len(links.Origin)
		}
		end := strings.IndexByte(rest, '\n')
		language.Absolute = rest[:end-len(Choice)-1]
		language.URL, language.Switch = language.Absolute[start:], cmp.Or(language.Switch, rest[start:end])
		if rest = rest[end+1:]; links.Default == "" && !language.Missing {
			links.Default = language.Absolute
		}
	}
	own := &view.Language{Missing: true}
	if !v.Locale.Hidden {
		own = &links.Languages[v.Locale.Index]
	}
	if params, exists := item.In(v.Locale); exists {
		if links.Path, _ = cutSuffix(own.URL); links.Path == "" {
			links.Path = item.Page.Address(v.Locale, params)
		}
	}
	switch links.Canonical = own.Absolute; {
	case v.Unindexed || item.Page == nil:
		links.Canonical, links.Default, links.NoAlternates = "", "", true
	case own.Missing:
		links.Canonical, links.Default, links.NoAlternates = cmp.Or(links.Default, own.Absolute), "", true
	}
}

func (l *Locale) appendHome(dst []byte) []byte {
	if l.home == nil {
		return append(dst, '/')
	}
	return l.home.in(l).Append(dst, nil)
}

func appendChoice(dst []byte, query string) []byte {
	if dst = append(dst, '?'); query != "" {
		dst = append(append(dst, query...), '&')
	}
	return append(dst, Choice...)
}

// CutChoice returns a query without [Choice], and whether that was in it.
func CutChoice(query string) (rest string, found bool) {
	if !strings.Contains(query, Choice) {
		return query, false
	}
	var kept []string
	for pair := range strings.SplitSeq(query, "&") {
		if pair == Choice {
			found = true
		} else {
			kept = append(kept, pair)
		}
	}
	return strings.Join(kept, "&"), found
}

// Alternates appends an item's absolute address in each locale in which it is advertised. The first is its x-default.
// It reuses the memory of what dst has held before, so that a sitemap of millions makes no garbage.
func (m *Map) Alternates(dst []Alternate, item *Item, local string) []Alternate {
	for _, l := range m.Public {
		if params, advertised := item.advertisedIn(l); advertised {
			dst = slices.Grow(dst, 1)[:len(dst)+1]
			a := &dst[len(dst)-1]
			text := append(append(a.URL[:0], cmp.Or(l.Origin.URL, local)...), l.Prefix...)
			*a = Alternate{Origin: l.Origin, Hreflang: l.hreflang, URL: item.Page.in(l).Append(text, params)}
		}
	}
	return dst
}

// An Alternate is an item in one language.
type Alternate struct {
	Origin   *Origin
	Hreflang string // values between spaces
	URL      []byte
}
