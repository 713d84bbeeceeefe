//go:build !weir_nounsafe

package value

import (
	"reflect"
	"time"
	"unsafe"
)

// Borrow returns b as a string without copying. b must not change while the string is in use.
func Borrow(b []byte) string { return unsafe.String(unsafe.SliceData(b), len(b)) }

// sameType is a == b without the call that comparing interfaces makes: every Type is a pointer of one type.
func sameType(a, b reflect.Type) bool {
	type words struct{ _, data unsafe.Pointer }
	return (*words)(unsafe.Pointer(&a)).data == (*words)(unsafe.Pointer(&b)).data
}

// entries returns the map[string]any that v holds. A map is one pointer.
func entries(v reflect.Value) map[string]any {
	pointer := v.UnsafePointer()
	return *(*map[string]any)(unsafe.Pointer(&pointer))
}

// Scalar is Get for a field or JSON entry of a basic type, which it reads
// directly. For anything else it gives the zero Scalar and does nothing.
func (m *Member) Scalar(v reflect.Value) Scalar {
	if v.Kind() == reflect.Pointer || v.Kind() == reflect.Interface {
		v = v.Elem()
	}
	if v.Kind() == reflect.Map {
		return m.scalarEntry(v)
	}
	p := m.latest.Load()
	if !v.CanAddr() || !sameType(v.Type(), p.typ) {
		return Scalar{}
	}
	switch field := unsafe.Add(unsafe.Pointer(v.UnsafeAddr()), p.offset); p.scalar {
	case reflect.String:
		return Scalar{Kind: reflect.String, Text: *(*string)(field)}
	case reflect.Int:
		return Scalar{Kind: reflect.Int, Bits: uint64(*(*int)(field))}
	case reflect.Int64:
		return Scalar{Kind: reflect.Int, Bits: *(*uint64)(field)}
	case reflect.Float64:
		return Scalar{Kind: reflect.Float64, Bits: *(*uint64)(field)}
	case reflect.Bool:
		return boolScalar(*(*bool)(field))
	}
	return Scalar{}
}

// Time is Scalar for a field that is a time.Time. For anything else it gives nil.
func (m *Member) Time(v reflect.Value) *time.Time {
	if v.Kind() == reflect.Pointer || v.Kind() == reflect.Interface {
		v = v.Elem()
	}
	if p := m.latest.Load(); p.isTime && v.CanAddr() && sameType(v.Type(), p.typ) {
		return (*time.Time)(unsafe.Add(unsafe.Pointer(v.UnsafeAddr()), p.offset))
	}
	return nil
}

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
