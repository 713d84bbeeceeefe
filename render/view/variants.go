package view

import (
	"slices"
	"sync"
	"sync/atomic"

	"github.com/weir/weir/i18n"
	"github.com/weir/weir/i18n/cldr"
)

const (
	// maxFoldedLinks is how many routes of one view get a variant of their own in
	// a locale. The rest share one that writes the links on each render.
	maxFoldedLinks = 4
	// hotRenders is how many renders by the general program earn a variant a specialized one. Fewer would
	// compile for pages that a crawler soon leaves; BenchmarkCompile and BenchmarkPages give the two costs.
	hotRenders = 32
)

// A localeState is a view's variants in one locale.
type localeState struct {
	locale   *cldr.Locale
	mu       sync.Mutex // held to add a variant, and to bind or compile for one
	unfolded variant    // for renders whose links are not folded
	routes   atomic.Pointer[[]*variant]
}

// A variant is what a program is specialized for: a view, a locale and perhaps one page's links.
type variant struct {
	canonical string                  // of the links
	bound     atomic.Pointer[binding] // nil until it is hot, and after eviction
	renders   atomic.Int32            // by the general program, since the last try to specialize
	used      atomic.Bool             // since the budget last looked
}

// A binding says that a program is right for a table and links, under the Site of the Set that holds it.
type binding struct {
	program    *program
	generation uint64 // of the table; 0 for a program from the previous Set that has not been checked
	links      *Links
	misses     []*i18n.Miss // by dependency
}

func (b *binding) serves(table *i18n.Table, links *Links) bool {
	return b != nil && b.generation == table.Generation() && b.links == links
}

// bind returns the program that renders for a scope.
func (v *View) bind(scope *Scope) (*binding, *cldr.Locale) {
	if scope.Preview || scope.Strict || scope.Origin != "" {
		return v.general(scope.Strict), cldr.For(scope.Table.Locale())
	}
	state := v.state(scope.Table.Locale())
	x, links := &state.unfolded, (*Links)(nil)
	if v.info.Links && scope.Links != nil && scope.Links.Fixed {
		if route := state.route(scope.Links.Canonical); route != nil {
			x, links = route, scope.Links
		}
	}
	b := x.bound.Load()
	if !b.serves(scope.Table, links) {
		if b = v.specialize(state, x, scope.Table, links); b == nil {
			return v.general(false), state.locale
		}
	}
	if !x.used.Load() {
		x.used.Store(true)
	}
	return b, state.locale
}

// general returns the program that serves every locale.
func (v *View) general(strict bool) *binding {
	once := &v.generalProgram
	if strict {
		once = &v.strictProgram
	}
	once.Do(func() {
		v.set.compiles.Add(1)
		once.Store(v.compileGeneral(strict))
	})
	return once.Load()
}

func (v *View) state(locale string) *localeState {
	state, ok := v.locales.Load(locale)
	if !ok {
		state, _ = v.locales.LoadOrStore(locale, &localeState{locale: cldr.For(locale)})
	}
	return state.(*localeState)
}

func (s *localeState) variants() []*variant {
	if routes := s.routes.Load(); routes != nil {
		return *routes
	}
	return nil
}

// route returns the variant for a page's links, or nil if other pages have taken them all.
func (s *localeState) route(canonical string) *variant {
	for {
		seen := s.routes.Load()
		var routes []*variant
		if seen != nil {
			routes = *seen
		}
		for _, x := range routes {
			if x.canonical == canonical {
				return x
			}
		}
		if len(routes) == maxFoldedLinks {
			return nil
		}
		s.routes.CompareAndSwap(seen, new(append(slices.Clip(routes), &variant{canonical: canonical})))
	}
}

// specialize binds x's program to a new table or links if all that it folded is the same, or else
// compiles another. It returns nil if x has not earned one.
func (v *View) specialize(state *localeState, x *variant, table *i18n.Table, links *Links) *binding {
	state.mu.Lock()
	defer state.mu.Unlock()
	budget, old := &v.set.budget, x.bound.Load()
	if old.serves(table, links) {
		return old
	}
	if old != nil && (old.generation != 0 || old.program.fits(v.set.site)) {
		if b := old.program.bind(table, links); b != nil {
			x.bound.CompareAndSwap(old, b) // unless it was evicted meanwhile
			return b
		}
	}
	// A request that began before an edit must not undo the work of one that began after it.
	eager := budget.ample() && (old == nil || old.generation < table.Generation())
	if !eager && x.renders.Add(1) < hotRenders {
		return nil
	}
	if x.renders.Store(0); old == nil && !budget.makeRoom() {
		return nil
	}
	v.set.compiles.Add(1)
	b := v.compileFor(table, state.locale, links)
	budget.store(x, b)
	return b
}

// inherit takes the programs that previous has used. Each is checked on its first render.
func (v *View) inherit(previous *View) {
	take := func(from *variant, to func() *variant) {
		if b := from.bound.Load(); b != nil && b.generation != 0 && !v.set.budget.full() {
			v.set.budget.store(to(), &binding{program: b.program})
		}
	}
	for key, value := range previous.locales.Range {
		locale, old := key.(string), value.(*localeState)
		take(&old.unfolded, func() *variant { return &v.state(locale).unfolded })
		for _, x := range old.variants() {
			take(x, func() *variant { return v.state(locale).route(x.canonical) })
		}
	}
}
