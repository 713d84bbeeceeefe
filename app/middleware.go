package app

import (
	"bytes"
	"strings"

	"github.com/gofiber/fiber/v2"
	"github.com/valyala/fasthttp"
)

// ownHandlers is how many handlers openFiber puts before the user's.
const ownHandlers = 2

// aroundUser runs the user's middleware and routes, and all that follows them.
func aroundUser(c *fiber.Ctx) error {
	// Fiber decodes a path as if it were a query, where a plus is a space.
	if path := c.Context().URI().PathOriginal(); bytes.IndexByte(path, '+') >= 0 {
		c.Path(strings.ReplaceAll(string(path), "+", "%2B"))
	}
	err := c.Next()
	if v := visitOf(c); v.page != nil || v.file != nil {
		keepCookiesPrivate(&c.Response().Header)
	}
	return err
}

// keepCookiesPrivate stops a proxy from keeping a shared page or file together with the cookie
// that middleware gave one visitor. Only an explicit "public" allows that.
func keepCookiesPrivate(h *fasthttp.ResponseHeader) {
	if len(h.Peek(fiber.HeaderSetCookie)) == 0 {
		return
	}
	control := strings.ToLower(string(h.PeekCanonical(cacheControl)))
	if !strings.Contains(control, "private") && !strings.Contains(control, "public") && !strings.Contains(control, "no-store") {
		h.Set(fiber.HeaderCacheControl, strings.TrimSuffix("private, "+control, ", "))
	}
}
