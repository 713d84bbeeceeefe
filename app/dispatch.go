package app

import (
	"errors"
	"io/fs"
	"net/url"
	"strings"

	"github.com/gofiber/fiber/v2"
)

// dispatch is the last handler: it answers what the user's routes have not.
func (s *Site) dispatch(c *fiber.Ctx, v *visit) error {
	reads := reads(c)
	switch {
	case v.file != nil && reads:
		return sendFile(c, v)
	case v.file != nil:
		return refuseMethod(c, "GET, HEAD")
	case reads && v.robots:
		return s.sendRobots(c, v)
	case reads && v.sitemap > 0:
		return s.sendSitemap(c, v, v.sitemap-1)
	case v.page == nil:
		err := s.dispatchPageless(c, v)
		if err == nil {
			s.throttle.Refund(c) // it has redirected
		}
		return err
	}
	return s.dispatchPage(c, v, reads)
}

func sendFile(c *fiber.Ctx, v *visit) error {
	if h := &c.Response().Header; isBarePublic(h.PeekCanonical(cacheControl)) {
		h.Del(fiber.HeaderCacheControl)
	} else {
		v.guardedFile = v.passage != nil && len(v.passage.passed) > 0
	}
	err := v.file.Send(c.Context())
	if errors.Is(err, fs.ErrNotExist) {
		return ErrNotFound
	}
	return err
}

func (s *Site) dispatchPage(c *fiber.Ctx, v *visit, reads bool) error {
	switch {
	case !s.afterUser(c):
		return nil
	case !reads && v.page.post == nil:
		return refuseMethod(c, "GET, HEAD")
	}
	if redirected, err := s.redirectFromPage(c, v); redirected {
		s.throttle.Refund(c)
		return err
	}
	if v.noteTranslations(); !reads {
		return s.submit(c, v)
	}
	return s.servePage(c, v)
}

func reads(c *fiber.Ctx) bool { return c.Context().IsGet() || c.Context().IsHead() }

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
