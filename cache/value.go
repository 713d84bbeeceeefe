package cache

import (
	"encoding"
	"encoding/json"
	"reflect"
)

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
