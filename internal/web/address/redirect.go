package address

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"

	"github.com/weir/weir/internal/web/route"
)

// maxHops is the longest chain of redirects. A visitor is sent to its end at once.
const maxHops = 20

// A redirect leads from an old address to a new one.
type redirect struct {
	from    string // as written
	source  *Page
	locales []*Locale // in which it applies

	external string   // the scheme and host of another site, or empty
	locale   *Locale  // that the target names, or nil
	segments []string // of the target's path
	suffix   string   // the target's query and fragment
}

func (b *builder) addRedirects() {
	for _, from := range slices.Sorted(maps.Keys(b.config.Redirects)) {
		if err := b.addRedirect(from, b.config.Redirects[from]); err != nil {
			b.refuse("redirects", from, fmt.Errorf("redirects: %s: %w", from, err))
		}
	}
	b.checkRedirects()
}

// match finds the page or the redirect for a path within a locale. The more specific wins, and of
// equals the page, and then the redirect that names the locale.
func (m *Map) match(l *Locale, path string) (best *Page, params []string) {
	if best, params = l.pages.Match(path, nil); len(m.redirects) == 0 {
		return best, params
	}
	for _, tree := range [...]*route.Tree[Page]{&l.moved, &m.moved} {
		source, values := tree.Match(path, nil)
		if source != nil && (best == nil || source.Pattern.Outranks(best.matching(l, path))) {
			best, params = source, values
		}
	}
	return best, params
}

// matching returns the pattern by which a path has led to the page: its slug, or its declared path.
func (p *Page) matching(l *Locale, path string) *route.Pattern {
	if slug := p.in(l); slug != p.Pattern && slug.Matches(path, false) {
		return slug
	}
	return p.Pattern
}

func (b *builder) addRedirect(from, to string) error {
	if !strings.HasPrefix(from, "/") || strings.ContainsAny(from, "?#") {
		return errors.New("an old address must be a path that starts with / and has no query")
	}
	r, tree := &redirect{from: from, locales: b.Locales}, &b.moved
	l, path := b.CutLocale(from, true)
	if l != nil {
		r.locales, tree = []*Locale{l}, &l.moved
	}
	if decoded, ok := route.Decode(path); ok {
		path = decoded
	}
	pattern, err := route.Parse("/" + strings.TrimPrefix(path, "/"))
	if err != nil {
		return err
	}
	r.source = &Page{Path: pattern.String(), Pattern: pattern, redirect: r}
	if err := b.parseTarget(r, to); err != nil {
		return err
	}
	if other := tree.Add(pattern, r.source); other != nil {
		return fmt.Errorf("%s is the same address", other.redirect.from)
	}
	b.redirects = append(b.redirects, r)
	return nil
}

func (b *builder) parseTarget(r *redirect, to string) error {
	path, suffix := cutSuffix(to)
	var bare *Locale
	if u, err := url.Parse(path); err == nil && u.Host != "" && (u.Scheme == "http" || u.Scheme == "https") {
		_, inner := cutSegment(path[len(u.Scheme+"://"):])
		// An address of this very site is followed like a path, or it could hide a loop.
		o := b.OriginFor(u.Host, inner)
		host, port := splitHost(u.Host)
		if rest, below := o.cutBase(inner); below && strings.EqualFold(host, o.host) && port == o.port {
			path, bare = rest, o.bare
		} else {
			r.external, path = strings.TrimSuffix(path, inner), inner
		}
	} else if !strings.HasPrefix(path, "/") || strings.HasPrefix(path, "//") {
		return fmt.Errorf("%q is neither a path nor an address that starts with http:// or https://", to)
	}
	if r.external == "" {
		r.locale, path = b.CutLocale(path, true)
		r.locale = cmp.Or(r.locale, bare)
	}
	r.segments, r.suffix = strings.Split(strings.TrimPrefix(path, "/"), "/"), suffix
	for _, segment := range r.segments {
		if name, isParam := route.ParamName(segment); isParam && !slices.Contains(r.source.Pattern.Names(), name) {
			return fmt.Errorf("the old address has no parameter %s", segment)
		}
	}
	return nil
}

// target returns the percent-encoded path of the new address.
func (r *redirect) target(params []string) string {
	var path []byte
	for _, segment := range r.segments {
		name, isParam := route.ParamName(segment)
		switch i := slices.Index(r.source.Pattern.Names(), name); {
		case !isParam:
			path = append(append(path, '/'), segment...)
		case segment == "*":
			path = route.AppendEncoded(path, params[i])
		default:
			path = append(append(path, '/'), url.PathEscape(params[i])...)
		}
	}
	return string(path)
}

// follow returns where a chain of redirects ends, as a link from the origin from. l is nil while no
// locale has been named. If the chain does not end, the address is empty.
func (m *Map) follow(r *redirect, from *Origin, l *Locale, params []string) (address string, chain []string) {
	var suffix string
	for range maxHops {
		path := r.target(params)
		chain, suffix, l = append(chain, path), cmp.Or(r.suffix, suffix), cmp.Or(r.locale, l)
		if r.external != "" {
			return r.external + path + suffix, chain
		}
		if r.locale == nil && m.static.Find(path) != nil {
			return string(appendOwnPath([]byte(from.Base), path)) + suffix, chain
		}
		var p *Page
		p, params = m.match(cmp.Or(l, m.Locales[0]), path)
		switch {
		case p != nil && p.redirect != nil:
			r = p.redirect
		case l == nil:
			return string(appendOwnPath([]byte(from.Base), path)) + suffix, chain
		case p != nil:
			return m.Href(from, l, p, params) + suffix, chain
		case l.Origin != from:
			return m.AbsoluteURL(l.Tag, path+suffix), chain
		default:
			return string(m.AppendURL(nil, l.Tag, path+suffix)), chain
		}
	}
	return "", chain
}
