package app

import (
	"github.com/gofiber/fiber/v2"
	"github.com/weir/weir/render"
	"github.com/valyala/fasthttp"
)

// A loader can outlast its deadline, and through Locals and its context it can reach whatever
// middleware has: a session, a transaction, Fiber's Ctx itself. All that is put back into pools
// when the middleware returns, and would then belong to another visitor. So middleware runs on a
// goroutine of its own and does not return before the loader has. The connection's goroutine
// answers the client at the deadline, from a copy of the headers, and leaves the request's memory behind.

// earlyAnswer is the response to a request whose middleware is still waiting for a loader.
type earlyAnswer struct {
	// ready gets the response, or nil when the request has been answered in the usual way.
	ready chan *fasthttp.Response
	sent  bool

	// The headers as they were before the loader started, and could change them.
	request  fasthttp.RequestHeader
	response fasthttp.ResponseHeader
}

func (v *visit) answeredEarly() bool { return v.passage != nil && v.passage.early.sent }

// handleAside is handle for a site with middleware.
func (s *Site) handleAside(ctx *fasthttp.RequestCtx, v *visit) {
	v.passage = passages.Get().(*passage)
	early := &v.passage.early
	s.middleware.workers.run(func() {
		defer func() {
			if early.sent {
				ctx.ResetUserValues() // closes what middleware has left, as fasthttp would
			} else {
				early.ready <- nil
			}
		}()
		s.handle(ctx, v)
	}, s.running.ctx.Done())
	if response := <-early.ready; response != nil {
		ctx.TimeoutErrorWithResponse(response)
	}
}

// serveExposed runs work whose loader can reach what middleware has, and returns only when it has ended.
func (s *Site) serveExposed(c *fiber.Ctx, v *visit, ticket render.Ticket, w *rendering) error {
	early, conn := &v.passage.early, c.Context().Conn()
	c.Request().Header.CopyTo(&early.request)
	c.Response().Header.CopyTo(&early.response)
	err := w.handler.limiter.Serve(ticket, w)
	if err != render.ErrDeadline { //nolint:errorlint // only this very value means that the work is still running
		return err
	}
	if !early.sent {
		var ctx fasthttp.RequestCtx
		ctx.Init2(conn, nil, false)
		early.request.CopyTo(&ctx.Request.Header)
		early.response.CopyTo(&ctx.Response.Header)
		ctx.SetUserValue(visitKey{}, v)
		spare := s.fiber.AcquireCtx(&ctx)
		_ = s.answerError(spare, err) // the busy page cannot fail
		v.fillNonce(&ctx.Response.Header)
		s.fiber.ReleaseCtx(spare)
		early.sent = true
		early.ready <- &ctx.Response
	}
	w.abandon()
	return err
}
