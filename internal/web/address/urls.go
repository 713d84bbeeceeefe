package address

import (
	"cmp"
	"strings"

	"github.com/weir/weir/internal/web/route"
)

// Href returns the address of a page in a locale, as a page at the origin from links to it: a path,
// or a whole URL if the locale is served elsewhere. A nil page stands for the locale's root.
func (m *Map) Href(from *Origin, l *Locale, p *Page, params []string) string {
	if p == nil {
		return string(append(appendPrefix(nil, from, l), '/'))
	}
	return string(cmp.Or(p.in(l), p.Pattern).Append(appendPrefix(nil, from, l), params))
}

// PreviewPath is Href for a preview, which reaches every locale at the first origin.
func (m *Map) PreviewPath(l *Locale, p *Page, params []string) string {
	here := *l
	if l.Origin != m.Origins[0] {
		here.Prefix = m.Origins[0].Base + "/" + l.Tag
	}
	return m.Href(l.Origin, &here, p, params)
}

func appendPrefix(dst []byte, from *Origin, l *Locale) []byte {
	if l.Origin != from {
		dst = append(dst, l.Origin.URL...)
	}
	return append(dst, l.Prefix...)
}

// AppendURL turns a declared path, which may have a query, into the address of that page in a locale.
// If the page does not exist there, the link leads to the first locale in which it does.
// The result is always on this site.
func (m *Map) AppendURL(dst []byte, tag, path string) []byte {
	l := m.byTag[tag]
	if l == nil {
		return append(append(dst, m.Origins[0].Base...), '/')
	}
	path, suffix := cutSuffix(path)
	var room [4]string
	if p, params := m.declared.Match(path, room[:0]); p != nil {
		to := l
		if !p.ExistsIn(l) {
			to = m.first(p)
		}
		if to != nil {
			return append(p.in(to).Append(appendPrefix(dst, l.Origin, to), params), suffix...)
		}
	}
	return append(appendOwnPath(append(dst, l.Prefix...), path), suffix...)
}

// AbsoluteURL is AppendURL with the locale's origin.
func (m *Map) AbsoluteURL(tag, path string) string {
	address := string(m.AppendURL(nil, tag, path))
	if address[0] != '/' {
		return address
	}
	return cmp.Or(m.byTag[tag], m.Locales[0]).Origin.URL + address
}

// WithQuery adds a query to an address, which may have a query and a fragment already.
func WithQuery(address, query string) string {
	if query == "" {
		return address
	}
	address, fragment, hasFragment := strings.Cut(address, "#")
	separator := "?"
	if strings.Contains(address, "?") {
		separator = "&"
	}
	if address += separator + query; hasFragment {
		address += "#" + fragment
	}
	return address
}

// appendOwnPath appends a path that is no page's. Browsers would read a second slash at its start as another host.
func appendOwnPath(dst []byte, path string) []byte {
	for path != "" && (path[0] == '/' || path[0] == '\\' || path[0] == '\t' || path[0] == '\r' || path[0] == '\n') {
		path = path[1:]
	}
	return append(append(dst, '/'), path...)
}

// cutSuffix splits an address before its query or fragment.
func cutSuffix(address string) (path, suffix string) {
	for i := range len(address) {
		if address[i] == '?' || address[i] == '#' {
			return address[:i], address[i:]
		}
	}
	return address, ""
}

// Asset returns the fingerprinted address of a static file, without a base path.
func (m *Map) Asset(name string) (string, error) { return m.static.URL(name) }

// Base returns the base path of the origin that serves a locale.
func (m *Map) Base(tag string) string { return cmp.Or(m.byTag[tag], m.Locales[0]).Origin.Base }

// Leads reports whether a link to a declared path reaches a page or a redirect. If partial is set,
// the rest of the path is not known, and any page that starts so will do.
func (m *Map) Leads(address string, partial bool) bool {
	path, suffix := cutSuffix(address)
	reaches := func(p *Page) bool { return Reaches(address, partial, p.Pattern) }
	if p, _ := m.declared.Match(path, nil); p != nil {
		return true
	}
	for _, p := range m.Pages {
		if partial && suffix == "" && reaches(p) {
			return true
		}
	}
	for _, r := range m.redirects {
		if reaches(r.source) {
			return true
		}
	}
	return false
}

// Reaches is [Map.Leads] for one declared path.
func Reaches(address string, partial bool, pattern *route.Pattern) bool {
	path, suffix := cutSuffix(address)
	return pattern.Matches(path, partial && suffix == "")
}
