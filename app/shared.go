package app

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/gofiber/fiber/v2/utils"
	"github.com/weir/weir/internal/web/pagecache"
)

// Shared makes data available to every view as {{shared "name"}}, such as the signed-in user or a menu
// for the layout. load runs after the page's own loader, in the same slot and only for views that use
// the name. It takes the place of data/shared/NAME.json.
//
// Without options load sees the visitor, so pages that show its data are rendered for each request.
// With [Cache], the only option that applies, it sees the locale alone, and those pages stay cacheable.
//
// Call it before Start or Run.
func (s *Site) Shared(name string, load Loader, given ...Option) {
	s.mustBeDeclaring("the shared data " + name)
	var o options
	for _, option := range given {
		option(&o)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.shared = append(s.shared, &sharedLoader{name: name, order: len(s.shared), load: load, lifetime: o.lifetime, tags: o.tags})
}

type sharedLoader struct {
	name     string
	order    int // of declaration
	load     Loader
	lifetime time.Duration // zero if the data is the visitor's own
	tags     []string
}

// A sharedEntry is the data of a cached sharedLoader in one locale.
type sharedEntry = pagecache.Entry[*result]

// A sharedValue is shared data that a request has loaded.
type sharedValue struct {
	loader *sharedLoader
	data   any
}

// sharedLoader returns the loader of a name, or nil.
func (s *Site) sharedLoader(name string) *sharedLoader {
	if i := slices.IndexFunc(s.shared, func(l *sharedLoader) bool { return l.name == name }); i >= 0 {
		return s.shared[i]
	}
	return nil
}

// checkSharedLoaders needs s.mu to be held.
func (s *Site) checkSharedLoaders() error {
	var errs []error
	for _, l := range s.shared {
		switch {
		case s.sharedLoader(l.name) != l:
			errs = append(errs, fmt.Errorf("the shared data %q is declared twice", l.name))
		case l.load == nil || l.lifetime < 0:
			errs = append(errs, fmt.Errorf("the shared data %q needs a loader, and a lifetime that is not negative", l.name))
		}
	}
	return errors.Join(errs...)
}

// Shared returns the data that views get as {{shared name}}, loaded at most once for the request.
// A cached loader can use only cached data, and a loader of shared data only what was declared before it.
func (r *Request) Shared(ctx context.Context, name string) (any, error) {
	if l := r.site.sharedLoader(name); l != nil {
		return r.loadShared(ctx, l)
	}
	if data, ok := r.release.Shared[name]; ok {
		return data, nil
	}
	return nil, fmt.Errorf("app: there is no shared data %q", name)
}

func (r *Request) loadShared(ctx context.Context, l *sharedLoader) (data any, err error) {
	if r.loading != nil && l.order >= r.loading.order {
		return nil, fmt.Errorf("app: the shared data %q uses %q, which must be declared before it", r.loading.name, l.name)
	}
	for _, loaded := range r.shared {
		if loaded.loader == l {
			return loaded.data, nil
		}
	}
	switch {
	case l.lifetime > 0:
		data, err = r.loadCachedShared(ctx, l)
	case r.reads != nil:
		return nil, fmt.Errorf("app: a cached loader serves every visitor, so it cannot use the shared data %q, which has no Cache option", l.name)
	default:
		defer func(outer *sharedLoader) { r.loading = outer }(r.loading)
		r.loading = l
		data, err = l.load(ctx, r)
	}
	if err != nil {
		return nil, fmt.Errorf("shared data %q: %w", l.name, err)
	}
	r.shared = append(slices.Grow(r.shared, len(r.site.shared)-len(r.shared)), sharedValue{l, data})
	return data, nil
}

func (r *Request) loadCachedShared(ctx context.Context, l *sharedLoader) (any, error) {
	s := r.site
	isCurrent := func(kept *result) bool { return kept.current(r.release, r.table) }
	var room [64]byte
	e := s.sharedData.Lookup(utils.UnsafeString(l.appendID(room[:0], r.table.Locale())), isCurrent)
	if e == nil {
		var err error
		if e, err = r.fillShared(ctx, l, isCurrent); err != nil {
			return nil, err
		}
	}
	if r.reads != nil {
		r.reads.shared = append(r.reads.shared, e)
	}
	return e.Value.data, nil
}

func (l *sharedLoader) appendID(id []byte, locale string) []byte {
	return append(append(append(id, locale...), ' '), l.name...)
}

var errOutOfTime = errors.New("the request that was loading it has ended")

func (r *Request) fillShared(ctx context.Context, l *sharedLoader, isCurrent func(*result) bool) (*sharedEntry, error) {
	s := r.site
	var answer error // which no stale copy may hide
	build := func(*sharedEntry) (page pagecache.Page[*result], err error) {
		own := (&destination{release: r.release, preview: r.preview}).newIsolatedRequest(s, r.table, "")
		own.loading = l
		data, err := l.load(withoutVisitor(ctx, s.unrouted.ctx), own)
		if isAnswer(err) {
			answer = err
			return page, nil
		}
		if err != nil && ctx.Err() != nil {
			return page, fmt.Errorf("%w: %w", errOutOfTime, err)
		}
		if page.Value = own.result(data); own.shareable() && !s.cfg.Dev && !r.preview {
			page.Expires, page.Tags = time.Now().Add(l.lifetime), userTags(l.tags, own.tags)
		}
		return page, err
	}
	if r.preview { // its table is not the one that visitors read
		page, err := build(nil)
		return &sharedEntry{Page: page}, errors.Join(err, answer)
	}
	key := pagecache.Key{ID: string(l.appendID(nil, r.table.Locale())), Version: r.release.version(r.table)}
	e, source, err := s.sharedData.Fill(key, isCurrent, build)
	for source == pagecache.Shared && errors.Is(err, errOutOfTime) && ctx.Err() == nil { // but this request has time left
		e, source, err = s.sharedData.Fill(key, isCurrent, build)
	}
	switch {
	case source == pagecache.Stale && !e.Value.purged():
		s.logFailure(l.name, r.ID(), "shared data "+l.name, err)
		return e, nil
	case err == nil && source == pagecache.Built:
		r.release.locales[r.release.Locale(r.table.Locale()).Index].forgetErrorPages()
	}
	return e, errors.Join(err, answer)
}

// appendShared loads the data that a view uses, in the order of its Info.Shared.
func (h *handler) appendShared(ctx context.Context, values []any, r *Request) ([]any, error) {
	values = append(values, h.sharedFiles...)
	for i, l := range h.sharedLoaders {
		if l == nil {
			continue
		}
		var err error
		if values[i], err = r.loadShared(ctx, l); err != nil && !h.isErrorPage {
			return values, err
		}
	}
	return values, nil
}

// keptShared is appendShared without any load, for an error page that must cost nothing: what is not in memory is nil.
func (s *Site) keptShared(h *handler, l *locale) []any {
	values := slices.Clone(h.sharedFiles)
	for i, loader := range h.sharedLoaders {
		if loader == nil {
			continue
		}
		if e := s.sharedData.Peek(string(loader.appendID(nil, l.Tag))); e != nil {
			values[i] = e.Value.data
		}
	}
	return values
}
