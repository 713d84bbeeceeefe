package app

import (
	"errors"
	"fmt"
	"html/template"
	"net/http"
	"strings"

	"github.com/gofiber/fiber/v2"
	"github.com/weir/weir/i18n"
	"github.com/weir/weir/internal/web/encoded"
	"github.com/weir/weir/render"
	"github.com/weir/weir/render/view"
)

// answerError turns an error of any handler into a response. Its text reaches the visitor only if
// it is a fiber.Error below 500.
func (s *Site) answerError(c *fiber.Ctx, err error) error {
	v := visitOf(c)
	_, refused := errors.AsType[*render.Refusal](err)
	plain, _ := errors.AsType[*fiber.Error](err)
	to, redirects := errors.AsType[*redirection](err)
	c.Response().ResetBody()
	c.Response().Header.Del(fiber.HeaderContentEncoding)
	switch {
	case v == nil && plain != nil:
		return s.answerUnreadable(c, plain.Code)
	case v == nil:
		return sendText(c, http.StatusInternalServerError, http.StatusText(http.StatusInternalServerError))
	case redirects:
		return to.send(c)
	case refused:
		return s.busyPage(s.localeOf(c, v), v.release).Send(c, err)
	case errors.Is(err, render.ErrDeadline):
		s.logFailure(c, v, err)
		return s.busyPage(s.localeOf(c, v), v.release).Send(c, render.ErrDeadline)
	case errors.Is(err, ErrNotFound), plain != nil && plain.Code == http.StatusNotFound:
		return s.sendNotFound(c, v)
	case plain != nil && plain.Code < http.StatusInternalServerError:
		return sendText(c, plain.Code, plain.Message)
	case plain != nil:
		return s.sendFailure(c, v, plain.Code, err)
	}
	return s.sendFailure(c, v, http.StatusInternalServerError, err)
}

// answerUnreadable answers a request that the server gave up reading.
func (s *Site) answerUnreadable(c *fiber.Ctx, status int) error {
	defer s.bodies.Done(c.Request())
	s.setHeaders(c)
	if size := c.Request().Header.ContentLength(); status == http.StatusRequestEntityTooLarge && size > 0 && size <= s.cfg.BodyLimitMB<<20 {
		status = http.StatusServiceUnavailable // too many large bodies at once
		c.Set(fiber.HeaderRetryAfter, "5")
	}
	return sendText(c, status, http.StatusText(status))
}

func sendText(c *fiber.Ctx, status int, text string) error {
	c.Set(fiber.HeaderContentType, fiber.MIMETextPlainCharsetUTF8)
	c.Set(fiber.HeaderCacheControl, "no-store")
	return c.Status(status).SendString(text + "\n")
}

func (s *Site) sendNotFound(c *fiber.Ctx, v *visit) error {
	l := s.localeOf(c, v)
	body := l.notFound.of(s.table(l, s.unrouted), func(table *i18n.Table) *encoded.Body {
		return encoded.NewBody(s.renderError("errors/404", l, v.release, &view.Scope{Table: table}), nil)
	})
	c.Status(http.StatusNotFound).Set(fiber.HeaderContentType, fiber.MIMETextHTMLCharsetUTF8)
	c.Response().Header.SetCanonical(cacheControl, revalidatePrivate)
	if s.cfg.Dev {
		return c.Send(body.Plain())
	}
	s.compressor.Add(body)
	body.Send(c.Context(), encoded.Accepts(&c.Request().Header))
	return nil
}

func (s *Site) busyPage(l *locale, live *liveRelease) *render.BusyPage {
	return l.busy.of(s.table(l, s.unrouted), func(table *i18n.Table) *render.BusyPage {
		return render.NewBusyPage(s.renderError("errors/busy", l, live, &view.Scope{Table: table}))
	})
}

func (s *Site) sendFailure(c *fiber.Ctx, v *visit, status int, err error) error {
	s.logFailure(c, v, err)
	l := s.localeOf(c, v)
	html := s.renderError("errors/500", l, v.release, &view.Scope{Table: s.table(l, s.unrouted), RequestID: v.requestID()})
	if s.cfg.Dev {
		html = fmt.Appendf(html, `<pre dir="ltr" style="text-align:left;white-space:pre-wrap">%s</pre>`, template.HTMLEscapeString(err.Error()))
	}
	c.Set(fiber.HeaderContentType, fiber.MIMETextHTMLCharsetUTF8)
	c.Set(fiber.HeaderCacheControl, "no-store")
	c.Set(fiber.HeaderXRequestID, v.requestID())
	return c.Status(status).Send(html)
}

// renderError renders an error view, whose links are those of the front page. If that fails too, it gives a bare page.
func (s *Site) renderError(name string, l *locale, live *liveRelease, scope *view.Scope) []byte {
	scope.Links = live.errorLinks(l)
	out := view.NewOutput()
	defer out.Release()
	if err := live.Views.View(name).Render(out, scope, nil); err != nil {
		s.log.Error("an error page failed", "view", name, "error", err)
		title := scope.Table.T("weir." + strings.TrimPrefix(name, "errors/") + ".title")
		return fmt.Appendf(nil, "<!doctype html><title>%s</title><body><h1>%[1]s</h1>%s</body>", template.HTMLEscapeString(title), scope.RequestID)
	}
	return out.AppendTo(nil)
}

func (s *Site) logFailure(c *fiber.Ctx, v *visit, err error) {
	attrs := []any{"request_id", v.requestID(), "path", v.loggedPath(), "error", err}
	if panicked, ok := errors.AsType[*render.PanicError](err); ok {
		attrs = append(attrs, "stack", string(panicked.Stack))
	}
	s.log.Error("request failed", attrs...)
}
