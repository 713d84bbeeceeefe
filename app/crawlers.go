package app

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"runtime/debug"
	"strconv"
	"time"

	"github.com/gofiber/fiber/v2"
	"github.com/weir/weir/cache"
	"github.com/weir/weir/internal/web/address"
	"github.com/weir/weir/internal/web/sitemap"
	"github.com/weir/weir/render"
)

const (
	robotsPath = "/robots.txt"
	// sitemapLane builds the sitemaps, so that they take no slot from pages and have time of their own.
	sitemapLane     = "sitemap"
	sitemapDeadline = 5 * time.Minute
)

// SitemapEntry is one instance of a page.
type SitemapEntry struct {
	// Params are the values of the path's parameters, in order, if they are the same in every locale.
	Params []string
	// Alternates gives them by locale instead, as [Request.Alternates] does. The entry is listed in those locales only.
	Alternates map[string][]string
	// Modified is optional.
	Modified time.Time
}

// Sitemap lists the instances of a page in sitemap.xml. A page without parameters is listed anyway.
func Sitemap(list func(context.Context) ([]SitemapEntry, error)) Option {
	return SitemapStream(func(ctx context.Context, add func(SitemapEntry) error) error {
		entries, err := list(ctx)
		for i := 0; err == nil && i < len(entries); i++ {
			err = add(entries[i])
		}
		return err
	})
}

// SitemapStream is [Sitemap] for more entries than you want to hold in memory. list calls add for
// each, from one goroutine, and returns add's error if there is one.
func SitemapStream(list func(ctx context.Context, add func(SitemapEntry) error) error) Option {
	return func(o *options) { o.sitemap = list }
}

// Unlisted leaves the page out of sitemap.xml.
func Unlisted() Option { return func(o *options) { o.unlisted = true } }

// withSitemapLane gives the lane of the sitemaps the settings that the user has not.
func withSitemapLane(lane render.LimiterConfig) render.LimiterConfig {
	lane.Slots, lane.Deadline = cmp.Or(lane.Slots, 1), cmp.Or(lane.Deadline, sitemapDeadline)
	return lane
}

// sendRobots answers for a site that has no static/robots.txt. It keeps crawlers off the switcher's
// links, which only redirect.
func (s *Site) sendRobots(c *fiber.Ctx, v *visit) error {
	text := "User-agent: *\nDisallow: /*?" + address.Choice + "$\nDisallow: /*&" + address.Choice + "$\n"
	for _, o := range v.release.Origins {
		if root := cmp.Or(o.URL, s.origins[s.originOf(c)]); root != "" && o.URL == v.at.URL {
			text += "\nSitemap: " + root + o.Base + sitemap.Path + "\n"
		}
	}
	c.Set(fiber.HeaderContentType, fiber.MIMETextPlainCharsetUTF8)
	return c.SendString(text)
}

// sendSitemap answers with file n of the sitemap of the request's origin.
func (s *Site) sendSitemap(c *fiber.Ctx, v *visit, n int) error {
	live, local := v.release, s.origins[s.originOf(c)]
	if v.at.URL == "" && local == "" {
		return sendText(c, http.StatusNotFound, "A sitemap needs absolute addresses: the setting public-url is not set.")
	}
	version := strconv.FormatUint(live.Number, 10) + " " + live.AllUntranslated(live.tables)
	files, err := s.sitemaps.Files(local, version, func(ctx context.Context) ([][]sitemap.File, error) { return s.buildSitemaps(ctx, live, local) })
	if err == nil && (v.at.Index >= len(files) || n >= len(files[v.at.Index])) {
		return ErrNotFound
	}
	if err == nil {
		err = s.sitemaps.Send(c.Context(), files[v.at.Index][n])
	}
	if errors.Is(err, sitemap.ErrBusy) {
		c.Set(fiber.HeaderRetryAfter, "30")
		return sendText(c, http.StatusServiceUnavailable, "The sitemap is busy. Please ask again shortly.")
	}
	return err
}

func (s *Site) buildSitemaps(ctx context.Context, live *liveRelease, local string) (files [][]sitemap.File, err error) {
	defer func() {
		if value := recover(); value != nil {
			err = &render.PanicError{Value: value, Stack: debug.Stack()}
		}
		if err != nil && ctx.Err() == nil {
			s.log.Error("the sitemap was not built", "error", err)
		}
	}()
	// A container may have no other folder to write to.
	dir := s.cfg.DataDir
	if _, err := os.Stat(dir); err != nil {
		dir = ""
	}
	builder := sitemap.NewBuilder(live.Origins, local, dir)
	err = s.lanes.Lane(sitemapLane).Do(cache.WithTally(ctx, &s.unrouted.tally), func(ctx context.Context) error {
		for _, p := range live.pages {
			if err := live.addToSitemap(ctx, builder, local, p); err != nil {
				return fmt.Errorf("sitemap of %s: %w", p.Path, err)
			}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return builder.Files()
}

func (live *liveRelease) addToSitemap(ctx context.Context, builder *sitemap.Builder, local string, p *page) error {
	if p.unlisted || p.sitemap == nil && !p.Pattern.Fixed() {
		return nil
	}
	untranslated, byLocale := live.Untranslated(p.Page, live.tables), map[string][]string{}
	var alternates []address.Alternate
	add := func(entry SitemapEntry) (err error) {
		item := address.Item{Page: p.Page.Page, Params: entry.Params, Untranslated: untranslated}
		if entry.Alternates != nil {
			clear(byLocale)
			item.Params, item.Alternates, err = nil, byLocale, live.CopyAlternates(byLocale, entry.Alternates, item.Page)
		} else {
			err = p.CheckParams(entry.Params)
		}
		if err == nil && address.Addressable(item.Params) {
			alternates = live.Alternates(alternates[:0], &item, local)
			builder.Add(alternates, entry.Modified)
		}
		return cmp.Or(err, ctx.Err())
	}
	if p.sitemap == nil {
		return add(SitemapEntry{})
	}
	return p.sitemap(ctx, add)
}
