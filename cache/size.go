package cache

import (
	"reflect"
	"sync"
	"time"
)

// sizeOf estimates the bytes that a value keeps alive.
//
// A value may refer to something that other goroutines are changing, such as a *sql.DB, and to walk a
// map while it changes is fatal. So the walk does not enter a struct that has a lock, and does not
// look into maps behind an unexported pointer, whose lock may be elsewhere.
func sizeOf[V any](value V) int64 {
	v := reflect.ValueOf(&value).Elem()
	return int64(v.Type().Size()) + scale{seen: map[reference]bool{}}.behind(v)
}

// A scale remembers what it has weighed, so that shared parts count once and cycles end.
type scale struct {
	seen   map[reference]bool
	hidden bool // the walk has followed an unexported pointer or interface
}

type reference struct {
	address uintptr
	kind    reflect.Type
}

// unseenEntry is the guess at what an entry refers to in a map that is not walked.
const unseenEntry = 64

// behind returns the bytes that v refers to, not those of v itself.
func (s scale) behind(v reflect.Value) (size int64) {
	switch v.Kind() {
	case reflect.String:
		return int64(v.Len())
	case reflect.Pointer, reflect.Interface:
		if v.IsNil() || v.Kind() == reflect.Pointer && !s.first(v) {
			return 0
		}
		s.hidden = s.hidden || !v.CanInterface()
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
		slot := int64(v.Type().Key().Size()+v.Type().Elem().Size()) * 3 / 2
		if s.hidden {
			return int64(v.Len()) * (slot + unseenEntry)
		}
		for key, elem := range v.Seq2() {
			size += slot + s.behind(key) + s.behind(elem)
		}
	case reflect.Struct:
		if isShared(v.Type()) {
			return 0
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
	seen := s.seen[ref]
	s.seen[ref] = true
	return !seen
}

var sharedTypes sync.Map // reflect.Type to bool

// isShared reports whether what a struct refers to belongs to the process, and not to a value that holds it.
func isShared(t reflect.Type) bool {
	if known, ok := sharedTypes.Load(t); ok {
		return known.(bool)
	}
	shared := t == reflect.TypeFor[time.Time]() || synchronizes(t)
	for field := range t.Fields() {
		shared = shared || synchronizes(field.Type)
	}
	sharedTypes.Store(t, shared)
	return shared
}

func synchronizes(t reflect.Type) bool {
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	return t.Kind() == reflect.Chan || t.PkgPath() == "sync" || t.PkgPath() == "sync/atomic"
}
