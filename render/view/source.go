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

	info   Info
	assets []assetUse

	generalProgram, strictProgram lazyProgram
	interpreters                  sync.Pool // of *interpreter
}

type lazyProgram struct {
	sync.Once
	atomic.Pointer[binding]
}

func newSource(l *linked, funcs *userFuncs) (_ *source, err error) {
	s := &source{linked: l, funcs: funcs}
	if _, s.trees, err = l.prepare(nil); err != nil {
		return nil, err
	}
	return s, s.inspect()
}
