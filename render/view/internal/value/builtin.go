package value

import (
	"cmp"
	"reflect"
)

// A Builtin is a predefined function of text/template that takes values of any type.
type Builtin func(args []reflect.Value) (reflect.Value, error)

// NewBuiltin returns the predefined function with that name, for calls with n arguments.
func NewBuiltin(name string, n int) Builtin {
	std := stdBuiltin(name, n)
	var quick func([]reflect.Value) (reflect.Value, bool)
	switch {
	case name == "len" && n == 1:
		quick = length
	case name == "index" && n >= 2:
		quick = index
	case name == "slice" && (n == 2 || n == 3):
		quick = slice
	case name == "eq" && n >= 2, orders[name] != 0 && n == 2:
		quick = comparison(orders[name])
	default:
		return std
	}
	return func(args []reflect.Value) (reflect.Value, error) {
		if result, ok := quick(args); ok {
			return result, nil
		}
		return std(args)
	}
}

func length(args []reflect.Value) (reflect.Value, bool) {
	switch v := Indirect(args[0]); v.Kind() {
	case reflect.Slice, reflect.String, reflect.Map, reflect.Array:
		return Int(v.Len()), true
	}
	return reflect.Value{}, false
}

func index(args []reflect.Value) (reflect.Value, bool) {
	v := args[0]
	for _, key := range args[1:] {
		v, key = Indirect(v), Concrete(key)
		switch {
		case v.Kind() == reflect.Slice && key.CanInt() && uint64(key.Int()) < uint64(v.Len()):
			v = v.Index(int(key.Int()))
		case v.Kind() == reflect.Map && key.IsValid() && key.Type() == v.Type().Key():
			element := v.Type().Elem()
			if v = v.MapIndex(key); !v.IsValid() {
				v = reflect.Zero(element)
			}
		default:
			return v, false
		}
	}
	return v, true
}

func slice(args []reflect.Value) (reflect.Value, bool) {
	v := Concrete(args[0])
	if v.Kind() != reflect.Slice && v.Kind() != reflect.String {
		return v, false
	}
	bounds := [2]int64{0, int64(v.Len())}
	for i, arg := range args[1:] {
		if !arg.CanInt() {
			return v, false
		}
		bounds[i] = arg.Int()
	}
	if bounds[0] < 0 || bounds[0] > bounds[1] || bounds[1] > int64(v.Len()) {
		return v, false
	}
	return v.Slice(int(bounds[0]), int(bounds[1])), true
}

// An order is a set of outcomes of a comparison.
type order uint8

const (
	less order = 1 << iota
	equal
	greater
)

var orders = map[string]order{
	"eq": equal, "ne": less | greater, "lt": less, "le": less | equal, "gt": greater, "ge": greater | equal,
}

func comparison(want order) func([]reflect.Value) (reflect.Value, bool) {
	equality := want == orders["eq"] || want == orders["ne"]
	return func(args []reflect.Value) (reflect.Value, bool) {
		for _, arg := range args[1:] {
			got := compare(Concrete(args[0]), Concrete(arg), equality)
			if got == 0 || got&want != 0 {
				return reflect.ValueOf(true), got != 0
			}
		}
		return reflect.ValueOf(false), true
	}
}

// compare orders two values of the same basic kind, and returns 0 for any others.
// With equality, any order may stand for "not equal".
func compare(a, b reflect.Value, equality bool) order {
	switch {
	case a.Kind() == reflect.String && b.Kind() == reflect.String:
		return orderOf(a.String(), b.String())
	case a.CanInt() && b.CanInt():
		return orderOf(a.Int(), b.Int())
	case a.CanFloat() && b.CanFloat():
		return orderOf(a.Float(), b.Float())
	case a.CanUint() && b.CanUint():
		return orderOf(a.Uint(), b.Uint())
	case a.CanUint() && b.CanInt() && b.Int() >= 0:
		return orderOf(a.Uint(), uint64(b.Int()))
	case equality && a.Kind() == reflect.Bool && b.Kind() == reflect.Bool:
		if a.Bool() == b.Bool() {
			return equal
		}
		return greater
	case equality && a.IsValid() != b.IsValid() && (a.Kind() == reflect.String || b.Kind() == reflect.String):
		return greater // a missing map entry against text
	}
	return 0
}

// orderOf calls NaN greater than everything and everything greater than NaN, as text/template does.
func orderOf[T cmp.Ordered](a, b T) order {
	switch {
	case a == b:
		return equal
	case a < b:
		return less
	}
	return greater
}
