package app

import (
	"bytes"
	"context"
	"net"

	"github.com/gofiber/fiber/v2"
	"github.com/weir/weir/i18n"
	"github.com/valyala/fasthttp"
)

// marker turns a table into one whose messages the editor can find in a page.
type marker func(*i18n.Table) *i18n.Table

type markerKey struct{}

// preview gets the page at address for the editor. It goes through the user's middleware as an
// anonymous visitor, so that an editor reads nothing that the public cannot. For a redirect it
// returns the location in place of the page.
func (s *Site) preview(_ context.Context, address string, mark func(*i18n.Table) *i18n.Table) (int, []byte, error) {
	var request fasthttp.Request
	request.SetRequestURI(address)
	request.Header.SetHost(s.addr)
	request.Header.Set(fiber.HeaderAccept, fiber.MIMETextHTML)
	request.Header.Set("Sec-Fetch-Site", "same-origin")
	var ctx fasthttp.RequestCtx
	ctx.Init(&request, nil, nil)
	ctx.SetUserValue(markerKey{}, marker(mark))
	defer ctx.ResetUserValues()
	s.fiber.Server().Handler(&ctx)
	if location := ctx.Response.Header.Peek(fiber.HeaderLocation); len(location) > 0 {
		return ctx.Response.StatusCode(), location, nil
	}
	return ctx.Response.StatusCode(), bytes.Clone(ctx.Response.Body()), nil
}

func (s *Site) servePreview(c *fiber.Ctx, v *visit, table *i18n.Table) error {
	w := s.prepare(c, v, v.page.get, table)
	w.scope.Preview = true
	return s.serveVisitor(c, v, w)
}

// previewPaths lists the pages of a locale that have no parameters.
func (s *Site) previewPaths(tag string) []string {
	e := s.edition.Load()
	var paths []string
	for _, p := range e.pages {
		if l := e.byTag[tag]; l != nil && p.pattern.Fixed() {
			paths = append(paths, p.address(l, nil))
		}
	}
	return paths
}

// previewStatic answers a request to the admin listener for a static file, as the public listener would.
func (s *Site) previewStatic(c *fiber.Ctx) error {
	if s.edition.Load().static.Find(string(c.Context().URI().PathOriginal())) == nil {
		return c.Next()
	}
	c.Request().Header.Del(fiber.HeaderAuthorization)
	c.Request().Header.DelAllCookies()
	c.Context().SetRemoteAddr(&net.TCPAddr{IP: net.IPv4zero}) // middleware may trust loopback
	s.fiber.Server().Handler(c.Context())
	return nil
}
