package view

import (
	"bytes"
	"html/template"
	"io"
	"maps"
	"reflect"

	"github.com/weir/weir/i18n/cldr"
)

// An executor is a template of html/template or text/template.
type executor interface {
	Execute(w io.Writer, data any) error
}

// An interpreter runs a view on the standard library. Its functions are
// bound to its env, so it serves one render at a time.
type interpreter struct {
	env      env
	template executor
}

// withViewFunctions returns the view functions, working on e, and the user's. e may be nil if they are only to be parsed.
func (u *userFuncs) withViewFunctions(e *env) template.FuncMap {
	funcs := make(template.FuncMap, len(functions)+len(u.plain))
	for name, fn := range functions {
		funcs[name] = func(args ...any) (any, error) {
			values := make([]reflect.Value, len(args))
			for i, arg := range args {
				values[i] = reflect.ValueOf(arg)
			}
			return fn.call(e, values)
		}
	}
	maps.Copy(funcs, u.plain)
	return funcs
}

func (v *View) interpret(out *Output, scope *Scope, data any) (err error) {
	in, _ := v.interpreters.Get().(*interpreter)
	if in == nil {
		in = new(interpreter)
		if in.template, err = v.linked.prepare(v.funcs.withViewFunctions(&in.env)); err != nil {
			return err
		}
	}
	in.env.enter(v, scope, cldr.For(scope.Table.Locale()))
	page := &out.frame.page
	page.Reset(nil)
	buffer := bytes.NewBuffer(page.Bytes)
	err = in.template.Execute(buffer, data)
	page.Bytes, out.frame.env.report, in.env = buffer.Bytes(), in.env.report, env{}
	v.interpreters.Put(in)
	if err != nil {
		return templateError(err, v.linked.files[0].path)
	}
	return nil
}
