package app

import (
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/gofiber/fiber/v2"
	"github.com/valyala/fasthttp"
)

// takesBody reports, from its headers alone, whether anything might read a request's body: a
// form, or a route or middleware of the user's.
func (s *Site) takesBody(h *fasthttp.RequestHeader) bool {
	if s.phase() < serving {
		return false
	}
	d, path := s.locateHeader(h)
	if d.page != nil && d.page.post != nil && !h.IsGet() && !h.IsHead() {
		return true
	}
	return s.middleware != nil && slices.ContainsFunc(s.middleware.prefixes[string(h.Method())], func(prefix string) bool {
		return strings.HasPrefix(path, prefix)
	})
}

// locateHeader also returns the path that Fiber's routes would be matched against.
func (s *Site) locateHeader(h *fasthttp.RequestHeader) (destination, string) {
	var uri fasthttp.URI
	_ = uri.Parse(h.Host(), h.RequestURI()) // a target that is malformed leads nowhere
	path, live := string(uri.PathOriginal()), s.release.Load()
	// A proxy may name another host than Host does. A path that any origin knows counts.
	var d destination
	for _, at := range live.Origins {
		if found := live.locate(at, path, false); d.release == nil || found.page != nil || d.page == nil && !found.outside {
			d = found
		}
	}
	if d.path != "" {
		path = d.path
	}
	if decoded, err := url.PathUnescape(path); err == nil {
		path = decoded
	}
	return d, strings.ToLower(path)
}

// routePrefixes returns, by method, what the paths of the routes must start with.
func routePrefixes(routes []*fiber.Route) map[string][]string {
	prefixes := map[string][]string{}
	for _, route := range routes {
		fixed := route.Path
		if end := strings.IndexAny(fixed, `:*+\`); end >= 0 {
			fixed = fixed[:end]
		}
		prefixes[route.Method] = append(prefixes[route.Method], strings.ToLower(strings.TrimRight(fixed, "/.-")))
	}
	return prefixes
}

// statusOfUnreadBody says why the server would not read a request's body.
func (s *Site) statusOfUnreadBody(c *fiber.Ctx) int {
	h := &c.Request().Header
	switch {
	case h.ContentLength() <= 0 || h.ContentLength() > s.cfg.BodyLimitMB<<20 || s.phase() < serving || reads(c):
		return http.StatusRequestEntityTooLarge
	case !s.takesBody(h):
		if d, _ := s.locateHeader(h); d.page == nil && d.file == nil {
			return http.StatusNotFound
		}
		c.Set(fiber.HeaderAllow, "GET, HEAD")
		return http.StatusMethodNotAllowed
	}
	c.Set(fiber.HeaderRetryAfter, "5")
	return http.StatusServiceUnavailable // too many large bodies at once
}
