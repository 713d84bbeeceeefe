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
func sameType(a, b reflect.Type) bool { return typePointer(&a) == typePointer(&b) }

func typePointer(t *reflect.Type) unsafe.Pointer { return (*[2]unsafe.Pointer)(unsafe.Pointer(t))[1] }

// field returns where the plan's field is in v, or nil if v is not of the plan's type. A reflect.Value starts with
// its type and, for a struct that is more than a pointer, its address.
func (p *plan) field(v *reflect.Value) unsafe.Pointer {
	if words := (*[2]unsafe.Pointer)(unsafe.Pointer(v)); words[0] == typePointer(&p.typ) && p.readable {
		return unsafe.Add(words[1], p.offset)
	}
	return nil
}

// entries returns the map[string]any that v holds. A map is one pointer.
func entries(v reflect.Value) map[string]any {
	pointer := v.UnsafePointer()
	return *(*map[string]any)(unsafe.Pointer(&pointer))
}

// Scalar is Get for a field or JSON entry of a basic type, which it reads
// directly. For anything else it gives the zero Scalar and does nothing.
func (m *Member) Scalar(v *reflect.Value) Scalar {
	p := m.latest.Load()
	field := p.field(v)
	if field == nil {
		held := inside(*v)
		if held.Kind() == reflect.Map {
			return m.scalarEntry(held)
		}
		if field = p.field(&held); field == nil {
			return Scalar{}
		}
	}
	switch p.scalar {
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
	if p, held := m.latest.Load(), inside(v); p.isTime {
		return (*time.Time)(p.field(&held))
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
