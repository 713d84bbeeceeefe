package app

import (
	"net/http"
	"strings"

	"github.com/gofiber/fiber/v2"
	"github.com/weir/weir/cache"
	"github.com/weir/weir/internal/web/encoded"
	"golang.org/x/net/http/httpguts"
)

// ErrNotFound, returned by a loader, gives the translated 404 page. It may be wrapped.
// It is also what the load of a [cache.Cache] returns for a key that does not exist.
var ErrNotFound = cache.ErrNotFound

type redirection struct {
	location  string
	permanent bool
}

func (r *redirection) Error() string { return "redirect to " + r.location }

// Redirect returns the error with which a loader sends the visitor elsewhere: 302, or 303 after a form.
// The location is sent as it is: [Request.URL] and [Site.URL] give that of one of the site's pages, and
// [Request.ReturnURL] checks one that the visitor supplied.
func Redirect(location string) error { return &redirection{location: location} }

// RedirectPermanently is like [Redirect], with status 301.
func RedirectPermanently(location string) error {
	return &redirection{location: location, permanent: true}
}

func (r *redirection) send(c *fiber.Ctx) error {
	if !reads(c) {
		return c.Redirect(encodeLocation(r.location), http.StatusSeeOther)
	}
	return redirect(c, r.permanent, r.location)
}

// reply is what a loader has added to the response.
type reply struct {
	status int
	header http.Header
	tags   []string
	block  string
	links  itemLinks
}

// SetStatus sets the status that the view is sent with, in place of 200.
func (r *Request) SetStatus(code int) {
	if code < http.StatusOK || code > 599 {
		panic("app: SetStatus needs a code from 200 to 599")
	}
	r.status = code
}

// SetHeader sets a header of the response. Line breaks in the value become spaces.
func (r *Request) SetHeader(name, value string) {
	if !httpguts.ValidHeaderFieldName(name) {
		panic("app: SetHeader needs a valid header name")
	}
	r.responseHeader().Set(name, value)
}

// SetCookie adds a cookie to the response, which is then never cached. An empty Path means the whole site.
func (r *Request) SetCookie(cookie *http.Cookie) {
	c := *cookie
	if c.Path == "" {
		c.Path = cookiePath(r.release.Locale(r.Locale()).Origin) // a browser would otherwise tie it to one locale
	}
	if err := c.Valid(); err != nil {
		panic(err)
	}
	r.responseHeader().Add(fiber.HeaderSetCookie, c.String())
}

// Tag adds tags by which a cached page can be purged.
func (r *Request) Tag(tags ...string) { r.tags = append(r.tags, tags...) }

func (r *reply) responseHeader() http.Header {
	if r.header == nil {
		r.header = http.Header{}
	}
	return r.header
}

// shareable reports whether the response may go to other visitors.
func (r *reply) shareable() bool {
	control := strings.ToLower(r.header.Get(fiber.HeaderCacheControl))
	return (r.status == 0 || r.status == http.StatusOK) && r.header[fiber.HeaderSetCookie] == nil &&
		!strings.Contains(control, "private") && !strings.Contains(control, "no-store")
}

var (
	cacheControl = []byte(fiber.HeaderCacheControl)
	// Pages are revalidated, so that an edit shows at once. A proxy keeps only those that all visitors share.
	revalidate        = []byte("no-cache")
	revalidatePrivate = []byte("private, no-cache")
)

// writeTo sets the status and headers of a page. control applies unless middleware or the loader has set one.
func (r *reply) writeTo(c *fiber.Ctx, contentType string, control []byte) {
	h := &c.Response().Header
	h.SetContentType(contentType)
	if given := h.PeekCanonical(cacheControl); given == nil || isBarePublic(given) {
		h.SetCanonical(cacheControl, control)
	}
	if r.status != 0 {
		h.SetStatusCode(r.status)
	}
	for name, values := range r.header {
		for _, value := range values {
			if name == fiber.HeaderVary {
				encoded.AddVary(h, []byte(value))
			} else {
				h.Set(name, value) // which adds, for Set-Cookie
			}
		}
	}
}
