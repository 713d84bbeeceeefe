package view

import (
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"weak"

	"github.com/weir/weir/i18n"
	"github.com/weir/weir/i18n/cldr"
)

// maxFoldedLinks is how many routes of one view get a program of their own in
// a locale. The rest share one that writes the links on each render.
const maxFoldedLinks = 4

// An edition is a view's programs for one locale.
type edition struct {
	locale *cldr.Locale
	mu     sync.Mutex // held to compile and to replace state
	state  atomic.Pointer[editionState]
}

type editionState struct {
	folded   []*Links
	bindings []*binding // newest first
}

// A binding says that a program is right for a table. It does not keep the table alive.
type binding struct {
	table   weak.Pointer[i18n.Table]
	program *program
	misses  []*i18n.Miss // by dependency
}

// bind returns the program for the scope, compiling it if need be.
func (v *View) bind(scope *Scope) *binding {
	links := scope.Links
	if !v.info.Links || links == nil || !links.Fixed {
		links = nil
	}
	if scope.Preview {
		return v.compile(scope.Table, cldr.For(scope.Table.Locale()), nil)
	}
	e := v.edition(scope.Table.Locale())
	if b := e.state.Load().find(scope.Table, links); b != nil {
		return b
	}
	return e.add(v, scope.Table, links)
}

func (v *View) edition(locale string) *edition {
	e, ok := v.editions.Load(locale)
	if !ok {
		fresh := &edition{locale: cldr.For(locale)}
		fresh.state.Store(new(editionState))
		e, _ = v.editions.LoadOrStore(locale, fresh)
	}
	return e.(*edition)
}

// foldable returns links if they have, or can get, a program of their own.
func (s *editionState) foldable(links *Links) *Links {
	if len(s.folded) < maxFoldedLinks || slices.Contains(s.folded, links) {
		return links
	}
	return nil
}

func (s *editionState) find(table *i18n.Table, links *Links) *binding {
	links = s.foldable(links)
	for _, b := range s.bindings {
		if b.program.links == links && b.table.Value() == table {
			return b
		}
	}
	return nil
}

// add binds a new table: to an earlier program if no message in it has changed, else to a new one.
func (e *edition) add(v *View, table *i18n.Table, links *Links) *binding {
	e.mu.Lock()
	defer e.mu.Unlock()
	next := *e.state.Load()
	if b := next.find(table, links); b != nil {
		return b
	}
	if links = next.foldable(links); links != nil && !slices.Contains(next.folded, links) {
		next.folded = append(slices.Clip(next.folded), links)
	}
	var bound *binding
	for _, earlier := range next.bindings {
		if bound == nil && earlier.program.links == links {
			bound = earlier.program.bind(table)
		}
	}
	if bound == nil {
		bound = v.compile(table, e.locale, links)
	}
	next.bindings = append([]*binding{bound}, next.bindings...)
	e.store(next)
	runtime.AddCleanup(table, sweep, weak.Make(e))
	return bound
}

// maxBindings bounds the tables bound for one set of links: the newest stay, and the oldest, which
// may be one that the others were transformed from. Waiting for the collector is no bound, since
// reading a weak pointer while it marks keeps the table for another cycle.
const maxBindings = 3

// store drops the bindings of tables that are old or gone, except the newest for each
// set of links, whose program may well suit the next table.
func (e *edition) store(state editionState) {
	var kept []*binding
	newer, last := map[*Links]int{}, map[*Links]*binding{}
	for _, b := range state.bindings {
		links := b.program.links
		if newer[links] > 0 && b.table.Value() == nil {
			continue
		}
		if newer[links]++; newer[links] > maxBindings {
			kept = slices.DeleteFunc(kept, func(k *binding) bool { return k == last[links] })
		}
		kept, last[links] = append(kept, b), b
	}
	state.bindings = kept
	e.state.Store(&state)
}

func sweep(pointer weak.Pointer[edition]) {
	if e := pointer.Value(); e != nil {
		e.mu.Lock()
		defer e.mu.Unlock()
		e.store(*e.state.Load())
	}
}

func (v *View) programs() int {
	distinct := map[*program]bool{}
	for _, e := range v.editions.Range {
		for _, b := range e.(*edition).state.Load().bindings {
			distinct[b.program] = true
		}
	}
	return len(distinct)
}
