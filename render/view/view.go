package view

import (
	"errors"
	"reflect"
	"sync"
	"text/template/parse"
)

// A View is one file with the layouts and partials that it reaches.
type View struct {
	set   *Set
	name  string
	unit  *unit
	trees map[string]*parse.Tree // escaped

	info   Info
	assets []assetUse

	editions sync.Map  // of *edition, by locale
	stock    sync.Pool // of *stockView
}

// Name returns the file's path without its extension.
func (v *View) Name() string { return v.name }

// Info returns what the view uses. Do not change its slices.
func (v *View) Info() Info { return v.info }

// Render replaces the content of out with the page for data. After an error,
// which is an [*Error] if the view is at fault, out is empty.
func (v *View) Render(out *Output, scope *Scope, data any) (err error) {
	switch {
	case v == nil:
		err = errors.New("view: no such view")
	case scope == nil || scope.Table == nil:
		err = errors.New("view: Scope.Table is nil")
	case v.info.Slow != "":
		v.set.slowRenders.Add(1)
		err = v.renderStock(out, scope, data)
	default:
		dot, ok := data.(reflect.Value)
		if !ok {
			dot = reflect.ValueOf(data)
		}
		err = out.frame.run(v.bind(scope), scope, dot)
	}
	if err != nil {
		out.frame.page.Reset(nil)
	}
	return err
}
