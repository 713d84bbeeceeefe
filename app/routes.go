package app

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/weir/weir/internal/web/route"
	"github.com/weir/weir/render"
	"github.com/weir/weir/render/view"
	"golang.org/x/text/language"
)

// routes says which page each path leads to in each locale.
type routes struct {
	pages    []*page // by declared path
	declared route.Tree[page]
	locales  []*locale // the default first
	byTag    map[string]*locale
}

// page is a declaration resolved against an edition.
type page struct {
	options
	path      string
	pattern   *route.Pattern
	localized []*route.Pattern // by locale index; nil if the page has no slugs
	get, post *handler
	limiter   *render.Limiter
	meter     *meter
	caching   caching
	links     linkMemo
}

// handler is an action resolved against an edition.
type handler struct {
	load Loader
	view *view.View
	info view.Info
	data any // the dot when there is no loader
}

// in returns the page's path in a locale, without the locale's prefix.
func (p *page) in(l *locale) *route.Pattern {
	if p.localized == nil {
		return p.pattern
	}
	return p.localized[l.index]
}

func (s *Site) buildRoutes(e *edition) (*routes, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	r := &routes{}
	r.locales, r.byTag = s.buildLocales()
	merged, err := merge(e.folderPages(), s.declarations)
	errs := []error{err}
	for _, path := range slices.Sorted(maps.Keys(merged)) {
		p, err := s.resolve(e, r.locales, merged[path])
		if err == nil {
			err = addPage(&r.declared, p.pattern, p)
		}
		if err != nil {
			errs = append(errs, fmt.Errorf("page %s: %w", path, err))
			continue
		}
		r.pages = append(r.pages, p)
	}
	for _, l := range r.locales {
		errs = append(errs, r.route(l))
	}
	r.memoizeLinks(len(s.origins))
	return r, errors.Join(errs...)
}

// merge lays the pages declared in Go over those of the folder, and joins each form with the page at its path.
func merge(folder, declared []*declaration) (map[string]*declaration, error) {
	var errs []error
	merged, inGo := map[string]*declaration{}, map[string]bool{}
	for i, d := range slices.Concat(folder, declared) {
		pattern, err := route.Parse(d.path)
		if err != nil {
			errs = append(errs, err)
			continue
		}
		path := pattern.String()
		m := cmp.Or(merged[path], &declaration{path: path})
		if (d.post != nil && m.post != nil) || (d.get != nil && m.get != nil && (inGo[path] || i < len(folder))) {
			errs = append(errs, fmt.Errorf("page %s is declared twice", path))
		}
		inGo[path] = inGo[path] || (d.get != nil && i >= len(folder))
		m.get, m.post = cmp.Or(d.get, m.get), cmp.Or(d.post, m.post)
		m.options = append(m.options, d.options...)
		merged[path] = m
	}
	return merged, errors.Join(errs...)
}

func (s *Site) resolve(e *edition, locales []*locale, d *declaration) (p *page, err error) {
	p = &page{path: d.path, meter: s.meterFor(d.path)}
	p.pattern, _ = route.Parse(d.path) // merge has parsed it
	for _, option := range d.options {
		option(&p.options)
	}
	if p.limiter = s.lanes.Lane(p.lane); p.limiter == nil {
		return nil, fmt.Errorf("there is no lane %q", p.lane)
	}
	if d.post != nil {
		if p.post, err = e.handler(d.post); err != nil {
			return nil, err
		}
		d.get = cmp.Or(d.get, &action{view: d.post.view})
	}
	if p.get, err = e.handler(d.get); err != nil {
		return nil, err
	}
	if p.caching, err = p.chooseCaching(s.cfg.Dev); err != nil {
		return nil, err
	}
	return p, p.localize(locales, s.cfg.Slugs[d.path], p.slugs)
}

func (e *edition) handler(a *action) (*handler, error) {
	v := e.views.View(a.view)
	if v == nil {
		return nil, fmt.Errorf("views/%s.html does not exist", a.view)
	}
	return &handler{load: a.load, view: v, info: v.Info(), data: e.data[a.view]}, nil
}

// localize picks each locale's slug: its own or, as for messages, that of the language it falls back to.
func (p *page) localize(locales []*locale, sources ...map[string]string) error {
	slugs := map[string]*route.Pattern{}
	for _, source := range sources {
		for name, slug := range source {
			tag, err := language.Parse(name)
			if err != nil {
				return fmt.Errorf("slugs: %q is not a locale", name)
			}
			if slugs[strings.ToLower(tag.String())], err = p.pattern.Translate(slug); err != nil {
				return err
			}
		}
	}
	if len(slugs) == 0 {
		return nil
	}
	for _, l := range locales {
		tag := strings.ToLower(l.tag)
		for slugs[tag] == nil && strings.Contains(tag, "-") {
			tag = tag[:strings.LastIndex(tag, "-")]
		}
		p.localized = append(p.localized, cmp.Or(slugs[tag], p.pattern))
	}
	return nil
}

// route gives l a tree of its own if it translates any path.
func (r *routes) route(l *locale) error {
	l.pages = &r.declared
	if !slices.ContainsFunc(r.pages, func(p *page) bool { return p.in(l) != p.pattern }) {
		return nil
	}
	l.pages = &route.Tree[page]{}
	for _, p := range r.pages {
		if err := addPage(l.pages, p.in(l), p); err != nil {
			return fmt.Errorf("page %s in %s: %w", p.path, l.tag, err)
		}
	}
	for _, p := range r.pages {
		l.pages.Add(p.pattern, p) // redirects to the slug, unless the path is some page's slug
	}
	return nil
}

func addPage(tree *route.Tree[page], pattern *route.Pattern, p *page) error {
	if other := tree.Add(pattern, p); other != nil {
		return fmt.Errorf("%s already leads to page %s", pattern, other.path)
	}
	return nil
}
