package value

import (
	"reflect"
	"unsafe"
)

// Borrow returns b as a string without copying. b must not change while the string is in use.
func Borrow(b []byte) string { return unsafe.String(unsafe.SliceData(b), len(b)) }

// getter returns a direct call of a method that has a pointer receiver, no
// parameters and one basic result, and nil for any other method.
func getter(method reflect.Method) func(reflect.Value) reflect.Value {
	t := method.Type
	if t.NumIn() != 1 || t.In(0).Kind() != reflect.Pointer || t.NumOut() != 1 {
		return nil
	}
	switch t.Out(0) {
	case stringType:
		return getterOf[string](method.Func)
	case basicTypes[reflect.Bool]:
		return getterOf[bool](method.Func)
	case basicTypes[reflect.Int]:
		return getterOf[int](method.Func)
	case basicTypes[reflect.Int64]:
		return getterOf[int64](method.Func)
	case basicTypes[reflect.Float64]:
		return getterOf[float64](method.Func)
	}
	return nil
}

// getterOf calls a func(*T) R as a func(unsafe.Pointer) R: all pointers are passed alike.
func getterOf[R any](fn reflect.Value) func(reflect.Value) reflect.Value {
	var call func(unsafe.Pointer) R
	reflect.NewAt(fn.Type(), unsafe.Pointer(&call)).Elem().Set(fn)
	return func(receiver reflect.Value) reflect.Value { return reflect.ValueOf(call(receiver.UnsafePointer())) }
}
