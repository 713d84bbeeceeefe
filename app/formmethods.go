package app

import (
	"bytes"
	"io"
	"mime/multipart"
	"net/http"
	"slices"
	"strings"

	"github.com/valyala/fasthttp"
)

// methodField lets an HTML form, which can only POST, name another method.
const methodField = "_method"

// Methods gives a [Site.Form] the methods that it takes, in place of POST alone: any of POST, PUT,
// PATCH and DELETE. A plain HTML form asks for one with a hidden field named _method.
// [Request.Method] tells the handler which was used.
func Methods(methods ...string) Option {
	for _, method := range methods {
		if !slices.Contains([]string{http.MethodPost, http.MethodPut, http.MethodPatch, http.MethodDelete}, method) {
			panic("app: Methods takes POST, PUT, PATCH and DELETE, not " + method)
		}
	}
	return func(o *options) { o.methods = slices.Clone(methods) }
}

var onlyPost = []string{http.MethodPost}

func (o *options) formMethods() []string {
	if len(o.methods) == 0 {
		return onlyPost
	}
	return o.methods
}

// allowedMethods is the Allow header of a page with a form.
func (o *options) allowedMethods() string {
	return "GET, HEAD, " + strings.Join(o.formMethods(), ", ")
}

// takeNamedMethod turns a POST into the method that its form names, if the form takes that. It comes before
// middleware, so that a guard on a method holds however the method was asked for.
func (o *options) takeNamedMethod(request *fasthttp.Request) {
	if !request.Header.IsPost() || !bytes.Contains(request.Body(), []byte(methodField)) {
		return
	}
	if named := strings.ToUpper(namedMethod(request)); slices.Contains(o.methods, named) {
		request.Header.SetMethod(named)
	}
}

// namedMethod finds the field without parsing the whole form, which only a slot may take the time for.
func namedMethod(request *fasthttp.Request) string {
	// mostFields is also the most parts that package multipart takes.
	const mostFields, longestMethod = 1000, 16
	if boundary := request.Header.MultipartFormBoundary(); boundary != nil {
		parts := multipart.NewReader(bytes.NewReader(request.Body()), string(boundary))
		for range mostFields {
			part, err := parts.NextPart()
			if err != nil {
				break
			}
			if part.FormName() == methodField && part.FileName() == "" {
				named, _ := io.ReadAll(io.LimitReader(part, longestMethod)) // parsing the form reports any error
				return string(named)
			}
		}
		return ""
	}
	named, found := bytes.CutPrefix(request.Body(), []byte(methodField+"="))
	if !found {
		_, named, _ = bytes.Cut(named, []byte("&"+methodField+"="))
	}
	named, _, _ = bytes.Cut(named[:min(len(named), longestMethod)], []byte("&"))
	return string(named)
}

// methodError says that a form, once it was parsed, named another method than middleware has seen.
type methodError struct{ allowed string }

func (e *methodError) Error() string { return "the form takes only " + e.allowed }

// Method returns the method with which a form was sent, or that its field _method names.
// It is GET for any request that only reads.
func (r *Request) Method() string {
	if r.form == nil {
		return http.MethodGet
	}
	return r.form.method
}
