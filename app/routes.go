package app

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/weir/weir/internal/release"
	"github.com/weir/weir/internal/web/address"
	"github.com/weir/weir/internal/web/route"
)

// page is a page of a release, with what answers it.
type page struct {
	*release.Page
	options
	get, post *handler
	meter     *meter
	keptFor   time.Duration // in the page cache
	links     linkMemo
	versions  []*page // of a Markdown page, by locale
}

// declarations are the pages and forms of Go code, by path.
type declarations map[string]*declaredPath

// declaredPath joins the page and the form at one path. Their options apply to both, except for the lane.
type declaredPath struct {
	options
	pattern           *route.Pattern
	get, post         *action
	getLane, postLane string
}

// declared checks all that does not depend on the site folder.
func (s *Site) declared() (declarations, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	errs := []error{s.checkSharedLoaders()}
	byPath := declarations{}
	for _, d := range s.declarations {
		pattern, err := route.Parse(d.path)
		if err != nil {
			errs = append(errs, err)
			continue
		}
		path := pattern.String()
		byPath[path] = cmp.Or(byPath[path], &declaredPath{pattern: pattern})
		if err := byPath[path].add(d); err != nil {
			errs = append(errs, fmt.Errorf("page %s %w", path, err))
		} else if lane := byPath[path].lane; s.lanes.Lane(lane) == nil {
			errs = append(errs, fmt.Errorf("page %s: there is no lane %q", path, lane))
		} else if byPath[path].lifetime < 0 {
			errs = append(errs, fmt.Errorf("page %s: the lifetime given to Cache is negative", path))
		}
	}
	return byPath, errors.Join(errs...)
}

func (p *declaredPath) add(d *declaration) error {
	if d.get != nil && p.get != nil || d.post != nil && p.post != nil {
		return errors.New("is declared twice")
	}
	p.lane = ""
	for _, option := range d.options {
		option(&p.options)
	}
	if d.get != nil {
		p.get, p.getLane = d.get, p.lane
	} else {
		p.post, p.postLane = d.post, p.lane
	}
	return nil
}

func (ds declarations) pages() (pages []release.Declaration) {
	for _, path := range slices.Sorted(maps.Keys(ds)) {
		d := ds[path]
		page := release.Declaration{Declaration: address.Declaration{Pattern: d.pattern, Slugs: d.slugs, Locales: d.locales}}
		if d.get != nil {
			page.View = d.get.view
		}
		if d.post != nil {
			page.FormView = d.post.view
		}
		pages = append(pages, page)
	}
	return pages
}

// loaders returns what answers a GET and a form at the path. Either may be nil.
func (p *declaredPath) loaders(viewless bool) (load, submit Loader) {
	if p.get != nil {
		load = p.get.load
	}
	if p.post != nil {
		submit = p.post.load
	}
	switch {
	case !viewless:
		return load, submit
	case p.get != nil:
		return mustRedirect(load), mustRedirect(submit)
	}
	return func(_ context.Context, r *Request) (any, error) {
		r.SetHeader("Allow", strings.Join(p.formMethods(), ", "))
		return nil, Status(http.StatusMethodNotAllowed)
	}, mustRedirect(submit)
}

// mustRedirect wraps the loader of a path that has no view to show.
func mustRedirect(load Loader) Loader {
	return func(ctx context.Context, r *Request) (_ any, err error) {
		if load != nil {
			_, err = load(ctx, r)
		}
		if err == nil && r.Rejected() {
			err = Status(http.StatusUnprocessableEntity)
		}
		return nil, cmp.Or(err, errNoView)
	}
}

var errNoView = errors.New("it was declared without a view, so it must return a Redirect or another error")

// bindPages gives each page of a release its handlers.
func (s *Site) bindPages(live *liveRelease, declared declarations) {
	s.mu.Lock()
	defer s.mu.Unlock()
	inFolder := &declaredPath{}
	for _, source := range live.Pages {
		d := cmp.Or(declared[source.Path], inFolder)
		if source.Content != nil {
			live.pages = append(live.pages, s.bindContent(live, source, d))
			continue
		}
		p := &page{Page: source, options: d.options, meter: s.meterFor(source.Path)}
		load, submit := d.loaders(source.Viewless)
		p.get, p.unlisted = s.newHandler(live, source.View, load, d.getLane), p.unlisted || source.Viewless
		if d.post != nil {
			p.post = s.newHandler(live, cmp.Or(live.Views.View(d.post.view), source.View), submit, cmp.Or(d.postLane, d.getLane))
		}
		if p.keptFor = p.cacheLifetime(); p.keptFor == 0 && load == nil && d.post != nil {
			// Only a loader's page keeps its query in the switcher, and a form needs that for the likes of ?next=.
			p.get.load = p.get.notingLinks(func(context.Context, *Request) (any, error) { return p.get.data, nil })
		}
		live.pages = append(live.pages, p)
	}
	live.memoizeLinks()
}
