package app

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/gofiber/fiber/v2"
	"github.com/gofiber/fiber/v2/utils"
	"github.com/weir/weir/i18n"
	"github.com/weir/weir/internal/web/encoded"
	"github.com/weir/weir/internal/web/pagecache"
	"github.com/weir/weir/internal/web/route"
	"github.com/weir/weir/internal/web/sitemap"
	"github.com/weir/weir/render"
)

// caching says whether a page goes through the page cache.
type caching uint8

const (
	uncached caching = iota
	cached
	// isolated is a cacheable page in development: rendered anew, but its loader sees no more than it will later.
	isolated
)

// forever is the lifetime of a page that only an edit or a reload can change.
const forever = 100 * 365 * 24 * time.Hour

func (p *page) chooseCaching(dev bool) caching {
	info := p.get.info
	switch {
	case p.lifetime == 0 && (p.get.load != nil || info.UserFuncs || info.Request || info.Clock):
		return uncached
	case p.lifetime == 0:
		p.lifetime = forever
	}
	if dev {
		return isolated
	}
	return cached
}

// cachedPage is a response that any visitor may get.
type cachedPage struct {
	reply
	body *encoded.Body
}

var authorization = []byte(fiber.HeaderAuthorization)

func (s *Site) serveCacheable(c *fiber.Ctx, v *visit, table *i18n.Table) error {
	query := v.page.keyQuery(c.Context().URI().QueryString())
	withFlashes := s.sessionWithFlashes(c, v, v.page.get, table)
	if v.page.caching == isolated || withFlashes != nil || c.Request().Header.PeekCanonical(authorization) != nil {
		w := s.prepareShared(c, v, table, query)
		w.session = withFlashes
		if err := v.run(v.page.meter.ctx, c, w); err != nil {
			return err
		}
		return w.send(c)
	}

	id := v.appendID(append(v.key[:0], byte(s.originOf(c))), query)
	key := pagecache.Key{ID: utils.UnsafeString(id), Version: v.release.version(table)}
	page, hit := s.pages.Lookup(key)
	if !hit {
		var err error
		if page, hit, err = s.fill(c, v, key, table, query); err != nil {
			return err
		}
	}
	if page == nil {
		return v.work.send(c)
	}
	if hit {
		v.page.meter.CacheHits.Add(1)
		s.compressor.Add(page.body) // not on a miss: a crawler asks for most pages once
	}
	page.writeTo(c, revalidate)
	page.body.Send(c.Context(), encoded.Accepts(&c.Request().Header))
	return nil
}

// appendID names the page and its parameters apart, since /p/new may also be /p/:id under a slug.
func (d *destination) appendID(id []byte, query string) []byte {
	id = append(append(id, d.locale.Tag...), d.page.Path...)
	for _, param := range d.params {
		id = append(append(id, 0), param...) // no parameter holds a control character
	}
	return append(append(append(append(id, 0), query...), 0), d.untranslated...)
}

// version changes with every edit that the table shows and with every reload.
func (live *liveRelease) version(table *i18n.Table) uint64 {
	return live.Number<<40 ^ table.Generation()
}

// prepareShared returns work whose loader sees only what the cache key holds.
func (s *Site) prepareShared(c *fiber.Ctx, v *visit, table *i18n.Table, query string) *rendering {
	w := s.prepare(c, v, v.page.get, table)
	if w.handler.load != nil {
		w.request = v.newRequest(table, query)
	}
	return w
}

// fill gets the page after a miss. The page is nil if this visit rendered it and it must not be shared.
func (s *Site) fill(c *fiber.Ctx, v *visit, key pagecache.Key, table *i18n.Table, query string) (_ *cachedPage, hit bool, _ error) {
	rendered := false
	var declined error // a loader's 4xx, which is an answer: no stale copy may hide it
	renderPage := func() (pagecache.Page[*cachedPage], error) {
		rendered = true
		w := s.prepareShared(c, v, table, query)
		wantGzip := w.wantGzip
		w.wantGzip = true
		if err := v.run(v.page.meter.ctx, c, w); err != nil {
			if plain, ok := errors.AsType[*fiber.Error](err); ok && plain.Code < fiber.StatusInternalServerError {
				declined, err = err, nil
			}
			return pagecache.Page[*cachedPage]{}, err
		}
		page := w.shared()
		w.wantGzip = w.wantGzip && wantGzip
		return page, nil
	}
	page, source, err := s.pages.Fill(key, renderPage)
	_, refused := errors.AsType[*render.Refusal](err)
	if refused && !rendered && source != pagecache.Stale {
		// Another request was refused, perhaps for its own low priority or because its client left.
		page, source, err = s.pages.Fill(key, renderPage)
	}
	if source != pagecache.Stale {
		return page, !rendered, cmp.Or(err, declined)
	}
	if rendered && !refused {
		s.logFailure(c, v, err)
	}
	return page, true, nil
}

// shared copies finished work for the cache, or returns the zero page if it is not for other visitors.
func (w *rendering) shared() pagecache.Page[*cachedPage] {
	reply := w.reply()
	if w.detour != nil || !reply.shareable() || (w.out.Timed() && w.page.lifetime == forever) {
		return pagecache.Page[*cachedPage]{}
	}
	var gzipped []byte
	if w.wantGzip {
		gzipped = bytes.Clone(w.gzipped)
	}
	page := &cachedPage{body: encoded.NewBody(bytes.Clone(w.out.Bytes()), gzipped)}
	page.header = reply.header.Clone()
	size := page.body.MaxSize()
	for name, values := range page.header {
		size += len(name) + len(strings.Join(values, ""))
	}
	paths := []string{w.page.address(w.locale, w.params), string(w.page.Pattern.Append(nil, w.params)), w.page.Path}
	tags := purgeTags(slices.Concat(w.page.tags, reply.tags), paths)
	return pagecache.Page[*cachedPage]{Value: page, Size: size, Lifetime: w.page.lifetime, Tags: tags}
}

// keyQuery returns the part of a query that the page may depend on, in one spelling.
func (p *page) keyQuery(raw []byte) string {
	if len(raw) == 0 || p.get.load == nil {
		return ""
	}
	values, _ := url.ParseQuery(string(raw)) // what is malformed is left out for the loader too
	for name := range values {
		if (p.keyedQuery == nil && isTracking(name)) || (p.keyedQuery != nil && !slices.Contains(p.keyedQuery, name)) {
			delete(values, name)
		}
	}
	return values.Encode()
}

// Purge drops cached pages on every server: those with one of the tags, and those at one of the
// paths. A path with a locale names one page, and one without it that page in every locale.
// With neither tags nor paths, it drops them all.
func (s *Site) Purge(ctx context.Context, tags, paths []string) error {
	return s.events.Purge(ctx, tags, paths)
}

func (s *Site) purge(tags, paths []string) {
	if len(tags)+len(paths) == 0 {
		s.pages.PurgeAll()
		s.sitemaps.Purge()
		return
	}
	all := purgeTags(tags, paths)
	s.pages.Purge(all...)
	if slices.ContainsFunc(paths, func(path string) bool { return strings.HasSuffix(path, sitemap.Path) }) {
		s.sitemaps.Purge()
	}
}

// purgeTags spells users' tags and paths as tags of the page cache, so that the two cannot clash.
func purgeTags(tags, paths []string) []string {
	var all []string
	for _, tag := range tags {
		all = append(all, "#"+tag)
	}
	for _, path := range paths {
		if u, err := url.Parse(path); err == nil {
			path = u.Path
		}
		all = append(all, string(route.AppendEncoded([]byte("@"), path)))
	}
	return all
}
