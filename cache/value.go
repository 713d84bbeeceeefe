package cache

import (
	"encoding"
	"encoding/json"
	"reflect"
	"time"
)

// sizeOf estimates the bytes that a value keeps alive.
func sizeOf[V any](value V) int64 {
	v := reflect.ValueOf(&value).Elem()
	return int64(v.Type().Size()) + scale{}.behind(v)
}

// A scale remembers what it has weighed, so that shared parts count once and cycles end.
type scale map[reference]bool

type reference struct {
	address uintptr
	kind    reflect.Type
}

// behind returns the bytes that v refers to, not those of v itself.
func (s scale) behind(v reflect.Value) (size int64) {
	switch v.Kind() {
	case reflect.String:
		return int64(v.Len())
	case reflect.Pointer, reflect.Interface:
		if v.IsNil() || v.Kind() == reflect.Pointer && !s.first(v) {
			return 0
		}
		return int64(v.Elem().Type().Size()) + s.behind(v.Elem())
	case reflect.Slice:
		if v.IsNil() || !s.first(v) {
			return 0
		}
		return int64(v.Cap())*int64(v.Type().Elem().Size()) + s.elements(v)
	case reflect.Array:
		return s.elements(v)
	case reflect.Map:
		if !s.first(v) {
			return 0
		}
		slot := int64(v.Type().Key().Size() + v.Type().Elem().Size())
		for key, elem := range v.Seq2() {
			size += slot + slot/2 + s.behind(key) + s.behind(elem)
		}
	case reflect.Struct:
		if v.Type() == reflect.TypeFor[time.Time]() {
			return 0 // its zone belongs to the process
		}
		for i := range v.NumField() {
			size += s.behind(v.Field(i))
		}
	}
	return size
}

func (s scale) elements(v reflect.Value) (size int64) {
	if v.Type().Elem().Kind() <= reflect.Complex128 {
		return 0
	}
	for i := range v.Len() {
		size += s.behind(v.Index(i))
	}
	return size
}

func (s scale) first(v reflect.Value) bool {
	ref := reference{v.Pointer(), v.Type()}
	seen := s[ref]
	s[ref] = true
	return !seen
}

// lostInJSON names a part of t that would come back from JSON empty or as another type, or returns "".
func lostInJSON(t reflect.Type, seen map[reflect.Type]bool) string {
	decoder := reflect.PointerTo(t)
	if seen[t] || decoder.Implements(reflect.TypeFor[json.Unmarshaler]()) || decoder.Implements(reflect.TypeFor[encoding.TextUnmarshaler]()) {
		return ""
	}
	seen[t] = true
	switch t.Kind() {
	case reflect.Interface:
		return "the type of what is held in " + t.String()
	case reflect.Pointer, reflect.Slice, reflect.Array, reflect.Map:
		return lostInJSON(t.Elem(), seen)
	case reflect.Struct:
		for field := range t.Fields() {
			promoted := field.Anonymous && field.Type.Kind() == reflect.Struct
			if !field.IsExported() && !promoted && field.Name != "_" || field.Tag.Get("json") == "-" {
				return t.String() + "." + field.Name
			}
			if lost := lostInJSON(field.Type, seen); lost != "" {
				return lost
			}
		}
	}
	return ""
}
