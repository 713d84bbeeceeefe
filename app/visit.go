package app

import (
	"net/http"
	"runtime/debug"
	"strings"
	"sync"
	"time"

	"github.com/gofiber/fiber/v2"
	"github.com/gofiber/fiber/v2/utils"
	"github.com/weir/weir/render"
)

// visit is the state of one request. fasthttp closes it after writing the response, which lets the
// response point into pooled memory.
type visit struct {
	destination
	work *rendering
	id   uint64
	key  [96]byte // room for a key of the page cache
}

type visitKey struct{}

var visits = sync.Pool{New: func() any { return new(visit) }}

func visitOf(c *fiber.Ctx) *visit {
	v, _ := c.Locals(visitKey{}).(*visit)
	return v
}

// Close implements io.Closer for fasthttp.
func (v *visit) Close() error {
	if v.work != nil {
		v.work.release()
	}
	*v = visit{}
	visits.Put(v)
	return nil
}

// receive is the first handler of every public request.
func (s *Site) receive(c *fiber.Ctx) (err error) {
	defer s.bodies.Done(c.Request())
	path := utils.UnsafeString(c.Context().URI().PathOriginal())
	if s.draining.Load() {
		c.Context().SetConnectionClose()
	}
	if path == "/healthz" || path == "/readyz" {
		return s.answerHealth(c, path)
	}
	v := visits.Get().(*visit)
	c.Locals(visitKey{}, v)
	v.destination = s.edition.Load().locate(path)
	limited := v.file == nil && path != robotsPath
	s.setHeaders(c)
	defer func() {
		if value := recover(); value != nil {
			err = &render.PanicError{Value: value, Stack: debug.Stack()}
		}
		if err != nil {
			err = s.answerError(c, err)
		}
		if s.cfg.AccessLog {
			s.logAccess(c, v)
		}
	}()

	if s.direct {
		return s.dispatch(c, v)
	}
	if v.path != "" {
		c.Path(v.path)
	}
	if limited && !s.beforeUser(c) {
		return nil
	}
	return c.Next()
}

func (s *Site) setHeaders(c *fiber.Ctx) {
	for _, f := range s.headers {
		c.Response().Header.SetCanonical(f.name, f.value)
	}
}

// answerHealth does not ask Redis or the database: pages are served without them.
func (s *Site) answerHealth(c *fiber.Ctx, path string) error {
	c.Set(fiber.HeaderCacheControl, "no-store")
	if path == "/readyz" && s.draining.Load() {
		return c.Status(http.StatusServiceUnavailable).SendString("draining\n")
	}
	return c.SendString("ok\n")
}

func (s *Site) logAccess(c *fiber.Ctx, v *visit) {
	s.log.Info("request", "request_id", v.requestID(), "method", strings.Clone(c.Method()), "path", loggedPath(c),
		"status", c.Response().StatusCode(), "took", time.Since(c.Context().Time()), "client", s.throttle.ClientAddr(c))
}
