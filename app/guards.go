package app

import (
	"slices"
	"strings"

	"github.com/gofiber/fiber/v2"
)

// A static file has two addresses, and a rewrite gives a page a further one, but Fiber routes a
// request by one path. So after the user's handlers have run, the middleware that is mounted on
// the other addresses gets its turn, in a Fiber app of its own. None of it runs twice.

// mountedMiddleware returns those of the routes that are middleware on a path other than the root.
func (s *Site) mountedMiddleware(routes []*fiber.Route) []*fiber.Route {
	// Fiber tells middleware from other routes only by leaving it out of this list.
	endpoints := map[*fiber.Handler]bool{}
	for _, route := range s.fiber.GetRoutes(true) {
		endpoints[&route.Handlers[0]] = true
	}
	return slices.DeleteFunc(slices.Clone(routes), func(route *fiber.Route) bool { return endpoints[&route.Handlers[0]] || route.Path == "/" })
}

// newGuards returns that app, or nil if no middleware is mounted on a path.
func (s *Site) newGuards(mounted []*fiber.Route) *fiber.App {
	if len(mounted) == 0 {
		return nil
	}
	guards := fiber.New(fiber.Config{UnescapePath: true, ErrorHandler: s.answerError})
	for _, route := range mounted {
		guards.Use(route.Path, enterGuard(route))
		for _, handler := range route.Handlers {
			guards.Use(route.Path, func(c *fiber.Ctx) error {
				if visitOf(c).passage.skipping {
					return c.Next()
				}
				return handler(c)
			})
		}
	}
	guards.Use(s.passGuards)
	guards.Handler()
	return guards
}

// enterGuard decides whether the handlers of a route apply. To Fiber, /admin is also a prefix of
// /admin.css, but a guard on it must not lock the sign-in page out of /static/admin.css.
func enterGuard(route *fiber.Route) fiber.Handler {
	prefix := strings.TrimSuffix(fiber.RemoveEscapeChar(route.Path), "/")
	return func(c *fiber.Ctx) error {
		p, path := visitOf(c).passage, c.Path()
		covers := len(route.Params) > 0 || len(path) <= len(prefix) || path[len(prefix)] == '/'
		if p.skipping = !covers || route.Method != c.Method() || slices.Contains(p.passed, route); !p.skipping {
			p.passed = append(p.passed, route)
		}
		return c.Next()
	}
}

// passGuards runs the guards of the next unchecked address, or dispatches the request if none is left.
func (s *Site) passGuards(c *fiber.Ctx) error {
	v := visitOf(c)
	p, guards := v.passage, s.middleware.guards
	if guards == nil || len(p.unchecked) == 0 {
		return s.dispatchBehindMiddleware(c, v)
	}
	ctx := c.Context()
	defer showPath(ctx, string(ctx.URI().PathOriginal()))
	showPath(ctx, p.unchecked[len(p.unchecked)-1])
	p.unchecked = p.unchecked[:len(p.unchecked)-1]
	other := guards.AcquireCtx(ctx)
	defer guards.ReleaseCtx(other)
	return other.RestartRouting()
}

// findFeedGuards returns a test for whether some handler of the user's runs before a page and not before a
// feed. It may be a guard, and the feed would give away the page's whole text. Without such handlers it returns nil.
func (s *Site) findFeedGuards() func(page, feed string) bool {
	s.fiber.Handler() // takes in the routes of mounted apps
	routes := slices.DeleteFunc(slices.Concat(s.fiber.Stack()...), func(route *fiber.Route) bool {
		return route.Method != fiber.MethodGet || route.Path == "/"
	})
	if len(routes) == 0 {
		return nil
	}
	mounted := s.mountedMiddleware(routes)
	runsBefore := func(route *fiber.Route, path string) bool {
		switch prefix := strings.TrimSuffix(route.Path, "/"); {
		case !slices.Contains(mounted, route):
			return fiber.RoutePatternMatch(path, route.Path)
		case len(route.Params) > 0:
			return fiber.RoutePatternMatch(path+"/", prefix+"/*")
		default:
			return strings.HasPrefix(strings.ToLower(path), strings.ToLower(prefix))
		}
	}
	return func(page, feed string) bool {
		return slices.ContainsFunc(routes, func(route *fiber.Route) bool { return runsBefore(route, page) && !runsBefore(route, feed) })
	}
}
