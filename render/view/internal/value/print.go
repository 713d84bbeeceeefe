package value

import (
	"fmt"
	"reflect"
	"strconv"
	"strings"
)

// IsString reports whether v is of the type string itself.
func IsString(v reflect.Value) bool {
	return v.Kind() == reflect.String && sameType(v.Type(), stringType)
}

// Append is fmt.Append.
func Append(dst []byte, args []reflect.Value) []byte {
	out, afterText := dst, true
	for _, arg := range args {
		arg = Concrete(arg)
		text := arg.Kind() == reflect.String
		if !text && !afterText {
			out = append(out, ' ')
		}
		var ok bool
		if out, ok = appendVerb(out, 'v', arg); !ok {
			return fmt.Append(dst, boxAll(args)...)
		}
		afterText = text
	}
	return out
}

// Appendf is fmt.Appendf.
func Appendf(dst []byte, format string, args []reflect.Value) []byte {
	out, rest, ok := dst, format, true
	for i := 0; ok && i < len(args); i++ {
		at := strings.IndexByte(rest, '%')
		if ok = at >= 0 && at+1 < len(rest); ok {
			out, ok = appendVerb(append(out, rest[:at]...), rest[at+1], Concrete(args[i]))
			rest = rest[at+2:]
		}
	}
	if !ok || strings.Contains(rest, "%") {
		return fmt.Appendf(dst, format, boxAll(args)...)
	}
	return append(out, rest...)
}

// appendVerb appends a plain string or integer under a verb without flags.
func appendVerb(dst []byte, verb byte, v reflect.Value) ([]byte, bool) {
	switch {
	case v.Kind() == reflect.String && (verb == 'v' || verb == 's') && Plain(v):
		return append(dst, v.String()...), true
	case v.CanInt() && (verb == 'v' || verb == 'd') && Plain(v):
		return strconv.AppendInt(dst, v.Int(), 10), true
	}
	return dst, false
}

func boxAll(args []reflect.Value) []any {
	boxed := make([]any, len(args))
	for i, arg := range args {
		boxed[i] = Any(arg)
	}
	return boxed
}
