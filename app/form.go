package app

import (
	"bytes"
	"context"
	"errors"
	"io"
	"mime/multipart"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/gofiber/fiber/v2"
	"github.com/weir/weir/render/view"
)

// submission is a posted form.
type submission struct {
	method string
	body   []byte
	view.Form
	files map[string][]*multipart.FileHeader
}

func (s *Site) submit(c *fiber.Ctx, v *visit) error {
	method := strings.Clone(c.Method())
	if !slices.Contains(v.page.formMethods(), method) {
		return refuseMethod(c, v.page.allowedMethods())
	}
	table := s.table(v.locale, v.page.meter)
	if s.crossSite(c) {
		return fiber.NewError(http.StatusForbidden, table.T("weir.form.cross_site"))
	}
	w := s.prepare(c, v, v.page.post, table)
	w.request, w.askedBlock = v.newRequest(s, table), v.page.askedBlock(c)
	// The raw body: Fiber's Body would inflate a compressed one without bound.
	w.request.form = &submission{method: method, body: bytes.Clone(c.Request().Body())}
	err := s.serveVisitor(c, v, w)
	if refused, ok := errors.AsType[*methodError](err); ok {
		return refuseMethod(c, refused.allowed)
	}
	return v.page.meter.record(c, err)
}

// crossSite reports whether a browser posted the form from another origin. It needs no token, so
// any server can judge a form that another one served.
func (s *Site) crossSite(c *fiber.Ctx) bool {
	origin := c.Get(fiber.HeaderOrigin)
	if origin != "" && origin == visitOf(c).at.URL {
		return false
	}
	return new(http.CrossOriginProtection).Check(&http.Request{
		Method: http.MethodPost, Host: string(c.Request().Host()), URL: &url.URL{},
		Header: http.Header{fiber.HeaderOrigin: {origin}, "Sec-Fetch-Site": {c.Get("Sec-Fetch-Site")}},
	}) != nil
}

func (f *submission) parse(contentType string) error {
	request := http.Request{
		Method: http.MethodPost, URL: &url.URL{}, Header: http.Header{fiber.HeaderContentType: {contentType}},
		Body: http.MaxBytesReader(nil, io.NopCloser(bytes.NewReader(f.body)), int64(len(f.body))),
	}
	err := request.ParseForm()
	if err == nil && len(request.PostForm) == 0 && len(f.body) > 0 {
		err = request.ParseMultipartForm(int64(len(f.body))) // all of it, so that no file is written
	}
	if err != nil {
		return fiber.ErrBadRequest
	}
	if f.Values = request.PostForm; request.MultipartForm != nil {
		f.files = request.MultipartForm.File
	}
	return nil
}

func (w *rendering) loadForm(ctx context.Context) (err error) {
	r := w.request
	if err := r.form.parse(r.firstHeader(fiber.HeaderContentType)); err != nil {
		return err
	}
	if named := r.Field(methodField); named != "" && r.form.method == http.MethodPost && !strings.EqualFold(named, http.MethodPost) {
		return &methodError{allowed: w.page.allowedMethods()}
	}
	w.scope.Form = &r.form.Form
	var data any
	if w.handler.load != nil {
		data, err = w.handler.load(ctx, r)
	}
	if get := w.page.get; err == nil && data == nil && get.load != nil && get.view == w.handler.view {
		data, err = get.load(ctx, r)
	}
	if data != nil {
		w.data = data
	}
	return err
}

// Field returns the first value of a posted field.
func (r *Request) Field(name string) string { return r.Fields().Get(name) }

// Fields returns all posted fields.
func (r *Request) Fields() url.Values {
	if r.form == nil {
		return nil
	}
	return r.form.Values
}

// Files returns the files that were uploaded in a field.
func (r *Request) Files(name string) []*multipart.FileHeader {
	if r.form == nil {
		return nil
	}
	return r.form.files[name]
}

// Reject marks a posted field as invalid, with the message that the view's fieldError shows for it.
func (r *Request) Reject(field, key string, args ...any) {
	if r.form == nil {
		panic("app: Reject is for the handler of a Form")
	}
	if r.form.Errors == nil {
		r.form.Errors = map[string]string{}
	}
	r.form.Errors[field], r.status = r.T(key, args...), http.StatusUnprocessableEntity
}

// Rejected reports whether any field has been rejected.
func (r *Request) Rejected() bool { return r.form != nil && len(r.form.Errors) > 0 }
