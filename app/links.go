package app

import (
	"context"
	"net"
	"slices"
	"strconv"
	"strings"

	"github.com/gofiber/fiber/v2"
	"github.com/weir/weir/internal/web/address"
	"github.com/weir/weir/render/view"
)

// origins lists what absolute links may start with while there is no public URL. A client's Host
// header only ever picks among them. The first is empty, since behind a proxy the listener's address would be wrong.
func origins(publicURL, scheme string, listener *net.TCPAddr) []string {
	if publicURL != "" {
		return []string{""}
	}
	port := strconv.Itoa(listener.Port)
	return []string{"", scheme + "localhost:" + port, scheme + "127.0.0.1:" + port, scheme + listener.String()}
}

var forwardedFor = []byte(fiber.HeaderXForwardedFor)

// originOf returns the request's index in s.origins.
func (s *Site) originOf(c *fiber.Ctx) int {
	h := &c.Request().Header
	if len(s.origins) == 1 || !h.IsHTTP11() || h.PeekCanonical(forwardedFor) != nil {
		return 0
	}
	return 1 + slices.IndexFunc(s.origins[1:], func(origin string) bool { return origin[len(scheme(s.certificates != nil)):] == string(h.Host()) })
}

// Locales serves the page in these locales only. In the others its address is a 404, no hreflang or
// sitemap names it, and links to it lead to the first locale that has it.
func Locales(tags ...string) Option {
	return func(o *options) { o.locales = append([]string{}, tags...) }
}

// CanonicalQuery narrows the query of the page's canonical address and alternates to the named
// parameters. Without it they keep every parameter that the loader has read.
func CanonicalQuery(names ...string) Option {
	return func(o *options) { o.canonicalQuery = append([]string{}, names...) }
}

// Alternates gives the parameters of the page's path by locale, for an item whose slug is translated:
//
//	r.Alternates(map[string][]string{"en": {"red-kettle"}, "de": {"roter-kessel"}})
//
// The canonical address, the alternates and the language switcher follow. A locale that is absent,
// or has an empty parameter, has no such page. So a GET is answered with 404 if that is the
// request's own locale, and with a redirect if its parameters are not those given for its locale.
func (r *Request) Alternates(byLocale map[string][]string) {
	r.links.alternates = make(map[string][]string, len(byLocale))
	if err := r.release.CopyAlternates(r.links.alternates, byLocale, r.page.Page.Page); err != nil {
		panic("app: " + err.Error())
	}
	for tag, params := range r.links.alternates {
		r.links.alternates[tag] = slices.Clone(params)
	}
}

// AbsoluteURL is [Request.URL] with the scheme and host, as a mail or another site needs it.
// They come from public-url or domains; without those it is only a path.
func (r *Request) AbsoluteURL(path string) string {
	return r.release.AbsoluteURL(r.table.Locale(), path)
}

// AbsoluteURL returns the address of a declared path in a locale, with the scheme and host that
// public-url or domains give. A locale that the site does not offer stands for the nearest one.
// Pages of Go code are known to it from Start or Run on.
func (s *Site) AbsoluteURL(locale, path string) string {
	live := s.release.Load()
	return live.AbsoluteURL(live.Messages.Table(locale).Locale(), path)
}

// URL is [Request.URL] for a request that your own Fiber handler has received. It gives the address of
// a declared path in the visitor's language, below any base path.
func (s *Site) URL(c *fiber.Ctx, path string) string {
	v := visitOf(c)
	l := s.localeOf(c, v)
	if l.Origin != v.at {
		return v.release.AbsoluteURL(l.Tag, path)
	}
	return string(v.release.AppendURL(nil, l.Tag, path))
}

// ReturnURL makes an address that the visitor supplied, such as that in ?next=, safe to redirect to.
// It returns the address if that is a path on this host, and otherwise the [Request.URL] of fallback.
func (r *Request) ReturnURL(address, fallback string) string {
	// Browsers read a backslash as a slash, and skip tabs and line breaks.
	if !strings.HasPrefix(address, "/") || strings.HasPrefix(address, "//") || strings.ContainsAny(address, "\\\t\r\n") {
		return r.URL(fallback)
	}
	return address
}

// itemLinks is what a loader has told of its page's addresses. It is kept with the loader's data.
type itemLinks struct {
	alternates map[string][]string
	// canonical is the query of the canonical address, and query that of the language switcher.
	canonical, query string
}

// notingLinks returns a loader that also settles the addresses of what load has found.
func (h *handler) notingLinks(load Loader) Loader {
	return func(ctx context.Context, r *Request) (any, error) {
		data, err := load(ctx, r)
		if err != nil {
			return data, err
		}
		if r.query != "" && h.info.Links {
			r.links.canonical, r.links.query = r.linkQueries()
		}
		if r.links.alternates == nil || r.form != nil {
			return data, nil
		}
		l := r.release.Locale(r.table.Locale())
		item := address.Item{Page: r.page.Page.Page, Params: r.params, Alternates: r.links.alternates}
		params, exists := item.In(l)
		if !exists {
			return nil, ErrNotFound
		}
		if !slices.Equal(params, r.params) {
			if own := r.page.Address(l, params); own != r.page.Address(l, r.params) {
				return nil, RedirectPermanently(address.WithQuery(own, r.query))
			}
		}
		return data, nil
	}
}

// noteTranslations finds the locales that the page's links must leave out, which live edits can change.
func (v *visit) noteTranslations() {
	if p := v.page; p.get.info.Links || p.post != nil && p.post.info.Links {
		v.untranslated = v.release.Untranslated(p.Page, v.release.tables)
	}
}

// linksOf returns the links of the page that a request leads to, built in scratch unless they are memoized.
func (s *Site) linksOf(d *destination, origin int, answer *reply, scratch *view.Links) *view.Links {
	item := address.Item{Page: d.page.Page.Page, Params: d.params, Alternates: answer.links.alternates, Untranslated: d.untranslated}
	visit := address.Visit{
		Locale: d.locale.Locale, Local: s.origins[origin], Canonical: answer.links.canonical, Query: answer.links.query,
		Unindexed: answer.status >= fiber.StatusBadRequest,
	}
	if item.Alternates == nil && visit.Query == "" && visit.Canonical == "" && !visit.Unindexed {
		if memo := d.page.links.slot(d, origin, len(s.origins)); memo != nil {
			known := memo.Load()
			if known != nil && known.untranslated == item.Untranslated {
				return &known.Links
			}
			if known != nil || d.release.links.take(len(d.release.locales)) {
				made := &memoizedLinks{view.Links{Fixed: true}, item.Untranslated}
				d.release.FillLinks(&made.Links, &item, visit)
				if memo.CompareAndSwap(known, made) {
					return &made.Links
				}
			}
		}
	}
	d.release.FillLinks(scratch, &item, visit)
	return scratch
}

// errorLinks returns the links of an error page: it has no address, and its switcher leads to the home pages.
func (live *liveRelease) errorLinks(l *locale) *view.Links {
	links := &view.Links{}
	live.FillLinks(links, &address.Item{}, address.Visit{Locale: l.Locale})
	return links
}
