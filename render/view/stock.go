package view

import (
	"bytes"
	"html/template"
	"maps"
	"reflect"

	"github.com/weir/weir/i18n/cldr"
)

// A stockView is a view on html/template's own executor. Its functions are
// bound to its env, so it serves one render at a time.
type stockView struct {
	env      env
	template *template.Template
}

// stockFuncs returns the view functions, working on e, and the user's.
func (s *Set) stockFuncs(e *env) template.FuncMap {
	funcs := make(template.FuncMap, len(functions)+len(s.funcs))
	maps.Copy(funcs, s.funcs)
	for name, fn := range functions {
		funcs[name] = func(args ...any) (any, error) {
			values := make([]reflect.Value, len(args))
			for i, arg := range args {
				values[i] = reflect.ValueOf(arg)
			}
			return fn.call(e, values)
		}
	}
	return funcs
}

func (v *View) renderStock(out *Output, scope *Scope, data any) (err error) {
	stock, _ := v.stock.Get().(*stockView)
	if stock == nil {
		stock = new(stockView)
		if stock.template, _, err = v.unit.escape(v.set.stockFuncs(&stock.env)); err != nil {
			return err
		}
	}
	stock.env.enter(scope, v.set.site, cldr.For(scope.Table.Locale()))
	page := &out.frame.page
	page.Reset(nil)
	buffer := bytes.NewBuffer(page.Bytes)
	err = stock.template.Execute(buffer, data)
	page.Bytes, out.frame.env.timed, stock.env = buffer.Bytes(), stock.env.timed, env{}
	v.stock.Put(stock)
	if err != nil {
		return templateError(err, v.unit.files[0].path)
	}
	return nil
}
