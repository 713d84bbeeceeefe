package value

import "reflect"

var (
	stringType = reflect.TypeFor[string]()
	errorType  = reflect.TypeFor[error]()
	valueType  = reflect.TypeFor[reflect.Value]()
	objectType = reflect.TypeFor[map[string]any]()
)

// Concrete returns what an interface holds, and any other value as it is.
func Concrete(v reflect.Value) reflect.Value {
	if v.Kind() == reflect.Interface {
		return v.Elem()
	}
	return v
}

// Piped returns v as it leaves a command of a pipeline, which opens empty interfaces only.
func Piped(v reflect.Value) reflect.Value {
	if v.Kind() == reflect.Interface && v.Type().NumMethod() == 0 {
		return v.Elem()
	}
	return v
}

// Indirect follows pointers and interfaces as far as a nil one or another kind.
func Indirect(v reflect.Value) reflect.Value {
	for (v.Kind() == reflect.Pointer || v.Kind() == reflect.Interface) && !v.IsNil() {
		v = v.Elem()
	}
	return v
}

// Absent reports whether a result of Indirect is missing or nil.
func Absent(v reflect.Value) bool {
	kind := v.Kind()
	return kind == reflect.Invalid || kind == reflect.Pointer || kind == reflect.Interface
}

// Any is v.Interface, and nil for a missing value.
func Any(v reflect.Value) any {
	if !v.IsValid() {
		return nil
	}
	return v.Interface()
}

// Truth is what if, with, and, or and not make of v.
func Truth(v reflect.Value) bool {
	switch v = Concrete(v); v.Kind() {
	case reflect.Bool:
		return v.Bool()
	case reflect.Invalid:
		return false
	case reflect.String, reflect.Slice, reflect.Map, reflect.Array:
		return v.Len() > 0
	case reflect.Float32, reflect.Float64:
		return v.Float() != 0
	case reflect.Complex64, reflect.Complex128:
		return v.Complex() != 0
	case reflect.Struct:
		return true
	}
	return !v.IsZero()
}

// Plain reports whether v's type has no methods, so that it prints as its kind does.
func Plain(v reflect.Value) bool {
	t := v.Type()
	return sameType(t, basicTypes[v.Kind()]) || t.NumMethod() == 0
}

var basicTypes = [32]reflect.Type{
	reflect.Bool:    reflect.TypeFor[bool](),
	reflect.Int:     reflect.TypeFor[int](),
	reflect.Int64:   reflect.TypeFor[int64](),
	reflect.Float64: reflect.TypeFor[float64](),
	reflect.String:  stringType,
}

// smallInts spares most loop indexes an allocation.
var smallInts = func() (ints [2048]any) {
	for i := range ints {
		ints[i] = i
	}
	return ints
}()

// Int is reflect.ValueOf(n).
func Int(n int) reflect.Value {
	if uint(n) < uint(len(smallInts)) {
		return reflect.ValueOf(smallInts[n])
	}
	return reflect.ValueOf(n)
}
