package app

import (
	"bytes"
	"cmp"
	"net"
	"net/netip"
	"reflect"
	"strings"

	"github.com/gofiber/fiber/v2"
	"github.com/valyala/fasthttp"
)

// Middleware reads a request through Fiber, through fasthttp or, by an adaptor, through net/http.
// What it is to see is therefore written into the request itself, where all three look.

// showDeclaredPath replaces the locale and the slug in the request line with the declared path.
func (v *visit) showDeclaredPath(ctx *fasthttp.RequestCtx) {
	showPath(ctx, cmp.Or(v.path, v.askedPath(), "/"))
}

func showPath(ctx *fasthttp.RequestCtx, path string) {
	var room [256]byte
	// Fiber decodes a path as if it were a query, where a plus is a space.
	target := appendQuery(append(room[:0], strings.ReplaceAll(path, "+", "%2B")...), ctx)
	if !bytes.Equal(target, ctx.Request.Header.RequestURI()) || path != string(ctx.URI().PathOriginal()) {
		ctx.Request.SetRequestURIBytes(target)
	}
}

// forwardingHeaders are those from which Fiber takes a request's host and scheme, whoever sent them.
var forwardingHeaders = []string{
	fiber.HeaderXForwardedHost, fiber.HeaderXForwardedProto, fiber.HeaderXForwardedProtocol,
	fiber.HeaderXForwardedSsl, fiber.HeaderXUrlScheme,
}

// showClient takes over what a trusted proxy says of the client, and drops such claims from anyone else.
func (s *Site) showClient(c *fiber.Ctx) {
	request := c.Request()
	if !s.throttle.FromProxy(c) {
		for _, name := range forwardingHeaders {
			request.Header.Del(name)
		}
		return
	}
	c.Context().SetRemoteAddr(net.TCPAddrFromAddrPort(netip.AddrPortFrom(s.throttle.ClientAddr(c), 0)))
	host := strings.Clone(c.Hostname())
	request.Header.SetHost(host)
	request.SetHost(host)
}

// routeField is where a fiber.Ctx holds the route that it last matched.
var routeField, _ = reflect.TypeFor[fiber.Ctx]().FieldByName("route")

// showRoute makes Fiber's Route give the page's declared path, by which tracing and metrics name a
// request. Fiber has no setter for it, and cannot take new routes when a reload adds pages.
func (v *visit) showRoute(c *fiber.Ctx) {
	shown := &v.passage.route
	*shown = fiber.Route{Method: c.Route().Method, Path: "/static/*"}
	if v.page != nil {
		shown.Path = v.page.Path
	}
	field := reflect.ValueOf(c).Elem().FieldByIndex(routeField.Index)
	*(**fiber.Route)(field.Addr().UnsafePointer()) = shown
}
