package app

import (
	"net/http"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/gofiber/fiber/v2"
	"github.com/gofiber/fiber/v2/utils"
	"github.com/weir/weir/internal/web"
	"github.com/weir/weir/render"
	"github.com/valyala/fasthttp"
)

// visit is the state of one request. fasthttp closes it after writing the response, which lets the
// response point into pooled memory.
type visit struct {
	destination
	work *rendering
	id   uint64
	key  [96]byte // room for a key of the page cache

	scratch []byte // room in which to copy the request for loaders

	// asked is the path and query as the client sent them, and pathLength the length of the path.
	asked      []byte
	pathLength int
	nonce      string // for the Content-Security-Policy, once something has asked for it
	personal   bool   // the response shows the visitor's own shared data
	errorPage  visitorsErrorPage
	// guardedFile says that the response is a file that has passed middleware, which may have been a guard.
	guardedFile bool
	// hasContext says that Fiber's UserContext may hold values.
	hasContext bool
	session    *Session // nil unless something has asked for it
	passage    *passage // nil if the site has no middleware
}

type visitKey struct{}

var visits = sync.Pool{New: func() any { return new(visit) }}

func visitOf(c *fiber.Ctx) *visit {
	v, _ := c.Locals(visitKey{}).(*visit)
	return v
}

func newVisit(ctx *fasthttp.RequestCtx) *visit {
	v := visits.Get().(*visit)
	ctx.SetUserValue(visitKey{}, v)
	v.pathLength = len(ctx.URI().PathOriginal())
	v.asked = appendQuery(append(v.asked, ctx.URI().PathOriginal()...), ctx)
	return v
}

func appendQuery(path []byte, ctx *fasthttp.RequestCtx) []byte {
	if query := ctx.URI().QueryString(); len(query) > 0 {
		return append(append(path, '?'), query...)
	}
	return path
}

// askedPath returns the path as the client sent it. The text is reused after the response.
func (v *visit) askedPath() string { return utils.UnsafeString(v.asked[:v.pathLength]) }

// OriginalURL returns the path and query that the visitor asked for, such as /de/konto?tab=2, for a
// request that your own Fiber handler has received. Fiber's own methods give the declared path, /account.
func (s *Site) OriginalURL(c *fiber.Ctx) string { return string(visitOf(c).asked) }

// Close implements io.Closer for fasthttp.
func (v *visit) Close() error {
	if v.work != nil {
		v.work.recycle()
	}
	if v.passage != nil {
		v.passage.recycle()
	}
	*v = visit{asked: v.asked[:0], scratch: v.scratch}
	visits.Put(v)
	return nil
}

// receive is the start of every public request, whichever way it came.
func (s *Site) receive(ctx *fasthttp.RequestCtx) {
	phase := s.phase()
	if phase == draining {
		ctx.SetConnectionClose()
	}
	// A router in front may pass on only what is below the base path.
	path := strings.TrimPrefix(utils.UnsafeString(ctx.URI().PathOriginal()), s.release.Load().Origins[0].Base)
	if phase < serving || path == "/healthz" || path == "/readyz" {
		answerHealth(ctx, path, phase)
		s.bodies.Done(&ctx.Request)
		return
	}
	v := newVisit(ctx)
	v.destination = s.locate(ctx, v.askedPath())
	if v.page != nil && v.page.methods != nil {
		v.page.takeNamedMethod(&ctx.Request)
	}
	if s.middleware == nil {
		s.handle(ctx, v)
	} else {
		s.handleAside(ctx, v)
	}
}

// answerHealth does not ask Redis or the database: pages are served without them.
func answerHealth(ctx *fasthttp.RequestCtx, path string, phase phase) {
	ctx.Response.Header.Set(fiber.HeaderCacheControl, "no-store")
	switch {
	case phase < serving:
		ctx.SetStatusCode(http.StatusServiceUnavailable)
		ctx.SetBodyString("The site has not started: call Start or Run.\n")
	case phase == draining && path == "/readyz":
		ctx.SetStatusCode(http.StatusServiceUnavailable)
		ctx.SetBodyString("draining\n")
	default:
		ctx.SetBodyString("ok\n")
	}
}

// handle answers a request whose destination is known.
func (s *Site) handle(ctx *fasthttp.RequestCtx, v *visit) {
	defer s.bodies.Done(&ctx.Request)
	if s.middleware != nil || len(s.cfg.RateLimits) > 0 {
		v.showDeclaredPath(ctx)
	}
	c := s.fiber.AcquireCtx(ctx)
	defer s.fiber.ReleaseCtx(c)
	if outer := web.OuterContext(ctx); outer != nil {
		c.SetUserContext(outer)
		v.hasContext = true
	}
	s.setHeaders(c)
	if err := s.route(c, v); err != nil && !v.answeredEarly() {
		s.handleError(c, v, err)
	}
	if !v.answeredEarly() {
		s.finish(c, v)
	}
	if s.cfg.AccessLog {
		s.logAccess(c, v)
	}
}

// finish has the last word on a response, after loaders and middleware.
func (s *Site) finish(c *fiber.Ctx, v *visit) {
	if err := s.sendSession(c, v); err != nil {
		_ = s.answerError(c, err)
	}
	v.limitSharing(&c.Response().Header)
	if v.at.Base != "" {
		v.redirectBelowBase(&c.Response().Header)
	}
	v.fillNonce(&c.Response().Header)
	web.AllowStream(c.Context(), writeTimeout)
}

// route takes a request through the rate limits and the user's middleware, if there are any.
func (s *Site) route(c *fiber.Ctx, v *visit) (err error) {
	defer func() {
		if value := recover(); value != nil {
			err = &render.PanicError{Value: value, Stack: debug.Stack()}
		}
	}()
	switch {
	case !c.Context().IsGet() && !slices.Contains(fiber.DefaultMethods, c.Method()):
		return fiber.ErrBadRequest // Fiber has no routes for it
	case v.file == nil && !v.robots && !s.beforeUser(c):
		return nil
	case s.middleware == nil:
		return s.dispatch(c, v)
	}
	return s.runMiddleware(c, v)
}

// handleError gives the error of a route to the handler of the Fiber app that it is mounted with.
// The errors of pages and files are always the site's own to answer.
func (s *Site) handleError(c *fiber.Ctx, v *visit, err error) {
	if v.passage != nil && !v.passage.dispatched {
		if err = s.fiber.ErrorHandler(c, err); err == nil {
			return
		}
	}
	if s.answerError(c, err) != nil {
		_ = c.SendStatus(http.StatusInternalServerError)
	}
}

func (s *Site) setHeaders(c *fiber.Ctx) {
	for _, f := range s.headers {
		c.Response().Header.SetCanonical(f.name, f.value)
	}
}

// logAccess leaves out the query, which may hold secrets.
func (s *Site) logAccess(c *fiber.Ctx, v *visit) {
	status := c.Response().StatusCode()
	if v.answeredEarly() {
		status = http.StatusServiceUnavailable
	}
	s.log.Info("request", "request_id", v.requestID(), "method", strings.Clone(c.Method()), "path", shorten(v.askedPath(), maxLoggedPath),
		"status", status, "took", time.Since(c.Context().Time()), "client", s.throttle.ClientAddr(c))
}
