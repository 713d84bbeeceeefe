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

// A redirect leads from an old address to a new one. Its source stands in the trees of pages, so
// that the more specific of a page and a redirect wins.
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
	// One that names a locale comes first, and so wins there over one for all locales.
	slices.SortStableFunc(b.redirects, func(a, b *redirect) int { return len(a.locales) - len(b.locales) })
	for _, r := range b.redirects {
		var other *Page
		r.locales = slices.DeleteFunc(r.locales, func(l *Locale) bool {
			taken := l.pages.Add(r.source.Pattern, r.source)
			other = cmp.Or(taken, other)
			return taken != nil
		})
		switch {
		case len(r.locales) > 0:
		case other.redirect != nil:
			b.refuse("redirects", r.from, fmt.Errorf("redirects: %s and %s are the same address", other.redirect.from, r.from))
		default:
			b.refuse("redirects", r.from, fmt.Errorf("redirects: %s is still the address of page %s", r.from, other.Path))
		}
	}
	for _, r := range b.redirects {
		if chain := b.findLoop(r); chain != nil {
			b.refuse("redirects", r.from, fmt.Errorf("redirects: %s never arrives, or takes more than %d steps: %s → …", r.from, maxHops, strings.Join(chain, " → ")))
		}
	}
}

func (b *builder) addRedirect(from, to string) error {
	if !strings.HasPrefix(from, "/") || strings.ContainsAny(from, "?#") {
		return errors.New("an old address must be a path that starts with / and has no query")
	}
	r := &redirect{from: from, locales: slices.Clone(b.Locales)}
	l, path := b.CutLocale(from, true)
	if l != nil {
		r.locales = []*Locale{l}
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
		p, params = cmp.Or(l, m.Locales[0]).pages.Match(path, nil)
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

// findLoop returns the start of an endless chain from r, or nil. It tries values that no path spells
// out, and those with which r's target becomes another redirect's source.
func (m *Map) findLoop(r *redirect) []string {
	names := r.source.Pattern.Names()
	neutral := make([]string, len(names))
	for i, name := range names {
		neutral[i] = "{" + name + "}"
	}
	trials := [][]string{neutral}
	for _, other := range m.redirects {
		if len(names) == 0 || other.source.Pattern.Fixed() {
			continue // a chain through a fixed source is found from that source
		}
		params := slices.Clone(neutral)
		for i, segment := range strings.Split(other.source.Path, "/")[1:] {
			if _, isParam := route.ParamName(segment); !isParam && i < len(r.segments) {
				if name, isParam := route.ParamName(r.segments[i]); isParam {
					params[slices.Index(names, name)] = segment
				}
			}
		}
		if !slices.Equal(params, neutral) {
			trials = append(trials, params)
		}
	}
	for _, l := range r.locales {
		for _, params := range trials {
			if address, chain := m.follow(r, l.Origin, l, params); address == "" {
				for i := range chain {
					chain[i], _ = route.Decode(chain[i])
				}
				return append([]string{r.from}, chain[:3]...)
			}
		}
	}
	return nil
}
