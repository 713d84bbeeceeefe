package view

import (
	"errors"
	"maps"
	"slices"
	"strings"
	"sync/atomic"
)

// A Set is the views of a site. It is safe for concurrent use; to change a view, load a new Set.
// It stays specialized for one table of each locale, so give each catalog a Set of its own.
type Set struct {
	site  Site
	funcs *userFuncs
	files map[string]*file
	views map[string]*View

	budget                budget
	compiles, slowRenders atomic.Uint64
}

// Load reads and checks every view. Faults in views come back joined, each as an [*Error].
// It never calls [Config.Site], which may therefore be completed afterwards.
func Load(config Config) (*Set, error) {
	config = config.withDefaults()
	if config.MaxCompiled < 0 {
		return nil, errors.New("view: Config.MaxCompiled is negative")
	}
	funcs, err := newUserFuncs(config.Funcs)
	if err != nil {
		return nil, err
	}
	previous := config.Previous
	if previous == nil || !previous.funcs.same(funcs) {
		previous = new(Set)
	}
	s := &Set{site: config.Site, funcs: funcs, views: map[string]*View{}, budget: budget{limit: config.MaxCompiled}}
	if s.files, err = readFiles(funcs.withViewFunctions(nil), previous.files, config.Files, config.Builtin); err != nil {
		return nil, err
	}
	if err := s.build(previous); err != nil {
		return nil, err
	}
	for _, v := range s.Views() {
		if v.info.Slow != "" {
			config.Logger.Warn("view cannot be compiled and will be slow", "view", v.name, "why", v.info.Slow)
		}
	}
	return s, nil
}

// For returns the same views with the addresses of another site. It reads no file.
func (s *Set) For(site Site) *Set {
	next := &Set{site: site, funcs: s.funcs, files: s.files, views: map[string]*View{}, budget: budget{limit: s.budget.limit}}
	_ = next.build(s) // s was built from the same files
	return next
}

// build makes a view of each file. A layout or partial need not make sense on its own: it is then no view.
func (s *Set) build(previous *Set) error {
	names := slices.Sorted(maps.Keys(s.files))
	links, faults := map[string]*linked{}, map[string]error{}
	for _, name := range names {
		if links[name], faults[name] = link(s.files[name], s.files); faults[name] != nil {
			continue
		}
		var v *View
		if v, faults[name] = s.newView(links[name], previous.views[name]); v != nil {
			s.views[name] = v
		}
	}
	reaches := func(from, to string) bool { return slices.Contains(links[from].files, s.files[to]) }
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

// newView makes a view, from what the previous one of that name has built if their files are the same.
func (s *Set) newView(l *linked, previous *View) (_ *View, err error) {
	v := &View{set: s, name: l.files[0].name}
	var former *source
	if previous != nil {
		former = previous.source
	}
	if former == nil || !slices.Equal(former.linked.files, l.files) || !maps.Equal(former.linked.trees, l.trees) {
		if v.source, err = newSource(l, s.funcs, former); err != nil {
			return nil, err
		}
		return v, nil
	}
	v.source = former
	v.inherit(previous)
	for name, block := range previous.blocks.Range {
		_, _ = v.addBlock(name.(string), block.(*View)) // if it is broken now, Block will say so
	}
	return v, nil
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
	Programs    int    `json:"programs"`     // compiled views in memory, general and specialized
	Bytes       int64  `json:"bytes"`        // an estimate for the specialized ones, which Config.MaxCompiled bounds
	Compiles    uint64 `json:"compiles"`     // by this Set
	SlowRenders uint64 `json:"slow_renders"` // by html/template
}

// Stats returns the current numbers.
func (s *Set) Stats() Stats {
	stats := Stats{
		Views: len(s.views), Programs: s.budget.programs(), Bytes: s.budget.bytes.Load(),
		Compiles: s.compiles.Load(), SlowRenders: s.slowRenders.Load(),
	}
	for _, v := range s.views {
		if v.generalProgram.Load() != nil {
			stats.Programs++
		}
	}
	return stats
}
