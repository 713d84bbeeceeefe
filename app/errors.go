package app

import (
	"cmp"
	"errors"
	"net/http"
	"strings"

	"github.com/gofiber/fiber/v2"
	"github.com/gofiber/fiber/v2/utils"
	"github.com/weir/weir/internal/web"
	"github.com/weir/weir/render"
)

// Status returns the error with which a loader or middleware answers with a translated error page,
// such as Status(http.StatusForbidden). To say more than the page does, return a [fiber.NewError] with your own text.
func Status(code int) error { return fiber.NewError(code) }

// errorPageFor returns the page that an error leads to. Its text reaches the visitor only if it is a fiber.Error below 500.
func errorPageFor(err error) errorPage {
	plain, ok := errors.AsType[*fiber.Error](err)
	switch {
	case errors.Is(err, ErrNotFound):
		return errorPage{status: http.StatusNotFound}
	case !ok:
		return errorPage{status: http.StatusInternalServerError}
	case plain.Code == http.StatusNotFound || plain.Code >= http.StatusInternalServerError || plain.Message == utils.StatusMessage(plain.Code):
		return errorPage{status: plain.Code}
	}
	return errorPage{plain.Code, plain.Message}
}

// isBusy reports whether the limiter has refused a request, or its deadline has passed.
func isBusy(err error) bool {
	_, refused := errors.AsType[*render.Refusal](err)
	return refused || errors.Is(err, render.ErrDeadline)
}

// answerError turns an error of any handler into a response.
func (s *Site) answerError(c *fiber.Ctx, err error) error {
	c.Response().ResetBody()
	c.Response().Header.Del(fiber.HeaderContentEncoding)
	v := visitOf(c)
	if v == nil {
		return s.answerUnreadable(c, errorPageFor(err).status)
	}
	if isBusy(err) {
		if errors.Is(err, render.ErrDeadline) {
			s.logRequestFailure(v, err)
		}
		return s.busyPage(s.localeOf(c, v), v.release).Send(c, err)
	}
	if to, redirects := errors.AsType[*redirection](err); redirects {
		return to.send(c)
	}
	e := errorPageFor(err)
	if e.isFailure() {
		s.logRequestFailure(v, err)
	} else if e.status != http.StatusNotFound && !wantsPage(c, v) {
		return sendText(c, e.status, cmp.Or(e.text, utils.StatusMessage(e.status)))
	}
	return s.sendErrorPage(c, v, e, err)
}

// wantsPage tells a visitor from a program that meets the user's own middleware or routes.
func wantsPage(c *fiber.Ctx, v *visit) bool {
	fromPage := v.page != nil && (v.passage == nil || v.passage.dispatched)
	return fromPage || strings.Contains(c.Get(fiber.HeaderAccept), fiber.MIMETextHTML)
}

// dispatchBehindMiddleware renders the page for dispatch's error before the middleware returns, while
// loaders of shared data can still use its Locals. The middleware gets the error all the same.
func (s *Site) dispatchBehindMiddleware(c *fiber.Ctx, v *visit) error {
	err := s.dispatch(c, v)
	if err != nil && len(s.shared) > 0 && !isBusy(err) {
		s.renderForVisitor(c, v, errorPageFor(err))
	}
	return err
}

// answerUnreadable answers a request that the server gave up reading.
func (s *Site) answerUnreadable(c *fiber.Ctx, status int) error {
	defer s.bodies.Done(c.Request())
	if status == http.StatusRequestEntityTooLarge {
		web.Linger(c.Context().Conn())
		status = s.statusOfUnreadBody(c)
	}
	v := newVisit(c.Context())
	s.setHeaders(c)
	defer v.fillNonce(&c.Response().Header)
	if status == http.StatusRequestEntityTooLarge && s.phase() >= serving {
		if v.destination = s.locate(c.Context(), v.askedPath()); wantsPage(c, v) {
			return s.sendErrorPage(c, v, errorPage{status: status}, nil)
		}
	}
	return sendText(c, status, http.StatusText(status))
}

func sendText(c *fiber.Ctx, status int, text string) error {
	c.Set(fiber.HeaderContentType, fiber.MIMETextPlainCharsetUTF8)
	c.Set(fiber.HeaderCacheControl, "no-store")
	return c.Status(status).SendString(text + "\n")
}
