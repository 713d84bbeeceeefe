package app

import (
	"fmt"
	"html/template"
	"net/http"
	"strconv"
	"sync"

	"github.com/gofiber/fiber/v2"
	"github.com/weir/weir/i18n"
	"github.com/weir/weir/internal/web/encoded"
	"github.com/weir/weir/render/view"
)

const errorsFolder = "errors/"

// errorPage names the page for a 4xx or 5xx status.
type errorPage struct {
	status int
	text   string // for the visitor, in place of the usual one
}

func (e errorPage) isFailure() bool { return e.status >= http.StatusInternalServerError }

// view returns the name of the page's view, and its dot.
func (e errorPage) view(live *liveRelease, table *i18n.Table) (name string, dot any) {
	code := strconv.Itoa(e.status)
	switch {
	case e.isFailure():
		return errorsFolder + "500", nil
	case e.status == http.StatusNotFound:
		return errorsFolder + code, nil
	}
	if name = errorsFolder + code; live.Views.View(name) == nil {
		name = errorsFolder + "4xx"
	}
	if title, _ := table.Peek("", "weir."+code+".title"); title == nil {
		code = "4xx"
	}
	text := e.text
	if text == "" {
		text = table.T("weir." + code + ".text")
	}
	return name, map[string]any{"Status": e.status, "Title": table.T("weir." + code + ".title"), "Text": text}
}

// visitorsErrorPage is an error page that has been rendered for one visitor.
type visitorsErrorPage struct {
	errorPage
	html []byte // nil if the page is the same for everyone, or could not be rendered
}

// renderForVisitor renders an error page in a slot if its view loads shared data or shows a nonce, or for
// a preview. It does so once for a visit, so that it can be called while the user's middleware is still running.
func (s *Site) renderForVisitor(c *fiber.Ctx, v *visit, e errorPage) []byte {
	if v.errorPage.errorPage == e {
		return v.errorPage.html
	}
	v.errorPage = visitorsErrorPage{errorPage: e}
	table := s.table(s.localeOf(c, v), s.unrouted)
	if v.preview {
		table = markerOf(c.Context())(table)
	}
	name, dot := e.view(v.release, table)
	h := s.viewHandler(v.release, name)
	if h == nil || h.sharedLoaders == nil && !h.info.Nonce && !v.preview || v.answeredEarly() {
		return nil
	}
	w := s.prepare(c, v, h, table)
	w.data, w.wantGzip, w.scope.Links, w.scope.Preview = dot, false, v.release.errorLinks(v.locale), v.preview
	if s.runForVisitor(c, v, w) == nil && w.out != nil {
		v.errorPage.html, v.personal = w.out.Bytes(), true
	}
	return v.errorPage.html
}

func (s *Site) sendErrorPage(c *fiber.Ctx, v *visit, e errorPage, cause error) error {
	html := s.renderForVisitor(c, v, e)
	if v.answeredEarly() {
		return nil
	}
	c.Status(e.status).Set(fiber.HeaderContentType, fiber.MIMETextHTMLCharsetUTF8)
	c.Set(fiber.HeaderCacheControl, "no-store")
	if e.status == http.StatusNotFound && !v.preview {
		s.notFound.Add(1)
		c.Response().Header.SetCanonical(cacheControl, revalidatePrivate)
	}
	l := v.locale
	if html == nil && !e.isFailure() && e.text == "" && !s.cfg.Dev {
		body := s.commonErrorPage(e, l, v.release)
		s.compressor.Add(body)
		body.Send(c.Context(), encoded.Accepts(&c.Request().Header))
		return nil
	}
	if html == nil {
		scope := &view.Scope{Table: s.table(l, s.unrouted), RequestID: v.requestID()}
		name, dot := e.view(v.release, scope.Table)
		html = s.renderError(name, l, v.release, scope, dot)
	}
	if e.isFailure() {
		c.Set(fiber.HeaderXRequestID, v.requestID())
	}
	if e.isFailure() && s.cfg.Dev {
		html = fmt.Appendf(html, `<pre dir="ltr" style="text-align:left;white-space:pre-wrap">%s</pre>`, template.HTMLEscapeString(cause.Error()))
	}
	return c.Send(html)
}

// commonErrorPage returns a 4xx page as it is for any visitor. It is rendered once, since a flood asks for little else.
func (s *Site) commonErrorPage(e errorPage, l *locale, live *liveRelease) *encoded.Body {
	table := s.table(l, s.unrouted)
	byStatus := l.errorPages.of(table, func(*i18n.Table) *sync.Map { return new(sync.Map) })
	body, ok := byStatus.Load(e.status)
	if !ok {
		name, dot := e.view(live, table)
		body, _ = byStatus.LoadOrStore(e.status, encoded.NewBody(s.renderError(name, l, live, &view.Scope{Table: table}, dot), nil))
	}
	return body.(*encoded.Body)
}

// forgetErrorPages has them rendered anew, when the shared data that they may show has changed.
func (l *locale) forgetErrorPages() {
	l.errorPages.last.Store(nil)
	l.busy.last.Store(nil)
	l.rateLimited.last.Store(nil)
}

// renderError renders an error view outside any slot, and so with only the shared data that is in
// memory. If that fails too, it gives a bare page.
func (s *Site) renderError(name string, l *locale, live *liveRelease, scope *view.Scope, dot any) []byte {
	out := view.NewOutput()
	defer out.Release()
	if h := s.viewHandler(live, name); h != nil {
		scope.Links, scope.Shared = live.errorLinks(l), s.keptShared(h, l)
	}
	if err := live.Views.View(name).Render(out, scope, dot); err != nil {
		s.log.Error("an error page failed", "view", name, "error", err)
		title := scope.Table.T("weir." + name[len(errorsFolder):] + ".title")
		return fmt.Appendf(nil, "<!doctype html><title>%s</title><body><h1>%[1]s</h1>%s</body>", template.HTMLEscapeString(title), scope.RequestID)
	}
	return out.AppendTo(nil)
}
