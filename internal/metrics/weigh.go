package metrics

import (
	"reflect"
	"sync"
	"time"
)

// Weight is what a value holds in memory.
type Weight struct {
	Bytes int64
	// Streams says that the value has a channel or an iterator, which may give its content only once.
	Streams bool
}

// Weigh estimates the bytes that a value keeps alive. It stops counting once they are over limit.
//
// A value may refer to something that other goroutines are changing, such as a *sql.DB, and to walk a
// map while it changes is fatal. So the walk does not enter a struct that has a lock, and does not
// look into maps behind an unexported pointer, whose lock may be elsewhere.
func Weigh[V any](value V, limit int64) Weight {
	v := reflect.ValueOf(&value).Elem()
	total := &Weight{Bytes: int64(v.Type().Size())}
	scale{total: total, limit: limit, seen: map[reference]bool{}}.add(v)
	return *total
}

// A scale remembers what it has weighed, so that shared parts count once and cycles end.
type scale struct {
	total  *Weight
	limit  int64
	seen   map[reference]bool
	hidden bool // the walk has followed an unexported pointer or interface
}

type reference struct {
	address uintptr
	kind    reflect.Type
}

// unseenEntry is the guess at what an entry refers to in a map that is not walked.
const unseenEntry = 64

// add counts the bytes that v refers to, not those of v itself.
func (s scale) add(v reflect.Value) {
	switch v.Kind() {
	case reflect.String:
		s.total.Bytes += int64(v.Len())
	case reflect.Pointer, reflect.Interface:
		if !v.IsNil() && (v.Kind() == reflect.Interface || s.first(v)) && s.count(1, v.Elem().Type().Size()) {
			s.hidden = s.hidden || !v.CanInterface()
			s.add(v.Elem())
		}
	case reflect.Slice:
		if !v.IsNil() && s.first(v) && s.count(v.Cap(), v.Type().Elem().Size()) {
			s.addElements(v)
		}
	case reflect.Array:
		s.addElements(v)
	case reflect.Map:
		if s.first(v) {
			s.addEntries(v)
		}
	case reflect.Struct:
		s.addFields(v)
	case reflect.Chan, reflect.Func:
		s.noteStream(v)
	}
}

// count adds n things of a size, and reports whether the total is still within the limit.
func (s scale) count(n int, size uintptr) bool {
	s.total.Bytes += int64(n) * int64(size)
	return s.total.Bytes <= s.limit
}

func (s scale) addElements(v reflect.Value) {
	for i := 0; v.Type().Elem().Kind() > reflect.Complex128 && i < v.Len() && s.total.Bytes <= s.limit; i++ {
		s.add(v.Index(i))
	}
}

func (s scale) addEntries(v reflect.Value) {
	slot := (v.Type().Key().Size() + v.Type().Elem().Size()) * 3 / 2
	if s.hidden {
		s.count(v.Len(), slot+unseenEntry)
	} else if s.count(v.Len(), slot) {
		for key, elem := range v.Seq2() {
			s.add(key)
			s.add(elem)
		}
	}
}

func (s scale) addFields(v reflect.Value) {
	shared := isShared(v.Type())
	for i := range v.NumField() {
		if field := v.Field(i); !shared {
			s.add(field)
		} else if field.CanInterface() {
			s.noteStream(field)
		}
	}
}

func (s scale) noteStream(v reflect.Value) {
	if t := v.Type(); t.Kind() == reflect.Chan || t.Kind() == reflect.Func && (t.CanSeq() || t.CanSeq2()) {
		s.total.Streams = true
	}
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
