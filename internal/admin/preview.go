package admin

import (
	"context"
	"html/template"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/gofiber/fiber/v2"

	"github.com/weir/weir/i18n"
	"github.com/weir/weir/i18n/message"
	"github.com/weir/weir/internal/admin/drafts"
)

// Preview is how editing in place reaches the site. Without it there are no pages to open.
type Preview struct {
	// Render renders the page at a public path, uncached, with the table that transform returns. Unless
	// locale is empty, a page of another locale redirects to that one's. For a redirect, html is its Location.
	Render func(ctx context.Context, path, locale string, transform func(*i18n.Table) *i18n.Table) (status int, html []byte, err error)
	// Pages lists paths of a locale, published or not, that between them show every view.
	Pages func(ctx context.Context, locale string) []string
	// Static serves the site's static files, and calls Next for any other path.
	Static fiber.Handler
}

const (
	maxRedirects = 5
	// notFoundPath leads to the 404 page, on a site that has no page of that name.
	notFoundPath = "/404"
	// sandboxPolicy lets the site's scripts run, in an origin that is nobody's.
	sandboxPolicy = "sandbox allow-scripts; frame-ancestors 'self'"
)

func (s *server) listPages(c *fiber.Ctx) error {
	locale, err := s.offered(c, c.Query("locale", s.Catalog.Default()))
	if err != nil {
		return err
	}
	var pages []string
	if s.Preview.Pages != nil {
		pages = s.Preview.Pages(c.UserContext(), locale)
	}
	return c.JSON(fiber.Map{"pages": list(pages), "not_found": notFoundPath})
}

// previewPage answers 200 whatever the page's own status, since error pages have messages too.
func (s *server) previewPage(c *fiber.Ctx) error {
	if s.Preview.Render == nil {
		return refuse(http.StatusNotFound, "This site has no previews.")
	}
	p := params{c: c}
	path, locale, withDrafts := c.Query("path", "/"), p.text("locale"), p.flag("drafts")
	if p.err != nil {
		return p.err
	}
	transform := markTable
	if withDrafts && locale == "" {
		return refuse(http.StatusBadRequest, "A preview with drafts needs their locale.")
	}
	if locale != "" {
		table, err := s.previewTable(c, locale, withDrafts)
		if err != nil {
			return err
		}
		locale, transform = table.Locale(), func(*i18n.Table) *i18n.Table { return markTable(table) }
	}
	for range maxRedirects {
		target, err := url.Parse(path)
		if err != nil || !strings.HasPrefix(target.Path, "/") {
			return refuse(http.StatusBadRequest, "%q is not the path of a page.", path)
		}
		status, html, err := s.Preview.Render(c.UserContext(), target.RequestURI(), locale, transform)
		if err != nil {
			return err
		}
		if status/100 != 3 {
			c.Set(fiber.HeaderContentSecurityPolicy, sandboxPolicy)
			open := `<script data-path="` + template.HTMLEscapeString(target.RequestURI()) + `">`
			return c.Type("html", "utf-8").Send(slices.Concat(html, []byte(open), webFiles()["agent.js"].body, []byte("</script>")))
		}
		path = string(html)
	}
	return refuse(http.StatusLoopDetected, "This page keeps redirecting.")
}

func (s *server) previewTable(c *fiber.Ctx, tag string, withDrafts bool) (*i18n.Table, error) {
	locale, err := s.offered(c, tag)
	var shown []i18n.Draft
	if err == nil && withDrafts {
		shown, err = s.drafts.Outlines(c.UserContext(), drafts.Filter{Locale: locale}, true)
	}
	if err != nil {
		return nil, err
	}
	return s.Catalog.Preview(c.UserContext(), locale, shown)
}

// markTable puts invisible marks around every message, for web/agent.js to find. The first spells
// locale, context and key in Unicode tag characters, which HTML escaping leaves alone.
func markTable(table *i18n.Table) *i18n.Table {
	const start, named, end, tagBase = "\U000E0001", "\U000E007F", "\u2064", 0xE0000
	return table.Transform(func(context, key string, m *message.Message) *message.Message {
		name := url.PathEscape(table.Locale()) + "/" + url.PathEscape(context) + "/" + url.PathEscape(key)
		return m.Wrap(start+strings.Map(func(r rune) rune { return tagBase + r }, name)+named, end)
	})
}

// serveSiteFile gives previews their styles and images. A sandbox sends no cookie and is foreign to
// every origin, so these files are as open here as on the public listener.
func (s *server) serveSiteFile(c *fiber.Ctx) error {
	if s.Preview.Static == nil {
		return c.Next()
	}
	err := s.Preview.Static(c)
	c.Set(fiber.HeaderContentSecurityPolicy, sandboxPolicy)
	if err == nil {
		c.Set(fiber.HeaderAccessControlAllowOrigin, "*")
	}
	return err
}
