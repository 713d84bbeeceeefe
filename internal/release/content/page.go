package content

import (
	"cmp"
	"html/template"
	"path"
	"strings"
	"time"

	"github.com/yuin/goldmark/ast"
)

// A Page is a Markdown file in one locale. It is the dot of its view, whose methods views call as fields.
type Page struct {
	set          *Set
	file         *file
	locale, path string
	isIndex      bool
}

// Title is that of the front matter, else the heading that the file starts with, else the file's name.
func (p *Page) Title() string { return cmp.Or(p.file.title, path.Base(p.path)) }

// Description is that of the front matter, else the text of the first paragraph.
func (p *Page) Description() string { return p.file.summary() }

// Author is that of the front matter.
func (p *Page) Author() string { return p.file.author }

// Date is when the page was published, or nil, so that a view can test for it.
func (p *Page) Date() *time.Time { return unlessZero(p.file.date) }

// Updated is when the page last changed. It is Date unless the front matter says otherwise.
func (p *Page) Updated() *time.Time { return unlessZero(p.file.lastChange()) }

func unlessZero(t time.Time) *time.Time {
	if t.IsZero() {
		return nil
	}
	return &t
}

// Params is the rest of the front matter.
func (p *Page) Params() map[string]any { return p.file.params }

// URL is the page's address.
func (p *Page) URL() string { return p.set.url(p.locale, p.path) }

// Body converts the page to HTML.
func (p *Page) Body() (template.HTML, error) {
	root := parse(p.file.body)
	anchorHeadings(root, p.file.body)
	walk(root, func(node ast.Node) {
		if destination := destinationOf(node); destination != nil {
			*destination = p.address(*destination)
		}
	})
	converter := htmlAsText()
	if p.set.config.RawHTML {
		converter = htmlAsIs()
	}
	var html strings.Builder
	err := converter.Renderer().Render(&html, p.file.body, root)
	return template.HTML(html.String()), err
}

// Headings lists the headings of the body.
func (p *Page) Headings() []Heading { return anchorHeadings(parse(p.file.body), p.file.body) }

// Pages lists the folder of which this is the index page.
func (p *Page) Pages() []*Page { return p.set.List(p.locale, p.path) }

// Feed is the address of the nearest folder's feed, or empty.
func (p *Page) Feed() string {
	for folder := p.path; ; folder = path.Dir(folder) {
		if declared := path.Join(folder, feedName); p.set.byPath[declared].In(p.locale) != nil {
			return p.set.url(p.locale, declared)
		}
		if folder == "/" {
			return ""
		}
	}
}
