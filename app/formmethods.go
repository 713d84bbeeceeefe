package app

import (
	"net/http"
	"slices"
	"strings"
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

// methodError says that a POST, once its body was read, asked for a method that the form does not take.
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
