package app

import (
	"bytes"
	"context"
	"fmt"
	"net/http"
	"time"

	"github.com/gofiber/fiber/v2"
	"github.com/klauspost/compress/gzip"
	"github.com/weir/weir/internal/web/encoded"
	"github.com/weir/weir/internal/web/pagecache"
	"github.com/weir/weir/internal/web/sitemap"
	"github.com/weir/weir/render"
	"github.com/weir/weir/render/view"
)

const (
	robotsPath      = "/robots.txt"
	sitemapLifetime = 10 * time.Minute
	// maxSitemaps bounds the memory for sitemaps, which are kept compressed.
	maxSitemaps = 256 << 20
)

// sendRobots answers for a site that has no static/robots.txt. It keeps crawlers off the switcher's
// links, which only redirect.
func (s *Site) sendRobots(c *fiber.Ctx) error {
	text := "User-agent: *\nDisallow: /*?" + choiceQuery + "$\n"
	if origin := s.origins[s.originOf(c)]; origin != "" {
		text += "\nSitemap: " + origin + sitemap.Path + "\n"
	}
	c.Set(fiber.HeaderContentType, fiber.MIMETextPlainCharsetUTF8)
	return c.SendString(text)
}

// sendSitemap answers with file n of the sitemap. All files are built together, in one page slot.
func (s *Site) sendSitemap(c *fiber.Ctx, v *visit, n int) error {
	origin := s.origins[s.originOf(c)]
	if origin == "" {
		return sendText(c, http.StatusNotFound, "A sitemap needs absolute addresses: the setting public-url is not set.")
	}
	key := pagecache.Key{ID: origin, Version: v.edition.number}
	files, ok := s.sitemaps.Lookup(key)
	if !ok {
		var source pagecache.Source
		var err error
		files, source, err = s.sitemaps.Fill(key, func() (pagecache.Page[[]sitemap.File], error) { return s.buildSitemap(v.edition, origin) })
		if err != nil && source != pagecache.Stale {
			return err
		}
	}
	if n >= len(files) {
		return ErrNotFound
	}
	c.Set(fiber.HeaderContentType, fiber.MIMEApplicationXMLCharsetUTF8)
	c.Vary(fiber.HeaderAcceptEncoding)
	if encoded.Accepts(&c.Request().Header).Has(encoded.Gzip) {
		c.Set(fiber.HeaderContentEncoding, "gzip")
		return c.Send(files[n].Gzip)
	}
	text, err := gzip.NewReader(bytes.NewReader(files[n].Gzip))
	if err != nil {
		return err
	}
	return c.SendStream(text, files[n].Size)
}

func (s *Site) buildSitemap(e *edition, origin string) (page pagecache.Page[[]sitemap.File], err error) {
	var builder sitemap.Builder
	err = s.lanes.Lane("").Do(render.WithPriority(s.unrouted.ctx, render.Low), func(ctx context.Context) error {
		for _, p := range e.pages {
			if err := e.addToSitemap(ctx, &builder, origin, p); err != nil {
				return fmt.Errorf("sitemap of %s: %w", p.path, err)
			}
		}
		return nil
	})
	if err != nil {
		return page, err
	}
	page.Value, page.Lifetime, page.Tags = builder.Files(origin), sitemapLifetime, purgeTags(nil, []string{sitemap.Path})
	for _, file := range page.Value {
		page.Size += cap(file.Gzip)
	}
	return page, nil
}

func (r *routes) addToSitemap(ctx context.Context, builder *sitemap.Builder, origin string, p *page) (err error) {
	var entries []SitemapEntry
	switch {
	case p.unlisted:
	case p.sitemap != nil:
		entries, err = p.sitemap(ctx)
	case p.pattern.Fixed():
		entries = []SitemapEntry{{}}
	}
	if err != nil {
		return err
	}
	var links view.Links
	alternates := make([]sitemap.Alternate, len(r.locales))
	for _, entry := range entries {
		if len(entry.Params) != len(p.pattern.Names()) {
			return fmt.Errorf("an entry has %d parameters, not %d", len(entry.Params), len(p.pattern.Names()))
		}
		r.fillLinks(&links, origin, p, entry.Params, r.locales[0])
		for i, language := range links.Languages {
			alternates[i] = sitemap.Alternate{Tag: language.Tag, URL: language.Absolute}
		}
		builder.Add(alternates, links.Default, entry.Modified)
	}
	return nil
}
