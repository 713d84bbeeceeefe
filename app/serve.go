package app

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/gofiber/fiber/v2"
	"github.com/weir/weir/cache"
	"github.com/weir/weir/i18n"
	"github.com/weir/weir/internal/web/encoded"
	"github.com/weir/weir/render"
)

// servePage answers a GET or HEAD request for a page.
func (s *Site) servePage(c *fiber.Ctx, v *visit) error {
	table := s.table(v.locale, v.page.meter)
	if mark := markerOf(c.Context()); mark != nil {
		return s.servePreview(c, v, mark(table))
	}
	if v.page.keptFor > 0 {
		return v.page.meter.record(c, s.serveCacheable(c, v, table))
	}
	w := s.prepare(c, v, v.page.get, table)
	w.askedBlock = v.page.askedBlock(c)
	return v.page.meter.record(c, s.serveVisitor(c, v, w))
}

// prepare returns the work of rendering the visit's page with h.
func (s *Site) prepare(c *fiber.Ctx, v *visit, h *handler, table *i18n.Table) *rendering {
	w := renderings.Get().(*rendering)
	w.site, w.destination, w.origin, w.scope.Table = s, v.destination, s.originOf(c), table
	w.handler, w.data = h, h.data
	w.wantGzip = !s.cfg.Dev && encoded.Accepts(&c.Request().Header).Has(encoded.Gzip)
	return w
}

// serveVisitor renders a page for this visitor alone.
func (s *Site) serveVisitor(c *fiber.Ctx, v *visit, w *rendering) error {
	if err := s.runForVisitor(c, v, w); err != nil {
		return err
	}
	return w.send(c, v)
}

// runForVisitor does work whose loaders see the whole request.
func (s *Site) runForVisitor(c *fiber.Ctx, v *visit, w *rendering) error {
	m := s.unrouted
	if v.page != nil {
		m = v.page.meter
	}
	if !w.loads() {
		w.session = s.sessionWithFlashes(c, v, w.handler, w.scope.Table)
		return v.run(m.ctx, c, w)
	}
	w.visitor, w.exposed = c, v.hasLocals(c)
	if v.hasContext && c.UserContext() != context.Background() {
		return v.run(cache.WithTally(c.UserContext(), &m.tally), c, w)
	}
	return v.run(m.ctx, c, w)
}

// Admitted copies the visitor's request for the loaders. The limiter calls it once the work has a
// slot, so that a refusal pays for none of this.
func (w *rendering) Admitted() {
	c := w.visitor
	if c == nil {
		return
	}
	v := visitOf(c)
	if w.visitor = nil; w.request == nil {
		w.request = v.newRequest(w.site, w.scope.Table)
		v.shareID(w.request)
	}
	w.site.addVisitor(w.request, c, v)
	if w.session = &w.request.session; w.exposed {
		w.request.addLocals(c)
	}
}

func (v *visit) shareID(r *Request) {
	v.id = cmp.Or(v.id, r.id)
	r.id = v.id
}

// loads reports whether the work may run a loader. A block can use shared data that its view does not.
func (w *rendering) loads() bool {
	return w.request != nil || w.handler.load != nil && w.result == nil || w.handler.sharedLoaders != nil || w.askedBlock != "" || w.reply().block != ""
}

// run does the work in a slot of its lane.
func (v *visit) run(ctx context.Context, c *fiber.Ctx, w *rendering) error {
	if w.request != nil {
		v.shareID(w.request)
	}
	if w.handler.info.Request {
		w.scope.RequestID = v.requestID()
	}
	w.scope.Nonce = v.nonce
	var err error
	if ticket := (render.Ticket{Context: ctx, Request: c}); w.exposed {
		err = w.site.serveExposed(c, v, ticket, w)
	} else {
		err = w.handler.limiter.Serve(ticket, w)
	}
	if err == nil {
		v.work, v.nonce = w, w.scope.Nonce
		v.adoptSession(w.session)
	} else if _, refused := errors.AsType[*render.Refusal](err); refused {
		w.recycle()
	}
	return err
}

// send answers with finished work. The visit keeps it until the response is written.
func (w *rendering) send(c *fiber.Ctx, v *visit) error {
	w.reply().writeTo(c, w.handler.info.ContentType, revalidatePrivate)
	if w.answer != nil {
		return w.site.answerError(c, w.answer)
	}
	v.personal = v.personal || w.handler.personal
	body, encoding := w.body()
	var etag []byte
	if !w.handler.info.Nonce { // a 304 would bring a new nonce to the old page
		etag = encoded.AppendETag(w.etag[:0], w.hash, encoding)
	}
	encoded.Send(c.Context(), body, encoding, etag)
	return nil
}

// record counts how a request for the meter's page ended, and returns err.
func (m *meter) record(c *fiber.Ctx, err error) error {
	if err == nil {
		m.Latency.Observe(time.Since(c.Context().Time()))
	} else if _, refused := errors.AsType[*render.Refusal](err); refused {
		m.Refused.Add(1)
	} else {
		m.Failed.Add(1)
	}
	return err
}
