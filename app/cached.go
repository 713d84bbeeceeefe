package app

import (
	"errors"
	"net/url"
	"slices"
	"time"

	"github.com/gofiber/fiber/v2"
	"github.com/gofiber/fiber/v2/utils"
	"github.com/weir/weir/i18n"
	"github.com/weir/weir/internal/web/pagecache"
	"github.com/weir/weir/render"
)

// The page cache keeps two things for a page: its loader's result and, unless the view is personal,
// its bytes. Each is current while its own inputs are. So an edit or new shared data renders a page
// again from the result that is kept, and so does each visitor who is shown something of their own.

// forever is the lifetime of a page that only an edit, a reload or its shared data can change.
const forever = 100 * 365 * 24 * time.Hour

// cacheLifetime returns how long the page is kept, or zero if it does not go through the page cache.
func (p *page) cacheLifetime() time.Duration {
	h := p.get
	switch {
	case h.load == nil && h.personal:
		return 0 // there is nothing to keep
	case p.lifetime == 0 && h.load == nil && !h.info.UserFuncs && !h.info.Request && !h.info.Clock:
		return forever
	}
	return p.lifetime
}

// cacheRequest is one request's use of the page cache.
type cacheRequest struct {
	site  *Site
	c     *fiber.Ctx
	v     *visit
	table *i18n.Table
	query string // the part of it that is in the key
	block string
	// longQuery is one that is too long for a key, as it was sent.
	longQuery string
}

// maxKeyedQuery is the longest query that is parsed outside a slot, which takes about as long as a
// page. With a longer one the page is not cached, so that the limiter can refuse it.
const maxKeyedQuery = 1 << 10

var authorization = []byte(fiber.HeaderAuthorization)

func (s *Site) serveCacheable(c *fiber.Ctx, v *visit, table *i18n.Table) error {
	q := cacheRequest{site: s, c: c, v: v, table: table, block: v.page.askedBlock(c)}
	if raw := c.Context().URI().QueryString(); len(raw) > maxKeyedQuery && v.page.get.load != nil {
		q.longQuery = string(raw)
	} else {
		q.query = v.page.keyQuery(utils.UnsafeString(raw)) // which shares no memory with raw
	}
	flashesWait := s.sessionWithFlashes(c, v, v.page.get, table) != nil
	var page *cachedPage
	var err error
	// In development the page is made anew, but its loader sees no more than it will later.
	if !s.cfg.Dev && q.longQuery == "" && c.Request().Header.PeekCanonical(authorization) == nil {
		page, err = q.lookup()
	}
	if err == nil && v.work == nil && (page == nil || page.result == nil && flashesWait) {
		page, err = nil, q.render(nil)
	}
	if err != nil {
		return err
	}

	var kept *result
	switch own := v.work; {
	case page != nil && page.rendered() && !flashesWait:
		return page.send(s, c, v, own == nil)
	case own != nil && (own.answer != nil || own.out != nil && !flashesWait):
		return own.send(c, v)
	case own != nil:
		kept, v.work = own.result, nil
		own.recycle()
	default:
		kept = page.result
	}
	w := q.prepare()
	w.result = kept
	return s.serveVisitor(c, v, w)
}

// lookup returns the page from the cache, after a miss too. If this request has made it, the visit has
// that work, and the page is nil if it is not for other visitors.
func (q *cacheRequest) lookup() (*cachedPage, error) {
	s, v := q.site, q.v
	id := utils.UnsafeString(q.appendID(v.key[:0]))
	e := s.pages.Lookup(id, q.isCurrent)
	if e == nil {
		var err error
		if e, err = q.fill(pagecache.Key{ID: id, Version: v.release.version(q.table)}); err != nil {
			return nil, err
		}
	}
	if v.work == nil {
		v.page.meter.CacheHits.Add(1)
	}
	return e.Value, nil
}

func (q *cacheRequest) isCurrent(p *cachedPage) bool {
	live := q.v.release
	return p.loaded.current(live, q.table) && (!p.rendered() || p.untranslated == q.v.untranslated && p.shown.current(live, q.table))
}

// appendID names the page and its parameters apart, since /p/new may also be /p/:id under a slug.
func (q *cacheRequest) appendID(id []byte) []byte {
	id = append(append(append(id, byte(q.site.originOf(q.c))), q.v.locale.Tag...), q.v.page.Path...)
	for _, param := range q.v.params {
		id = append(append(id, 0), param...) // no parameter holds a control character
	}
	return append(append(append(append(id, 0), q.query...), 0), q.block...)
}

// version changes with every edit that the table shows and with every reload.
func (live *liveRelease) version(table *i18n.Table) uint64 {
	return live.Number<<40 ^ table.Generation()
}

func (q *cacheRequest) fill(key pagecache.Key) (*pageEntry, error) {
	built := false
	build := func(outdated *pageEntry) (pagecache.Page[*cachedPage], error) {
		built = true
		var kept *result
		expires := time.Now().Add(q.v.page.keptFor)
		if outdated != nil && outdated.Value.result != nil && outdated.Value.loaded.current(q.v.release, q.table) {
			kept, expires = outdated.Value.result, outdated.Expires
		}
		if err := q.render(kept); err != nil {
			return pagecache.Page[*cachedPage]{}, err
		}
		return q.v.work.cachedPage(expires), nil
	}
	e, source, err := q.site.pages.Fill(key, q.isCurrent, build)
	refusal, refused := errors.AsType[*render.Refusal](err)
	// Another request's refusal may be due to its low priority, which is worth one more try. That its
	// client has left says nothing of this one, and happens for each click on a slow link.
	for first := true; refused && !built && source != pagecache.Stale && (first || refusal.Cause == render.ClientLeft); first = false {
		e, source, err = q.site.pages.Fill(key, q.isCurrent, build)
		refusal, refused = errors.AsType[*render.Refusal](err)
	}
	if source != pagecache.Stale || e.Value.purged() {
		return e, err
	}
	if built && !refused {
		q.site.logRequestFailure(q.v, err)
	}
	return e, nil
}

func (q *cacheRequest) prepare() *rendering {
	w := q.site.prepare(q.c, q.v, q.v.page.get, q.table)
	w.askedBlock = q.block
	return w
}

// render does the work that is for any visitor, with a result that is kept or else by running the loader.
func (q *cacheRequest) render(kept *result) error {
	w := q.prepare()
	w.forAnyone, w.result, w.request = true, kept, q.v.newIsolatedRequest(q.site, q.table, q.query)
	w.longQuery = q.longQuery
	wantGzip := w.wantGzip
	w.wantGzip = true // the next visitor may want it
	err := q.v.run(q.v.page.meter.ctx, q.c, w)
	if err == nil {
		w.wantGzip = w.wantGzip && wantGzip
	}
	return err
}

// keyQuery returns the part of a query that the page may depend on, in one spelling.
func (p *page) keyQuery(raw string) string {
	if len(raw) == 0 || p.get.load == nil {
		return ""
	}
	values, _ := url.ParseQuery(raw) // what is malformed is left out for the loader too
	for name := range values {
		if (p.keyedQuery == nil && isTracking(name)) || (p.keyedQuery != nil && !slices.Contains(p.keyedQuery, name)) {
			delete(values, name)
		}
	}
	return values.Encode()
}
