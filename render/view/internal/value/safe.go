//go:build weir_nounsafe

package value

import (
	"reflect"
	"time"
)

// Borrow returns b as a string. This build copies it.
func Borrow(b []byte) string { return string(b) }

func sameType(a, b reflect.Type) bool { return a == b }

// entries returns the map[string]any that v holds.
func entries(v reflect.Value) map[string]any {
	object, _ := reflect.TypeAssert[map[string]any](v)
	return object
}

// Scalar is Get for a JSON entry of a basic type. For anything else it gives the zero Scalar and does nothing.
func (m *Member) Scalar(v *reflect.Value) Scalar {
	if held := inside(*v); held.Kind() == reflect.Map {
		return m.scalarEntry(held)
	}
	return Scalar{}
}

// Time gives nil, so that the caller uses Get.
func (m *Member) Time(reflect.Value) *time.Time { return nil }

// getter returns nil: this build calls every method through reflect.
func getter(reflect.Method) func(reflect.Value) reflect.Value { return nil }
