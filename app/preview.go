package app

import (
	"cmp"
	"context"
	"net"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"time"

	"github.com/gofiber/fiber/v2"
	"github.com/weir/weir/i18n"
	"github.com/weir/weir/internal/web"
	"github.com/weir/weir/internal/web/address"
	"github.com/valyala/fasthttp"
)

// marker turns a table into one whose messages the editor can find in a page.
type marker func(*i18n.Table) *i18n.Table

type markerKey struct{}

// preview gets the page at target for the editor. It asks as an anonymous visitor, through the
// user's middleware, so that an editor reads nothing that the public cannot. For a redirect it
// returns the location in place of the page.
func (s *Site) preview(ctx context.Context, target, locale string, mark func(*i18n.Table) *i18n.Table) (int, []byte, error) {
	if own := s.release.Load().previewIn(locale, target); own != target {
		return http.StatusFound, []byte(own), nil
	}
	request, err := http.NewRequestWithContext(context.WithValue(ctx, markerKey{}, marker(mark)), http.MethodGet, target, nil)
	if err != nil {
		return 0, nil, err
	}
	request.Host = cmp.Or(s.addr, "localhost")
	request.Header.Set(fiber.HeaderAccept, fiber.MIMETextHTML)
	request.Header.Set("Sec-Fetch-Site", "same-origin")
	response := httptest.NewRecorder()
	s.Handler().ServeHTTP(response, request)
	if location := response.Header().Get(fiber.HeaderLocation); location != "" {
		return response.Code, []byte(location), nil
	}
	return response.Code, response.Body.Bytes(), nil
}

// previewIn returns a locale's counterpart of an address, which may be in another locale or name none.
func (live *liveRelease) previewIn(tag, target string) string {
	path, query, _ := strings.Cut(target, "?")
	l, m := live.Locale(tag), live.Locate(live.Origins[0], path, true)
	ownDomain := l != nil && l.Origin != live.Origins[0] && !m.Prefixed
	if ownDomain { // the links of its pages have no prefix
		if there := live.Locate(l.Origin, path, true); !there.Outside && (there.Page != nil || m.Outside) {
			m = there
		}
	}
	switch {
	case l == nil || m.Locale == l && !ownDomain || m.File != nil || m.MovedTo != "":
		return target
	case m.Page != nil:
		return address.WithQuery(live.PreviewPath(l, m.Page, m.Params), query)
	}
	return address.WithQuery(strings.TrimSuffix(live.PreviewPath(l, nil, nil), "/")+cmp.Or(m.Rest, "/"), query)
}

// markerOf returns the marker of a preview's request, or nil.
func markerOf(ctx *fasthttp.RequestCtx) marker {
	if outer := web.OuterContext(ctx); outer != nil {
		mark, _ := outer.Value(markerKey{}).(marker)
		return mark
	}
	return nil
}

func isPreview(ctx *fasthttp.RequestCtx) bool {
	return markerOf(ctx) != nil
}

func (s *Site) servePreview(c *fiber.Ctx, v *visit, table *i18n.Table) error {
	w := s.prepare(c, v, v.page.get, table)
	w.scope.Preview = true
	return s.serveVisitor(c, v, w)
}

// previewPaths lists the pages of a locale that have no parameters, and one instance of each that has a sitemap.
func (s *Site) previewPaths(ctx context.Context, tag string) (paths []string) {
	live := s.release.Load()
	l := live.Locale(tag)
	for _, p := range live.pages {
		switch {
		case l == nil || !p.ExistsIn(l) || p.Viewless:
		case p.Pattern.Fixed():
			paths = append(paths, live.PreviewPath(l, p.Page.Page, nil))
		case p.sitemap != nil:
			entry := live.firstInstance(ctx, p)
			if params, ok := (&address.Item{Page: p.Page.Page, Params: entry.Params, Alternates: entry.Alternates}).In(l); ok && p.CheckParams(params) == nil {
				paths = append(paths, live.PreviewPath(l, p.Page.Page, params))
			}
		}
	}
	return paths
}

// instanceTimeout bounds the wait for the first entry of a page's sitemap.
const instanceTimeout = 2 * time.Second

// firstInstance asks a page's sitemap once per release, since that may read a million rows to give one.
func (live *liveRelease) firstInstance(ctx context.Context, p *page) (first SitemapEntry) {
	if known, ok := live.instances.Load(p); ok {
		return known.(SitemapEntry)
	}
	ctx, cancel := context.WithTimeout(ctx, instanceTimeout)
	defer cancel()
	_ = p.sitemap(ctx, func(entry SitemapEntry) error { // a page without an instance is only not suggested
		first = entry
		return context.Canceled
	})
	live.instances.Store(p, first)
	return first
}

// previewStatic answers a request to the admin listener for a static file, as the public listener would.
func (s *Site) previewStatic(c *fiber.Ctx) error {
	live, path := s.release.Load(), string(c.Context().URI().PathOriginal())
	i := slices.IndexFunc(live.Origins, func(at *address.Origin) bool { return live.Locate(at, path, false).File != nil })
	if i < 0 {
		return c.Next()
	}
	if _, host, ok := strings.Cut(live.Origins[i].URL, "://"); ok {
		c.Request().SetHost(host) // a domain may have another base path
	}
	c.Request().Header.Del(fiber.HeaderAuthorization)
	c.Request().Header.DelAllCookies()
	c.Context().SetRemoteAddr(&net.TCPAddr{IP: net.IPv4zero}) // middleware may trust loopback
	s.fiber.Server().Handler(c.Context())
	return nil
}
