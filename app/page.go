package app

import (
	"context"
	"time"
)

// Loader fetches the data of a page, which becomes the dot of its view. It may return [ErrNotFound]
// or a [Redirect] instead; any other error, or a panic, gives the translated 500 page.
// Its context ends at the lane's deadline.
type Loader func(ctx context.Context, r *Request) (any, error)

// declaration is a page as the user gave it.
type declaration struct {
	path      string
	get, post *action
	options   []Option
}

type options struct {
	lane           string
	slugs          map[string]string
	lifetime       time.Duration
	tags           []string
	keyedQuery     []string // nil means all of it
	sitemap        func(context.Context, func(SitemapEntry) error) error
	blocks         []string
	unlisted       bool
	locales        []string // nil means all
	canonicalQuery []string // nil means all that the loader reads
	methods        []string // of its form; nil means POST
}

// action is what answers one method of a page.
type action struct {
	view string
	load Loader
}

// Page serves the named view at path in every locale, with what load returns as its dot. load may be nil.
// A segment :name of the path is a parameter, and a final * takes the rest.
// The page takes the place of one from views/pages with the same path.
//
// Call it before Start or Run, which report what is wrong with any page.
func (s *Site) Page(path, view string, load Loader, options ...Option) {
	s.declare(&declaration{path: path, get: &action{view, load}, options: options})
}

// Form handles POST requests to path, under the limiter and only from the site's own pages.
// submit usually returns a [Redirect]. Otherwise the view is rendered with the input kept, and with
// status 422 if submit called [Request.Reject]; when submit returns no data, the page's loader gives the dot.
// Unless a page is declared at the same path, GET shows the view.
//
// An empty view stands for that of the page at the same path. If there is none, as for a button that
// signs out, submit has to redirect, a GET is refused, and no sitemap lists the path.
func (s *Site) Form(path, view string, submit Loader, options ...Option) {
	s.declare(&declaration{path: path, post: &action{view, submit}, options: options})
}

func (s *Site) declare(d *declaration) {
	s.mustBeDeclaring("the page " + d.path)
	s.mu.Lock()
	defer s.mu.Unlock()
	s.declarations = append(s.declarations, d)
}

// Option changes how a page is served.
type Option func(*options)

// Lane runs the page or the form in a lane of Config.Lanes, so that it neither waits for other pages nor
// holds them up. A form that names none runs in the lane of the page at its path.
func Lane(name string) Option { return func(o *options) { o.lane = name } }

// Slugs translates the page's path by locale, as in {"pl": "/produkty/:id"}.
func Slugs(byLocale map[string]string) Option { return func(o *options) { o.slugs = byLocale } }

// Cache keeps the loader's data, and the page made from it, for lifetime or until one of its tags or
// its path is purged. After an edit, and for each visitor if the view shows their own shared data, the page
// is rendered again from that data, so nothing may change the data once the loader has returned it.
//
// One visitor's copy goes to the next, so the loader sees only what is in the cache key: locale,
// parameters and query. Headers, cookies, the session, locals and context values read as absent, and so do
// tracking parameters such as utm_source.
func Cache(lifetime time.Duration, tags ...string) Option {
	return func(o *options) { o.lifetime, o.tags = lifetime, tags }
}

// CacheQuery narrows a cached page's key to the named query parameters, and hides the others from its loader.
func CacheQuery(names ...string) Option {
	return func(o *options) { o.keyedQuery = append([]string{}, names...) }
}
