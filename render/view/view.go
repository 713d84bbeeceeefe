package view

import (
	"errors"
	"fmt"
	"reflect"
	"strings"
	"sync"
)

// ErrNoBlock means that a view has no block or define with the name that was asked for.
var ErrNoBlock = errors.New("no such block")

// A View is one file with the layouts and partials that it reaches.
type View struct {
	set  *Set
	name string
	*source

	locales sync.Map // of *localeState, by tag
	blocks  sync.Map // of *View, by name
}

// Name returns the file's path: without its extension if that is .html, and with it otherwise.
func (v *View) Name() string { return v.name }

// Block returns a part of the view as a view of its own: a block, define or partial that the view reaches,
// or a define in its files that it never calls. The part's dot is the data given to its Render.
func (v *View) Block(name string) (*View, error) {
	if v == nil {
		return nil, errNoView
	}
	if block, ok := v.blocks.Load(name); ok {
		return block.(*View), nil
	}
	return v.addBlock(strings.Clone(name), nil)
}

func (v *View) addBlock(name string, previous *View) (*View, error) {
	l := v.linked.from(name)
	if l == nil {
		return nil, fmt.Errorf("view: %w %q in %s", ErrNoBlock, name, v.name)
	}
	if err := l.resolve(v.set.files); err != nil {
		return nil, err
	}
	block, err := v.set.newView(l, previous)
	if err != nil {
		return nil, err
	}
	kept, _ := v.blocks.LoadOrStore(name, block)
	return kept.(*View), nil
}

var errNoView = errors.New("view: no such view")

// Info returns what the view uses. Do not change its slices.
func (v *View) Info() Info { return v.info }

// Render replaces the content of out with the page for data. After an error,
// which is an [*Error] if the view is at fault, out is empty.
func (v *View) Render(out *Output, scope *Scope, data any) (err error) {
	switch {
	case v == nil:
		err = errNoView
	case scope == nil || scope.Table == nil:
		err = errors.New("view: Scope.Table is nil")
	case v.info.Slow != "":
		v.set.slowRenders.Add(1)
		err = v.interpret(out, scope, data)
	default:
		dot, ok := data.(reflect.Value)
		if !ok {
			dot = reflect.ValueOf(data)
		}
		b, locale := v.bind(scope)
		out.frame.env.enter(v, scope, locale)
		err = out.frame.run(b, dot)
	}
	if err != nil {
		out.reset()
	}
	return err
}
