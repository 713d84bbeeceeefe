package app

import (
	"strings"

	"github.com/gofiber/fiber/v2"
	"github.com/gofiber/fiber/v2/utils"
	"github.com/weir/weir/internal/web/address"
	"github.com/weir/weir/internal/web/sitemap"
	"github.com/weir/weir/internal/web/static"
	"github.com/valyala/fasthttp"
)

// destination is where a request leads. It shares no memory with the request.
type destination struct {
	release *liveRelease
	at      *address.Origin
	locale  *locale // nil until negotiated, if the path names none
	page    *page
	params  []string
	file    *static.File
	// path is what the user's handlers see in place of the request's path, if it differs.
	path string

	// unprefixed says that the path names no locale though it should, and misspelt that the page has another address.
	unprefixed, misspelt bool
	slugOf               *address.Locale // whose slug an unprefixed path is
	movedTo              string          // by a redirect of the settings
	outside              bool            // of the base path
	robots               bool
	sitemap              int // 1 + the number of the sitemap's file, or 0
	preview              bool

	// untranslated is what the page's links depend on besides the request. It is set before the page is served.
	untranslated address.LocaleSet
}

var forwardedHost = []byte(fiber.HeaderXForwardedHost)

// locate finds what a request leads to in the current release.
func (s *Site) locate(ctx *fasthttp.RequestCtx, path string) destination {
	live := s.release.Load()
	at := live.Origins[0]
	if len(live.Origins) > 1 {
		at = live.OriginFor(s.hostOf(ctx), path)
	}
	if at.Base != "" && path == robotsPath {
		path = at.Base + path // crawlers look for it at the root alone
	}
	return live.locate(at, path, isPreview(ctx))
}

// hostOf returns the host that the visitor asked for. The text is reused after the response.
func (s *Site) hostOf(ctx *fasthttp.RequestCtx) string {
	if ctx.Request.Header.PeekCanonical(forwardedHost) != nil {
		c := s.fiber.AcquireCtx(ctx)
		defer s.fiber.ReleaseCtx(c)
		if s.throttle.FromProxy(c) {
			return c.Hostname()
		}
	}
	return utils.UnsafeString(ctx.Host())
}

func (live *liveRelease) locate(at *address.Origin, path string, preview bool) destination {
	m := live.Locate(at, path, preview)
	d := destination{
		release: live, at: at, params: m.Params, file: m.File, preview: preview,
		misspelt: m.Misspelt, slugOf: m.SlugOf, movedTo: m.MovedTo, outside: m.Outside,
	}
	if d.unprefixed = m.Locale == nil && m.File == nil; m.Locale != nil {
		d.locale = live.locales[m.Locale.Index]
	}
	switch {
	case m.File != nil:
		d.path = m.File.Path
		return d
	case m.Outside:
		return d
	case m.Page != nil:
		d.page, d.path = live.pages[m.Page.Index].in(m.Locale), m.Page.Pattern.Fill(m.Params)
	case m.Prefixed || at.Base != "":
		d.path = "/" + strings.TrimLeft(m.Rest, "/")
	}
	// A page such as /:name must not take these from crawlers.
	if !m.Prefixed && (m.Page == nil || !m.Page.Pattern.Fixed()) {
		if n, ok := sitemap.Number(m.Rest); ok {
			d.sitemap = 1 + n
		}
		d.robots = m.Rest == robotsPath
	}
	return d
}
