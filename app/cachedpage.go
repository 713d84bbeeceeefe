package app

import (
	"bytes"
	"slices"
	"strings"
	"time"

	"github.com/gofiber/fiber/v2"
	"github.com/weir/weir/internal/metrics"
	"github.com/weir/weir/internal/web/address"
	"github.com/weir/weir/internal/web/encoded"
	"github.com/weir/weir/internal/web/pagecache"
	"github.com/weir/weir/render/view"
)

// cachedPage is what the page cache keeps. It holds nothing of any visitor.
type cachedPage struct {
	result *result // nil if only the bytes are kept
	loaded *inputs // of the result
	reply  *reply

	// The rest is zero if the view is personal. A page has a body unless it shows a nonce.
	body         *encoded.Body
	nonced       *view.NoncedPage
	contentType  string
	shown        *inputs // of the bytes
	untranslated address.LocaleSet
}

type pageEntry = pagecache.Entry[*cachedPage]

func (p *cachedPage) rendered() bool { return p.shown != nil }

func (p *cachedPage) purged() bool { return p.loaded.purged() || p.rendered() && p.shown.purged() }

// A result is kept beside a page's bytes only up to spareData plus dataPerByte times their size. Data
// that is much larger than its page mostly points into something that the program holds anyway, and
// to count that once for each page would crowd the others out.
const (
	spareData   = 32 << 10
	dataPerByte = 4
)

// cachedPage copies finished work for the cache, or returns the zero page if it is not for other visitors.
func (w *rendering) cachedPage(expires time.Time) (page pagecache.Page[*cachedPage]) {
	if w.answer != nil || !w.result.shareable() || w.out != nil && w.out.Timed() && w.page.keptFor == forever {
		return page
	}
	p := &cachedPage{result: w.result, loaded: w.result.inputs, reply: new(w.result.reply)}
	limit := w.site.cfg.PageCacheMB << 20
	if w.out != nil {
		page.Size, limit = p.keepBytes(w), spareData+dataPerByte*w.out.Len()
	}
	if w.page.get.load != nil { // or the data is the release's own
		if weight := metrics.Weigh(w.result.data, int64(limit)); weight.Bytes <= int64(limit) && !weight.Streams {
			page.Size += int(weight.Bytes)
		} else if p.result = nil; !p.rendered() {
			return pagecache.Page[*cachedPage]{}
		}
	}
	for name, values := range p.reply.header {
		page.Size += len(name) + len(strings.Join(values, ""))
	}
	page.Value, page.Expires = p, expires
	page.Tags = slices.Concat(userTags(w.page.tags, p.reply.tags), w.pathTags())
	for _, params := range p.reply.links.alternates { // the same page, under its slug in another locale
		if tag := w.page.itemTag(params); !slices.Contains(page.Tags, tag) {
			page.Tags = append(page.Tags, tag)
		}
	}
	return page
}

// keepBytes returns the most memory that they will take.
func (p *cachedPage) keepBytes(w *rendering) int {
	p.contentType, p.untranslated = w.handler.info.ContentType, w.untranslated
	p.shown = w.request.inputs(w.out.Messages())
	if p.nonced = w.out.Nonced(); p.nonced != nil {
		return p.nonced.Size()
	}
	var gzipped []byte
	if len(w.gzipped) > 0 {
		gzipped = bytes.Clone(w.gzipped)
	}
	p.body = encoded.NewBody(bytes.Clone(w.out.Bytes()), gzipped)
	return p.body.MaxSize()
}

func (p *cachedPage) send(s *Site, c *fiber.Ctx, v *visit, isHit bool) error {
	accepted := encoded.Accepts(&c.Request().Header)
	if p.body != nil {
		if isHit {
			s.compressor.Add(p.body) // not on a miss: a crawler asks for most pages once
		}
		p.reply.writeTo(c, p.contentType, revalidate)
		p.body.Send(c.Context(), accepted)
		return nil
	}
	if v.work == nil {
		v.work = renderings.Get().(*rendering) // for its buffer, which lasts until the response is written
	}
	buffer, encoding := &v.work.gzipped, encoded.Identity
	if accepted.Has(encoded.Gzip) {
		*buffer, encoding = p.nonced.AppendGzip((*buffer)[:0], v.cspNonce()), encoded.Gzip
	} else {
		*buffer = p.nonced.Append((*buffer)[:0], v.cspNonce())
	}
	p.reply.writeTo(c, p.contentType, revalidatePrivate)
	encoded.Send(c.Context(), *buffer, encoding, nil)
	return nil
}
