package app

import (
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
	if mark := markerOf(c); mark != nil {
		return s.servePreview(c, v, mark(table))
	}
	if v.page.caching != uncached {
		return v.page.meter.record(c, s.serveCacheable(c, v, table))
	}
	return v.page.meter.record(c, s.serveVisitor(c, v, s.prepare(c, v, v.page.get, table)))
}

// prepare returns the work of rendering the visit's page with h.
func (s *Site) prepare(c *fiber.Ctx, v *visit, h *handler, table *i18n.Table) *rendering {
	w := renderings.Get().(*rendering)
	w.site, w.destination, w.origin, w.handler, w.scope.Table = s, v.destination, s.originOf(c), h, table
	w.wantGzip = !s.cfg.Dev && encoded.Accepts(&c.Request().Header).Has(encoded.Gzip)
	return w
}

// serveVisitor renders a page for this visitor alone, with a loader that sees the whole request.
func (s *Site) serveVisitor(c *fiber.Ctx, v *visit, w *rendering) error {
	ctx := v.page.meter.ctx
	if w.handler.load != nil || w.request != nil {
		if w.request == nil {
			w.request = v.newRequest(w.scope.Table, "")
		}
		s.addVisitor(w.request, c)
		w.session = &w.request.session
		if v.hasContext && c.UserContext() != context.Background() {
			ctx = cache.WithTally(c.UserContext(), &v.page.meter.tally)
		}
	} else {
		w.session = s.sessionWithFlashes(c, v, w.handler, w.scope.Table)
	}
	if err := v.run(ctx, c, w); err != nil {
		return err
	}
	return w.send(c)
}

// run does the work in a slot of the page's lane.
func (v *visit) run(ctx context.Context, c *fiber.Ctx, w *rendering) error {
	if w.request != nil {
		v.id = w.request.id
	}
	if w.handler.info.Request {
		w.scope.RequestID = v.requestID()
	}
	var err error
	if ticket := (render.Ticket{Context: ctx, Request: c}); w.request != nil && w.request.locals != nil {
		err = w.site.serveExposed(c, v, ticket, w)
	} else {
		err = w.handler.limiter.Serve(ticket, w)
	}
	v.adoptSession(w.session, err)
	if err == nil {
		v.work = w
	} else if _, refused := errors.AsType[*render.Refusal](err); refused {
		w.recycle()
	}
	return err
}

// send answers with finished work. The visit keeps it until the response is written.
func (w *rendering) send(c *fiber.Ctx) error {
	w.reply().writeTo(c, revalidatePrivate)
	if w.detour != nil {
		if to, ok := errors.AsType[*redirection](w.detour); ok {
			return to.send(c)
		}
		return w.site.sendNotFound(c, visitOf(c))
	}
	body, encoding := w.body()
	encoded.Send(c.Context(), body, encoding, encoded.AppendETag(w.etag[:0], w.hash, encoding))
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
