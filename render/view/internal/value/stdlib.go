package value

import (
	"errors"
	"fmt"
	"io"
	"reflect"
	"slices"
	"strings"
	"sync"
	"text/template"
)

// An exchange is the dot of a one-line template. Its methods pass values in and out unchanged.
type exchange struct {
	args  []reflect.Value
	yield func(index, element reflect.Value) bool
}

func (x *exchange) Arg(i int) reflect.Value { return x.args[i] }

func (x *exchange) Yield(index, element reflect.Value) bool { return x.yield(index, element) }

func oneLiner(text string) func() *template.Template {
	return sync.OnceValue(func() *template.Template { return template.Must(template.New("").Parse(text)) })
}

func (x *exchange) run(t *template.Template) error {
	err := t.Execute(io.Discard, x)
	if err == nil {
		return nil
	}
	if cause := errors.Unwrap(errors.Unwrap(err)); cause != nil {
		return cause
	}
	_, cause, _ := strings.Cut(err.Error(), ">: ") // what precedes it is a position in the one-liner
	return errors.New(cause)
}

func stdBuiltin(name string, n int) Builtin {
	call := name
	for i := range n {
		call += fmt.Sprintf(" (.Arg %d)", i)
	}
	t := oneLiner("{{.Yield 0 (" + call + ")}}")
	return func(args []reflect.Value) (result reflect.Value, err error) {
		// The one-liner's parentheses would open an interface, which only slice can tell.
		if name == "slice" && n > 1 && slices.ContainsFunc(args[1:], func(v reflect.Value) bool { return v.Kind() == reflect.Interface }) {
			return result, errors.New("error calling slice: cannot index slice/array with type interface {}")
		}
		x := exchange{slices.Clone(args), func(_, v reflect.Value) bool { result = v; return true }}
		if err := x.run(t()); err != nil {
			return result, fmt.Errorf("error calling %s: %w", name, err)
		}
		return result, nil
	}
}

var (
	stdRange        = oneLiner("{{range .Arg 0}}{{if not ($.Yield 0 .)}}{{break}}{{end}}{{end}}")
	stdIndexedRange = oneLiner("{{range $i, $_ := .Arg 0}}{{if not ($.Yield $i .)}}{{break}}{{end}}{{end}}")
)

// Range calls yield for each element of anything that a template can range
// over, until it returns false. indexed says that the loop declares two variables.
func Range(v reflect.Value, indexed bool, yield func(index, element reflect.Value) bool) error {
	switch {
	case !v.IsValid():
	case v.Kind() == reflect.Int && !indexed && v.Type() == basicTypes[reflect.Int]:
		for i := 0; i < int(v.Int()) && yield(reflect.Value{}, Int(i)); i++ {
		}
	case v.Kind() == reflect.Map && v.Type().Key().Kind() == reflect.String:
		keys := v.MapKeys()
		slices.SortFunc(keys, func(a, b reflect.Value) int { return strings.Compare(a.String(), b.String()) })
		for i := 0; i < len(keys) && yield(keys[i], v.MapIndex(keys[i])); i++ {
		}
	case indexed:
		return (&exchange{[]reflect.Value{v}, yield}).run(stdIndexedRange())
	default:
		return (&exchange{[]reflect.Value{v}, yield}).run(stdRange())
	}
	return nil
}
