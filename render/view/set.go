package view

import (
	"errors"
	"html/template"
	"maps"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/weir/weir/render/view/internal/value"
)

// A Set is the views of a site. It is safe for concurrent use; to change a view, load a new Set.
// It stays compiled for only three tables of a locale, so give each catalog a Set of its own.
type Set struct {
	site    Site
	funcs   template.FuncMap
	callees map[string]*value.Func // funcs, for the compiler
	views   map[string]*View

	compiles, slowRenders atomic.Uint64
}

// Load reads and checks every view. Faults in views come back joined, each as an [*Error].
func Load(config Config) (*Set, error) {
	config = config.withDefaults()
	if err := config.validate(); err != nil {
		return nil, err
	}
	s := &Set{site: config.Site, funcs: maps.Clone(config.Funcs), callees: map[string]*value.Func{}, views: map[string]*View{}}
	for name, fn := range s.funcs {
		s.callees[name] = value.NewFunc(name, fn)
	}
	funcs := s.stockFuncs(new(env))
	files, err := readFiles(funcs, config.Files, config.Builtin)
	if err != nil {
		return nil, err
	}
	if err := s.build(files, funcs); err != nil {
		return nil, err
	}
	for _, v := range s.Views() {
		if v.info.Slow != "" {
			config.Logger.Warn("view cannot be compiled and will be slow", "view", v.name, "why", v.info.Slow)
		}
	}
	return s, nil
}

// build makes a view of each file. A layout or partial need not make sense on its own: it is then no view.
func (s *Set) build(files map[string]*file, funcs template.FuncMap) error {
	names := slices.Sorted(maps.Keys(files))
	units, faults := map[string]*unit{}, map[string]error{}
	for _, name := range names {
		units[name], faults[name] = link(files[name], files)
		if faults[name] == nil {
			faults[name] = s.add(units[name], funcs)
		}
	}
	reaches := func(from, to string) bool { return slices.Contains(units[from].files, files[to]) }
	var errs []error
	for _, name := range names {
		if faults[name] == nil || strings.HasPrefix(name, "layouts/") && errors.Is(faults[name], errNoTemplate) {
			continue
		}
		if !slices.ContainsFunc(names, func(user string) bool { return reaches(user, name) && !reaches(name, user) }) {
			errs = append(errs, faults[name])
		}
	}
	return joinDistinct(errs)
}

func (s *Set) add(u *unit, funcs template.FuncMap) (err error) {
	v := &View{set: s, name: u.files[0].name, unit: u}
	if _, v.trees, err = u.escape(funcs); err != nil {
		return err
	}
	if err := inspect(v); err != nil {
		return err
	}
	s.views[v.name] = v
	return nil
}

// View returns the view with a name such as "pages/index", or nil, whose Render fails.
func (s *Set) View(name string) *View { return s.views[name] }

// Views returns every view, sorted by name.
func (s *Set) Views() []*View {
	return slices.SortedFunc(maps.Values(s.views), func(a, b *View) int { return strings.Compare(a.name, b.name) })
}

// Stats are the numbers of a [Set].
type Stats struct {
	Views       int    `json:"views"`
	Programs    int    `json:"programs"` // compiled views in memory
	Compiles    uint64 `json:"compiles"`
	SlowRenders uint64 `json:"slow_renders"` // by html/template
}

// Stats returns the current numbers.
func (s *Set) Stats() Stats {
	stats := Stats{Views: len(s.views), Compiles: s.compiles.Load(), SlowRenders: s.slowRenders.Load()}
	for _, v := range s.views {
		stats.Programs += v.programs()
	}
	return stats
}
