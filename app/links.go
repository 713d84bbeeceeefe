package app

import (
	"net"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"

	"github.com/gofiber/fiber/v2"
	"github.com/weir/weir/internal/web/route"
	"github.com/weir/weir/render/view"
)

// origins lists what absolute links may start with. A client's Host header only ever picks among them.
// Without a public URL the first is empty, since behind a proxy the listener's address would be wrong.
func origins(publicURL string, listener *net.TCPAddr) []string {
	if publicURL != "" {
		return []string{publicURL}
	}
	port := strconv.Itoa(listener.Port)
	return []string{"", "http://localhost:" + port, "http://127.0.0.1:" + port, "http://" + listener.String()}
}

var forwardedFor = []byte(fiber.HeaderXForwardedFor)

// originOf returns the index of the request's origin.
func (s *Site) originOf(c *fiber.Ctx) int {
	h := &c.Request().Header
	if len(s.origins) == 1 || !h.IsHTTP11() || h.PeekCanonical(forwardedFor) != nil {
		return 0
	}
	return 1 + slices.IndexFunc(s.origins[1:], func(origin string) bool { return origin[len("http://"):] == string(h.Host()) })
}

// AppendURL implements view.Site: it turns a declared path into the address of that page in a
// locale. The result is always a path on this site.
func (e *edition) AppendURL(dst []byte, tag, path string) []byte {
	l := e.byTag[tag]
	if l == nil {
		return append(dst, '/')
	}
	dst = append(dst, l.prefix...)
	end := len(path)
	for i := range len(path) {
		if path[i] == '?' || path[i] == '#' {
			end = i
			break
		}
	}
	var room [4]string
	if p, params := e.declared.Match(path[:end], room[:0]); p != nil {
		return append(p.in(l).Append(dst, params), path[end:]...)
	}
	return append(append(dst, '/'), strings.TrimLeft(path, "/\\\t\r\n")...)
}

// address returns the path of a page in a locale.
func (p *page) address(l *locale, params []string) string {
	return string(p.in(l).Append([]byte(l.prefix), params))
}

// linkMemo holds the links of a page by origin and locale. It is empty if they are built per request.
type linkMemo []atomic.Pointer[view.Links]

// memoizeLinks picks the pages whose links fold into their view. Each such page costs a compiled
// view per locale, so pages that share a view are left out.
func (r *routes) memoizeLinks(origins int) {
	users := map[*view.View]int{}
	for _, p := range r.pages {
		users[p.get.view]++
	}
	for _, p := range r.pages {
		if p.pattern.Fixed() && users[p.get.view] == 1 {
			p.links = make(linkMemo, origins*len(r.locales))
		}
	}
}

// linksOf returns the links of the page that a visit leads to, built in scratch unless they are memoized.
func (s *Site) linksOf(v *destination, origin int, scratch *view.Links) *view.Links {
	if len(v.page.links) == 0 {
		v.edition.fillLinks(scratch, s.origins[origin], v.page, v.params, v.locale)
		return scratch
	}
	memo := &v.page.links[origin*len(v.edition.locales)+v.locale.index]
	if memo.Load() == nil {
		links := &view.Links{Fixed: true}
		v.edition.fillLinks(links, s.origins[origin], v.page, nil, v.locale)
		memo.CompareAndSwap(nil, links)
	}
	return memo.Load()
}

// fillLinks writes the addresses of p in every locale into one string, of which each link is a part.
func (r *routes) fillLinks(links *view.Links, origin string, p *page, params []string, current *locale) {
	const choice = "?" + choiceQuery
	var room [1024]byte
	text := room[:0]
	for _, l := range r.locales {
		text = append(p.in(l).Append(append(append(text, origin...), l.prefix...), params), choice...)
	}
	links.Languages = links.Languages[:0]
	rest := string(text)
	for _, l := range r.locales {
		end := strings.IndexByte(rest, '?')
		links.Languages = append(links.Languages, view.Language{
			Tag: l.tag, Name: l.name, Dir: l.dir, Current: l == current,
			Absolute: rest[:end], URL: rest[len(origin):end], Switch: rest[len(origin) : end+len(choice)],
		})
		rest = rest[end+len(choice):]
	}
	links.Canonical, links.Default = links.Languages[current.index].Absolute, links.Languages[0].Absolute
}

// home stands for the front page where an error page needs links.
var home = func() *page {
	pattern, _ := route.Parse("/")
	return &page{pattern: pattern}
}()
