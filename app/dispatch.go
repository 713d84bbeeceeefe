package app

import (
	"errors"
	"io/fs"
	"net/http"
	"net/url"
	"strings"

	"github.com/gofiber/fiber/v2"
	"github.com/weir/weir/internal/web/sitemap"
)

// dispatch is the last handler: it answers what the user's routes have not.
func (s *Site) dispatch(c *fiber.Ctx, v *visit) error {
	reads := reads(c)
	switch {
	case v.file != nil && reads:
		return sendFile(c, v)
	case v.file != nil:
		return refuseMethod(c, "GET, HEAD")
	case reads && (v.page == nil || !v.page.pattern.Fixed()):
		// A page such as /:name must not take these from crawlers.
		if path := v.askedPath(); path == robotsPath {
			return s.sendRobots(c)
		} else if n, ok := sitemap.Number(path); ok {
			return s.sendSitemap(c, v, n)
		}
	}
	if v.page == nil {
		if reads && v.unprefixed && c.Path() == "/" {
			return s.redirectToLanguage(c, v, home, s.localeOf(c, v))
		}
		return fiber.ErrNotFound // which the error handler of a mounted app knows too
	}
	return s.dispatchPage(c, v, reads)
}

// sendFile keeps a file out of shared caches if it has passed middleware, which may have been a
// guard. Middleware that knows better sets Cache-Control: to "public" alone, to keep our lifetimes.
func sendFile(c *fiber.Ctx, v *visit) error {
	h := &c.Response().Header
	control := h.PeekCanonical(cacheControl)
	guarded := v.passage != nil && len(v.passage.passed) > 0 && len(control) == 0
	if string(control) == "public" {
		h.Del(fiber.HeaderCacheControl)
	}
	err := v.file.Send(c.Context())
	if errors.Is(err, fs.ErrNotExist) {
		return ErrNotFound
	}
	if guarded {
		keepPrivate(h)
	}
	return err
}

func (s *Site) dispatchPage(c *fiber.Ctx, v *visit, reads bool) error {
	switch {
	case !s.afterUser(c):
		return nil
	case !reads && v.page.post == nil:
		return refuseMethod(c, "GET, HEAD")
	case v.unprefixed:
		return s.redirectToLanguage(c, v, v.page, s.localeOf(c, v))
	case v.misspelt:
		return redirect(c, true, withQuery(c, v.page.address(v.locale, v.params)))
	case !reads:
		return s.submit(c, v)
	case string(c.Context().URI().QueryString()) == choiceQuery:
		s.remember(c, v.locale)
		c.Set(fiber.HeaderCacheControl, "no-store")
		return redirect(c, false, v.page.address(v.locale, v.params))
	case v.locale.prefix == "" && v.page.path == "/":
		// A bare default's front page also greets those who arrive with another language.
		if l := s.negotiate(c, v.edition.routes); l != v.locale && c.Get("Sec-Fetch-Site") != "same-origin" {
			return s.redirectToLanguage(c, v, v.page, l)
		}
	}
	return s.servePage(c, v)
}

func (s *Site) redirectToLanguage(c *fiber.Ctx, v *visit, p *page, l *locale) error {
	c.Set(fiber.HeaderCacheControl, "private, no-store")
	return redirect(c, false, withQuery(c, p.address(l, v.params)))
}

func reads(c *fiber.Ctx) bool { return c.Context().IsGet() || c.Context().IsHead() }

func withQuery(c *fiber.Ctx, path string) string {
	if query := c.Context().URI().QueryString(); len(query) > 0 {
		return path + "?" + string(query)
	}
	return path
}

// redirect sends the client to another address for the same request, keeping its method.
func redirect(c *fiber.Ctx, permanent bool, location string) error {
	status := http.StatusFound
	switch post := !c.Context().IsGet() && !c.Context().IsHead(); {
	case permanent && post:
		status = http.StatusPermanentRedirect
	case permanent:
		status = http.StatusMovedPermanently
	case post:
		status = http.StatusTemporaryRedirect
	}
	return c.Redirect(encodeLocation(location), status)
}

// encodeLocation percent-encodes what a header cannot carry, and the backslash, which browsers read as a slash.
func encodeLocation(location string) string {
	var b strings.Builder
	for i := range len(location) {
		if c := location[i]; c <= ' ' || c >= 0x7f || c == '\\' {
			b.WriteString(url.PathEscape(location[i : i+1]))
		} else {
			b.WriteByte(c)
		}
	}
	return b.String()
}

func refuseMethod(c *fiber.Ctx, allowed string) error {
	c.Set(fiber.HeaderAllow, allowed)
	return fiber.ErrMethodNotAllowed
}
