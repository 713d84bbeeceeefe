package value

import (
	"fmt"
	"reflect"
)

// A Func is a function, or a method with its receiver as the first parameter.
type Func struct {
	name      string
	fn        reflect.Value
	params    []reflect.Type // a variadic one as its element
	variadic  bool
	receivers int
	usable    bool                                // it returns a value, or a value and an error
	typed     func([]reflect.Value) reflect.Value // calls it without reflect.Call, if its type is a common one
	getter    func(receiver reflect.Value) reflect.Value
}

// NewFunc prepares fn for calls.
func NewFunc(name string, fn any) *Func {
	f := &Func{name: name, fn: reflect.ValueOf(fn), typed: typedCall(fn)}
	t := f.fn.Type()
	for i := range t.NumIn() {
		f.params = append(f.params, t.In(i))
	}
	if f.variadic = t.IsVariadic(); f.variadic {
		f.params[len(f.params)-1] = t.In(t.NumIn() - 1).Elem()
	}
	f.usable = t.NumOut() == 1 || t.NumOut() == 2 && t.Out(1) == errorType
	return f
}

func typedCall(fn any) func([]reflect.Value) reflect.Value {
	type values = []reflect.Value
	switch fn := fn.(type) {
	case func() string:
		return func(values) reflect.Value { return reflect.ValueOf(fn()) }
	case func(string) string:
		return func(a values) reflect.Value { return reflect.ValueOf(fn(a[0].String())) }
	case func(string, string) string:
		return func(a values) reflect.Value { return reflect.ValueOf(fn(a[0].String(), a[1].String())) }
	case func(string, string) bool:
		return func(a values) reflect.Value { return reflect.ValueOf(fn(a[0].String(), a[1].String())) }
	case func(int) string:
		return func(a values) reflect.Value { return reflect.ValueOf(fn(int(a[0].Int()))) }
	case func(int) int:
		return func(a values) reflect.Value { return Int(fn(int(a[0].Int()))) }
	case func(int, int) int:
		return func(a values) reflect.Value { return Int(fn(int(a[0].Int()), int(a[1].Int()))) }
	case func(float64) string:
		return func(a values) reflect.Value { return reflect.ValueOf(fn(a[0].Float())) }
	case func(any) string:
		return func(a values) reflect.Value { return reflect.ValueOf(fn(a[0].Interface())) }
	}
	return nil
}

// Accepts checks that f can be called with n arguments, not counting a receiver.
func (f *Func) Accepts(n int) error {
	switch want := len(f.params) - f.receivers; {
	case f.variadic && n < want-1:
		return fmt.Errorf("wrong number of args for %s: want at least %d got %d", f.name, want-1, n)
	case !f.variadic && n != want:
		return fmt.Errorf("wrong number of args for %s: want %d got %d", f.name, want, n)
	case !f.usable:
		return fmt.Errorf("%s must return a value, or a value and an error", f.name)
	}
	return nil
}

// Param is the type of argument i, not counting a receiver.
func (f *Func) Param(i int) reflect.Type {
	return f.params[min(i+f.receivers, len(f.params)-1)]
}

// Call calls f with arguments that Accepts and Convert have passed.
func (f *Func) Call(args []reflect.Value) (reflect.Value, error) {
	if f.typed != nil {
		return f.typed(args), nil
	}
	results := f.fn.Call(args)
	if len(results) == 2 && !results[1].IsNil() {
		return reflect.Value{}, fmt.Errorf("error calling %s: %w", f.name, results[1].Interface().(error))
	}
	if results[0].Type() == valueType {
		return results[0].Interface().(reflect.Value), nil
	}
	return results[0], nil
}

func (f *Func) callMethod(receiver reflect.Value) (reflect.Value, error) {
	if f.getter != nil {
		return f.getter(receiver), nil
	}
	if err := f.Accepts(0); err != nil {
		return reflect.Value{}, err
	}
	return f.Call([]reflect.Value{receiver})
}
