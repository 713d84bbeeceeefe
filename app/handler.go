package app

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"sync"

	"github.com/weir/weir/i18n/message"
	"github.com/weir/weir/internal/release"
	"github.com/weir/weir/render"
	"github.com/weir/weir/render/view"
)

// handler is a view of one release, with all that supplies its data.
type handler struct {
	load    Loader
	view    *view.View
	info    view.Info
	data    any // the dot when there is no loader
	limiter *render.Limiter

	// Each name in info.Shared has either a value from a file or a loader, at its own index.
	sharedFiles   []any
	sharedLoaders []*sharedLoader // nil if there is none at all
	// personal says that the view shows shared data that is the visitor's own.
	personal    bool
	isErrorPage bool // it does without shared data that fails to load

	blocks sync.Map // of *handler, by name
}

func (s *Site) newHandler(live *liveRelease, v *view.View, load Loader, lane string) *handler {
	h := &handler{view: v, info: v.Info(), data: live.Data[v.Name()], limiter: s.lanes.Lane(lane)}
	if load != nil {
		h.load = h.notingLinks(load)
	}
	for i, name := range h.info.Shared {
		l := s.sharedLoader(name)
		if l == nil {
			h.sharedFiles = append(h.sharedFiles, live.Shared[name])
			continue
		}
		if h.sharedFiles = append(h.sharedFiles, nil); h.sharedLoaders == nil {
			h.sharedLoaders = make([]*sharedLoader, len(h.info.Shared))
		}
		h.sharedLoaders[i], h.personal = l, h.personal || l.lifetime == 0
	}
	return h
}

// blockHandler returns the handler of one block of h's view.
func (s *Site) blockHandler(live *liveRelease, h *handler, name string) (*handler, error) {
	if known, ok := h.blocks.Load(name); ok {
		return known.(*handler), nil
	}
	block, err := h.view.Block(name)
	if err != nil {
		return nil, err
	}
	known, _ := h.blocks.LoadOrStore(strings.Clone(name), s.newHandler(live, block, nil, ""))
	return known.(*handler), nil
}

// viewHandler returns the handler of a view that is no page, or nil if there is no such view.
func (s *Site) viewHandler(live *liveRelease, name string) *handler {
	if known, ok := live.handlers.Load(name); ok {
		return known.(*handler)
	}
	v := live.Views.View(name)
	if v == nil {
		return nil
	}
	h := s.newHandler(live, v, nil, "")
	h.isErrorPage = strings.HasPrefix(name, errorsFolder)
	known, _ := live.handlers.LoadOrStore(v.Name(), h)
	return known.(*handler)
}

// checkViews refuses a release whose views use shared data that nothing supplies, or lack a page's blocks.
func (s *Site) checkViews(r *release.Release, declared declarations) error {
	problems := r.MissingShared(func(name string) bool { return s.sharedLoader(name) != nil })
	refuse := func(v *view.View, format string, args ...any) {
		problems = append(problems, release.Problem{Severity: message.Error, Code: "broken-view", File: release.FileOf(v), Text: fmt.Sprintf(format, args...)})
	}
	for _, p := range r.Pages {
		d := cmp.Or(declared[p.Path], &declaredPath{})
		for _, name := range d.blocks {
			_, err := p.View.Block(name)
			if errors.Is(err, view.ErrNoBlock) && d.post != nil && d.post.view != "" {
				_, err = r.Views.View(d.post.view).Block(name)
			}
			if err != nil {
				refuse(p.View, "page %s: %v", p.Path, err)
			}
		}
	}
	if problems == nil {
		return nil
	}
	return &release.Error{Problems: problems}
}
