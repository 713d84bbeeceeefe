package view

import (
	"sync"
	"sync/atomic"
	"text/template/parse"
)

// A source is a view as far as its files decide it: linked, escaped and inspected.
// It knows no Site and no table, so one Set hands it on to the next.
type source struct {
	linked *linked
	funcs  *userFuncs
	trees  map[string]*parse.Tree // escaped

	// selfContained has the defines that the next source may keep (reuse.go), and the trees that each reaches.
	selfContained map[string][]string

	info   Info
	assets []assetUse

	generalProgram, strictProgram lazyProgram
	interpreters                  sync.Pool // of *interpreter
}

type lazyProgram struct {
	sync.Once
	atomic.Pointer[binding]
}

// newSource takes what it can from previous, which may be nil.
func newSource(l *linked, funcs *userFuncs, previous *source) (*source, error) {
	s := &source{linked: l, funcs: funcs}
	if err := s.escape(previous); err != nil {
		return nil, err
	}
	return s, s.inspect()
}
