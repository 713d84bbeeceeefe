package app

import (
	"net/http"
	"strings"

	"github.com/gofiber/fiber/v2"
	"github.com/gofiber/fiber/v2/utils"
	"github.com/weir/weir/internal/web/address"
	"github.com/valyala/fasthttp"
)

// href returns the address of a page, or with none of the locale's root, as this request is to be sent there.
func (d *destination) href(l *locale, p *page) string {
	var to *address.Page
	if p != nil {
		to = p.Page.Page
	}
	if d.preview {
		return d.release.PreviewPath(l.Locale, to, d.params)
	}
	return d.release.Href(d.at, l.Locale, to, d.params)
}

// dispatchPageless answers a request that leads to no page or file.
func (s *Site) dispatchPageless(c *fiber.Ctx, v *visit) error {
	switch {
	case v.movedTo != "":
		return redirect(c, true, withQuery(c, v.movedTo))
	case !reads(c) || c.Path() != "/":
	case v.outside:
		return redirect(c, false, withQuery(c, v.at.Base+"/"))
	case v.unprefixed:
		return s.redirectToLanguage(c, v, s.localeOf(c, v))
	}
	return fiber.ErrNotFound // which the error handler of a mounted app knows too
}

// redirectFromPage sends the visitor to a page's own address or to their language, and reports whether it has.
func (s *Site) redirectFromPage(c *fiber.Ctx, v *visit) (bool, error) {
	switch {
	case v.unprefixed:
		l := v.release.Choose(v.page.Page.Page, v.slugOf, s.localeOf(c, v).Locale)
		return true, s.redirectToLanguage(c, v, v.release.locales[l.Index])
	case v.misspelt:
		return true, redirect(c, true, withQuery(c, v.href(v.locale, v.page)))
	case !reads(c):
		return false, nil
	}
	if query, chosen := address.CutChoice(utils.UnsafeString(c.Context().URI().QueryString())); chosen {
		s.remember(c, v.locale)
		c.Set(fiber.HeaderCacheControl, "no-store")
		return true, redirect(c, false, address.WithQuery(v.href(v.locale, v.page), query))
	}
	if v.page.Path == "/" && v.release.Greets(v.locale.Locale) {
		// A bare default's front page also greets those who arrive with another language.
		if l := s.negotiate(c, v.release); l != v.locale && v.page.ExistsIn(l.Locale) && c.Get("Sec-Fetch-Site") != "same-origin" {
			return true, s.redirectToLanguage(c, v, l)
		}
	}
	return false, nil
}

func (s *Site) redirectToLanguage(c *fiber.Ctx, v *visit, l *locale) error {
	c.Set(fiber.HeaderCacheControl, "private, no-store")
	return redirect(c, false, withQuery(c, v.href(l, v.page)))
}

func withQuery(c *fiber.Ctx, location string) string {
	return address.WithQuery(location, string(c.Context().URI().QueryString()))
}

// redirect sends the client to another address for the same request, keeping its method.
func redirect(c *fiber.Ctx, permanent bool, location string) error {
	status := http.StatusFound
	switch post := !reads(c); {
	case permanent && post:
		status = http.StatusPermanentRedirect
	case permanent:
		status = http.StatusMovedPermanently
	case post:
		status = http.StatusTemporaryRedirect
	}
	// Browsers would otherwise keep it for ever, and a slug could never be corrected.
	if h := &c.Response().Header; permanent && h.PeekCanonical(cacheControl) == nil {
		h.SetCanonical(cacheControl, revalidate)
	}
	return c.Redirect(encodeLocation(location), status)
}

// redirectBelowBase puts the base path before a redirect to one of the site's own paths, such as a guard's
// to /signin. A path that the site does not know may be another application's.
func (v *visit) redirectBelowBase(h *fasthttp.ResponseHeader) {
	location := string(h.Peek(fiber.HeaderLocation))
	if !strings.HasPrefix(location, "/") || strings.HasPrefix(location, "//") {
		return
	}
	path := location[:strings.IndexAny(location+"?", "?#")]
	if m := v.release.Locate(v.at, v.at.Base+path, v.preview); (m.Page != nil || m.File != nil || m.MovedTo != "") && v.release.Locate(v.at, path, v.preview).Outside {
		h.Set(fiber.HeaderLocation, v.at.Base+location)
	}
}
