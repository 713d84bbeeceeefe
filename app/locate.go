package app

import (
	"strings"

	"github.com/weir/weir/internal/web/route"
	"github.com/weir/weir/internal/web/static"
)

// destination is where a path leads.
type destination struct {
	edition *edition
	locale  *locale // nil until negotiated, if the path names none
	page    *page
	params  []string
	file    *static.File
	// unprefixed says that the path names no locale though it should, and misspelt that the page has another address.
	unprefixed, misspelt bool
	// path is what the user's handlers see in place of the request's path, if it differs.
	path string
}

// locate finds what a percent-encoded path leads to. The result shares no memory with path.
func (e *edition) locate(path string) destination {
	d := destination{edition: e}
	l, rest := e.cutLocale(path)
	named := l != nil
	if named {
		d.page, d.params = l.pages.Match(rest, nil)
	}
	if d.page == nil {
		if d.file = e.static.Find(path); d.file != nil {
			d.path = d.file.Path
			return d
		}
	}
	if !named {
		l = e.locales[0]
		d.page, d.params = l.pages.Match(path, nil)
	}
	if d.unprefixed = !named && l.prefix != ""; !d.unprefixed {
		d.locale = l
	}
	if d.page == nil {
		if named {
			d.path = "/" + strings.TrimLeft(rest, "/")
		}
		return d
	}
	for i, param := range d.params {
		d.params[i] = strings.Clone(param)
	}
	d.path = d.page.pattern.Fill(d.params)
	d.misspelt = path[:len(path)-len(rest)] != l.prefix || !route.SameSpelling(rest, d.page.in(l), d.params)
	return d
}
