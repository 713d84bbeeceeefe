package content

import (
	"bytes"
	"fmt"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/yuin/goldmark/ast"
)

// destinationOf returns where a link or an image keeps its address, or nil for another node.
func destinationOf(node ast.Node) *[]byte {
	switch node := node.(type) {
	case *ast.Link:
		return &node.Destination
	case *ast.Image:
		return &node.Destination
	}
	return nil
}

// A target is a place on this site that a file links to.
type target struct {
	path     string // from the site's root, as it is declared; not encoded
	suffix   string // the query and the fragment
	relative bool
	isPage   bool // the link names a Markdown file
}

// target reads a link's destination, and reports false if that is another site or a place in the same page.
func (f *file) target(destination []byte) (target, bool) {
	u, err := url.Parse(string(unescape(destination)))
	if err != nil || u.Scheme != "" || u.Host != "" || u.Path == "" {
		return target{}, false
	}
	t := target{path: path.Clean(u.Path), relative: !path.IsAbs(u.Path), isPage: isMarkdown(u.Path)}
	if i := bytes.IndexAny(destination, "?#"); i >= 0 {
		t.suffix = string(destination[i:])
	}
	if t.relative {
		_, name := f.place()
		t.path = path.Join(path.Dir(name), t.path)
	}
	if t.isPage {
		t.path, _ = pathOf(t.path)
	}
	return t, true
}

func escapePath(decoded string) string { return (&url.URL{Path: decoded}).EscapedPath() }

func (s *Set) asset(t target) (string, bool) {
	address, err := s.site.Asset(strings.TrimPrefix(t.path[1:], "static/"))
	return address, err == nil
}

// address makes a link follow the page's locale, the slugs and the site's base path.
func (p *Page) address(destination []byte) []byte {
	t, ok := p.file.target(destination)
	if !ok {
		return destination
	}
	site := p.set.site
	if address, ok := p.set.asset(t); ok {
		return []byte(site.Base(p.locale) + address + t.suffix)
	}
	switch {
	case site.Leads(escapePath(t.path), false):
		return []byte(p.set.url(p.locale, t.path) + t.suffix)
	case t.relative:
		return destination
	}
	return append([]byte(site.Base(p.locale)), destination...) // one of the site's own routes, perhaps
}

// A reference is something in a body that Check looks at.
type reference struct {
	line        int
	destination []byte // nil for raw HTML
	isImage     bool
}

func (f *file) findReferences() (found []reference) {
	line, counted := f.bodyLine, 0
	walk(parse(f.body), func(node ast.Node) {
		destination := destinationOf(node)
		if destination == nil && len(rawHTML(node, f.body)) == 0 {
			return
		}
		if offset := node.Pos(); offset > counted {
			line, counted = line+bytes.Count(f.body[counted:offset], []byte("\n")), offset
		}
		r := reference{line: line, isImage: node.Kind() == ast.KindImage}
		if destination != nil {
			r.destination = append([]byte{}, *destination...)
		}
		found = append(found, r)
	})
	return found
}

// Check reads every body, and lists raw HTML that shows as text and the links to pages, files and
// images that do not exist. An absolute link to anything else may lead to a route of the site's Go code.
func (s *Set) Check() (problems []Problem) {
	checked := map[*file]bool{}
	for _, route := range s.Routes {
		for _, version := range route.Versions {
			if page := version.Page; page != nil && !checked[page.file] {
				checked[page.file] = true
				for _, r := range page.file.references() {
					if text := s.fault(page.file, r); text != "" {
						problems = append(problems, Problem{page.file.name, r.line, text})
					}
				}
			}
		}
	}
	return slices.Compact(problems)
}

func (s *Set) fault(f *file, r reference) string {
	if r.destination == nil && !s.config.RawHTML {
		return "HTML shows as text here; the setting markdown-html lets it through"
	}
	t, ok := f.target(r.destination)
	if !ok {
		return ""
	}
	if _, isAsset := s.asset(t); isAsset || s.site.Leads(escapePath(t.path), false) {
		return ""
	}
	switch {
	case r.isImage:
		return fmt.Sprintf("there is no image %s; put it in static/ and link to it as /static/NAME", r.destination)
	case t.isPage || t.relative:
		return fmt.Sprintf("the link %s leads to no page", r.destination)
	}
	return ""
}
