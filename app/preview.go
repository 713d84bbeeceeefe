package app

import (
	"cmp"
	"context"
	"net"
	"net/http"
	"net/http/httptest"

	"github.com/gofiber/fiber/v2"
	"github.com/weir/weir/i18n"
	"github.com/weir/weir/internal/web"
	"github.com/valyala/fasthttp"
)

// marker turns a table into one whose messages the editor can find in a page.
type marker func(*i18n.Table) *i18n.Table

type markerKey struct{}

// preview gets the page at address for the editor. It asks as an anonymous visitor, through the
// user's middleware, so that an editor reads nothing that the public cannot. For a redirect it
// returns the location in place of the page.
func (s *Site) preview(ctx context.Context, address string, mark func(*i18n.Table) *i18n.Table) (int, []byte, error) {
	request, err := http.NewRequestWithContext(context.WithValue(ctx, markerKey{}, marker(mark)), http.MethodGet, address, nil)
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

// markerOf returns the marker of a preview's request, or nil.
func markerOf(c *fiber.Ctx) marker {
	if outer := web.OuterContext(c.Context()); outer != nil {
		mark, _ := outer.Value(markerKey{}).(marker)
		return mark
	}
	return nil
}

func isPreview(ctx *fasthttp.RequestCtx) bool {
	outer := web.OuterContext(ctx)
	return outer != nil && outer.Value(markerKey{}) != nil
}

func (s *Site) servePreview(c *fiber.Ctx, v *visit, table *i18n.Table) error {
	w := s.prepare(c, v, v.page.get, table)
	w.scope.Preview = true
	return s.serveVisitor(c, v, w)
}

// previewPaths lists the pages of a locale that have no parameters.
func (s *Site) previewPaths(tag string) []string {
	live := s.release.Load()
	var paths []string
	for _, p := range live.pages {
		if l := live.Locale(tag); l != nil && p.Pattern.Fixed() && p.ExistsIn(l) {
			paths = append(paths, live.PreviewPath(l, p.Page.Page, nil))
		}
	}
	return paths
}

// previewStatic answers a request to the admin listener for a static file, as the public listener would.
func (s *Site) previewStatic(c *fiber.Ctx) error {
	if s.locate(c.Context(), string(c.Context().URI().PathOriginal())).file == nil {
		return c.Next()
	}
	c.Request().Header.Del(fiber.HeaderAuthorization)
	c.Request().Header.DelAllCookies()
	c.Context().SetRemoteAddr(&net.TCPAddr{IP: net.IPv4zero}) // middleware may trust loopback
	s.fiber.Server().Handler(c.Context())
	return nil
}
