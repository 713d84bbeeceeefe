package view

import (
	"fmt"
	"html/template"
	"maps"
	"reflect"

	"github.com/weir/weir/render/view/internal/value"
)

// Pure declares that a function in [Config.Funcs] gives the same result whenever it gets the same arguments,
// and does nothing else. A view that calls it can be cached, and a call with constant arguments may run only once.
//
//	Funcs: template.FuncMap{"upper": view.Pure(strings.ToUpper)}
func Pure(function any) any { return pureFunc{function} }

type pureFunc struct{ function any }

// userFuncs are Config.Funcs, ready for html/template and for the compiler.
type userFuncs struct {
	plain   template.FuncMap
	callees map[string]*value.Func
	pure    map[string]bool
}

func newUserFuncs(funcs template.FuncMap) (_ *userFuncs, err error) {
	u := &userFuncs{template.FuncMap{}, map[string]*value.Func{}, map[string]bool{}}
	for name, fn := range funcs {
		if builtin := functions[name]; builtin != nil && !builtin.replaceable {
			return nil, fmt.Errorf("view: Config.Funcs: %q is already a view function", name)
		}
		if marked, ok := fn.(pureFunc); ok {
			fn, u.pure[name] = marked.function, true
		}
		u.plain[name] = fn
	}
	defer func() {
		if fault := recover(); fault != nil {
			err = fmt.Errorf("view: Config.Funcs: %v", fault)
		}
	}()
	template.New("").Funcs(u.plain) // its only way to refuse one is to panic
	for name, fn := range u.plain {
		u.callees[name] = value.NewFunc(name, fn)
	}
	return u, nil
}

// same compares as much as Go can: two closures of one function look alike.
func (u *userFuncs) same(other *userFuncs) bool {
	return maps.Equal(u.pure, other.pure) &&
		maps.EqualFunc(u.plain, other.plain, func(a, b any) bool { return reflect.ValueOf(a).Pointer() == reflect.ValueOf(b).Pointer() })
}
