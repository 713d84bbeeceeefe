package app

import (
	"bytes"
	"slices"
	"strings"

	"github.com/gofiber/fiber/v2"
	"github.com/weir/weir/internal/web/encoded"
	"github.com/valyala/fasthttp"
)

var (
	setCookieHeader = []byte(fiber.HeaderSetCookie)
	cookieHeader    = []byte(fiber.HeaderCookie)
)

// limitSharing decides whether a proxy may keep a finished response. What shows a visitor's session or
// shared data is always private. A page or file that sets a cookie, and a file behind middleware that
// may be a guard, are private unless the program has called them public.
func (v *visit) limitSharing(h *fasthttp.ResponseHeader) {
	control := h.PeekCanonical(cacheControl)
	if bytes.Equal(control, revalidatePrivate) {
		return
	}
	personal := v.personal || v.session != nil && v.session.used
	ownRoute := v.passage != nil && !v.passage.dispatched
	if !personal && !v.guardedFile && (ownRoute || len(h.PeekCanonical(setCookieHeader)) == 0) {
		return
	}
	directives := cacheDirectives(string(control))
	if personal {
		encoded.AddVary(h, cookieHeader) // or a browser would show its copy after a sign-out
	} else if slices.Contains(directives, "public") || slices.Contains(directives, "no-store") {
		return
	}
	directives = slices.DeleteFunc(directives, func(directive string) bool {
		name, _, _ := strings.Cut(directive, "=")
		return name == "public" || name == "private" || name == "s-maxage"
	})
	h.Set(fiber.HeaderCacheControl, strings.Join(slices.Insert(directives, 0, "private"), ", "))
}

func cacheDirectives(control string) []string {
	return strings.FieldsFunc(strings.ToLower(control), func(r rune) bool { return r == ',' || r == ' ' })
}

// isBarePublic reports whether middleware has said "public" and no more. That vouches for static files, and
// leaves it to Weir how long they last, and what becomes of a page.
func isBarePublic(control []byte) bool { return string(control) == "public" }
