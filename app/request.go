package app

import (
	"fmt"
	"iter"
	"math/rand/v2"
	"net/http"
	"net/netip"
	"slices"
	"strings"

	"github.com/gofiber/fiber/v2"
	"github.com/weir/weir/i18n"
	"golang.org/x/net/http/httpguts"
)

// Request is what a loader knows of a request, and what it adds to the response. It owns its data,
// so a loader may keep it; what is set after the deadline is dropped. It is for one goroutine at a time.
type Request struct {
	site    *Site
	preview bool
	release *liveRelease
	page    *page
	params  []string
	table   *i18n.Table
	id      uint64

	query   string
	read    queryReads
	headers string // lines of "Name:value\n"
	locals  map[any]any
	client  netip.Addr
	form    *submission // nil unless the request is a POST
	session Session

	reads   *loaderReads  // nil unless the loader is a cached one
	loading *sharedLoader // whose load is running, if any
	shared  []sharedValue

	reply
}

func newRequestID() uint64 { return rand.Uint64() | 1 }

func formatRequestID(id uint64) string { return fmt.Sprintf("%016x", id) }

func (v *visit) requestID() string {
	if v.id == 0 {
		v.id = newRequestID()
	}
	return formatRequestID(v.id)
}

// newRequest returns a request that knows only its destination.
func (d *destination) newRequest(s *Site, table *i18n.Table) *Request {
	return &Request{site: s, preview: d.preview, release: d.release, page: d.page, params: d.params, table: table, id: newRequestID()}
}

// addVisitor copies in what is particular to the visitor, as the user's middleware has left it.
func (s *Site) addVisitor(r *Request, c *fiber.Ctx, v *visit) {
	text := append(v.scratch[:0], c.Context().URI().QueryString()...)
	queryLength := len(text)
	for name, value := range c.Request().Header.All() {
		text = append(append(append(append(text, name...), ':'), value...), '\n')
	}
	v.scratch = text
	all := string(text)
	r.query, r.headers, r.client = all[:queryLength], all[queryLength:], s.throttle.ClientAddr(c)
	r.session = s.copySession(c, v, r.table)
}

func (r *Request) addLocals(c *fiber.Ctx) {
	c.Context().VisitUserValuesAll(func(key, value any) {
		if text, ok := value.(string); ok {
			value = strings.Clone(text) // Fiber reuses the memory of its strings
		}
		if _, ours := key.(visitKey); !ours {
			if r.locals == nil {
				r.locals = map[any]any{}
			}
			r.locals[key] = value
		}
	})
}

// hasLocals reports whether middleware has stored anything that a loader may be handed.
func (v *visit) hasLocals(c *fiber.Ctx) (found bool) {
	if v.passage != nil && !v.passage.returned {
		c.Context().VisitUserValuesAll(func(key, _ any) {
			_, ours := key.(visitKey)
			found = found || !ours
		})
	}
	return found
}

// ID identifies the request in the log and on the 500 page.
func (r *Request) ID() string { return formatRequestID(r.id) }

// Param returns a parameter of the page's path, decoded. The name of a final wildcard is "*".
func (r *Request) Param(name string) string {
	if r.page == nil {
		return ""
	}
	if i := slices.Index(r.page.Pattern.Names(), name); i >= 0 {
		return r.params[i]
	}
	return ""
}

func (r *Request) headerValues(name string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for line := range strings.SplitSeq(r.headers, "\n") {
			if key, value, _ := strings.Cut(line, ":"); strings.EqualFold(key, name) && !yield(value) {
				return
			}
		}
	}
}

// Header returns the first value of a request header, and adds its name to the response's Vary.
func (r *Request) Header(name string) string {
	if r.headers != "" && httpguts.ValidHeaderFieldName(name) && !slices.Contains(r.header[fiber.HeaderVary], name) {
		r.responseHeader().Add(fiber.HeaderVary, name)
	}
	return r.firstHeader(name)
}

func (r *Request) firstHeader(name string) string {
	for value := range r.headerValues(name) {
		return value
	}
	return ""
}

// Cookie returns the value of a cookie.
func (r *Request) Cookie(name string) string {
	request := http.Request{Header: http.Header{fiber.HeaderCookie: slices.Collect(r.headerValues(fiber.HeaderCookie))}}
	if cookie, err := request.Cookie(name); err == nil {
		return cookie.Value
	}
	return ""
}

// Local returns what your middleware stored with Fiber's Locals.
func (r *Request) Local(key any) any { return r.locals[key] }

// ClientAddr returns the visitor's address, looking past Config.TrustedProxies.
func (r *Request) ClientAddr() netip.Addr { return r.client }

// Locale returns the page's locale, such as "pt-BR". For the pseudo-locale of development, which
// no database has rows for, it returns the default locale.
func (r *Request) Locale() string { return r.release.ContentLocale(r.table.Locale()) }

// T translates a message, with arguments as pairs of name and value.
func (r *Request) T(key string, args ...any) string {
	if r.reads != nil {
		r.reads.noteMessage(r.table.ContextOf("", args), key)
	}
	return r.table.T(key, args...)
}

// URL returns the address of a declared path in the page's locale, as the view function url does.
func (r *Request) URL(path string) string {
	return string(r.release.AppendURL(nil, r.table.Locale(), path))
}
