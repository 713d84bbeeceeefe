package message

import (
	"encoding/json"
	"fmt"
	"math"
	"reflect"
	"strconv"
	"time"

	"github.com/weir/weir/i18n/cldr"
)

// Value is the value of an argument. The zero Value is a missing one.
type Value struct {
	kind  valueKind
	nanos int32
	bits  uint64
	text  string
	list  []string
	zone  *time.Location
}

type valueKind uint8

const (
	missing valueKind = iota
	isString
	isDecimal // a number kept as its digits
	isInt
	isUint
	isFloat
	isBool
	isTime
	isDuration
	isList
)

// String returns a text. A numeric one also serves as a number, and one in RFC 3339 form as a time.
func String(s string) Value { return Value{kind: isString, text: s} }

// Int returns a whole number.
func Int(n int64) Value { return Value{kind: isInt, bits: uint64(n)} }

func uintValue(n uint64) Value { return Value{kind: isUint, bits: n} }

// Float returns a number, which counts as its shortest decimal form.
func Float(f float64) Value { return Value{kind: isFloat, bits: math.Float64bits(f)} }

// boolValue selects the case "true" or "false".
func boolValue(b bool) Value {
	if b {
		return Value{kind: isBool, bits: 1}
	}
	return Value{kind: isBool}
}

// Time returns a moment, which is shown in its own time zone.
func Time(t time.Time) Value {
	return Value{kind: isTime, bits: uint64(t.Unix()), nanos: int32(t.Nanosecond()), zone: t.Location()}
}

// durationValue is a distance from now, negative for the past.
func durationValue(d time.Duration) Value { return Value{kind: isDuration, bits: uint64(d)} }

// List returns the items of a list.
func List(items []string) Value { return Value{kind: isList, list: items} }

// Of converts any Go value. Nil and nil pointers are missing values, a bool selects the case "true" or
// "false", and a [time.Duration] is a distance from now.
func Of(v any) Value {
	switch v := v.(type) {
	case nil:
		return Value{}
	case string:
		return String(v)
	case int:
		return Int(int64(v))
	case int64:
		return Int(v)
	case float64:
		return Float(v)
	case json.Number:
		return Value{kind: isDecimal, text: string(v)}
	case time.Time:
		return Time(v)
	case *time.Time:
		if v != nil {
			return Time(*v)
		}
	case time.Duration:
		return durationValue(v)
	case []string:
		return List(v)
	case Value:
		return v
	}
	return reflected(v)
}

func reflected(v any) Value {
	r := reflect.ValueOf(v)
	if r.Kind() == reflect.Pointer && r.IsNil() {
		return Value{}
	}
	switch v := v.(type) {
	case error:
		return String(v.Error())
	case fmt.Stringer:
		return String(v.String())
	}
	switch kind := r.Kind(); {
	case r.CanInt():
		return Int(r.Int())
	case r.CanUint():
		return uintValue(r.Uint())
	case kind == reflect.Float32:
		return Float(cldr.Float32(float32(r.Float())).Float64())
	case kind == reflect.Float64:
		return Float(r.Float())
	case kind == reflect.String:
		return String(r.String())
	case kind == reflect.Bool:
		return boolValue(r.Bool())
	case kind == reflect.Pointer:
		return Of(r.Elem().Interface())
	case kind == reflect.Slice && r.Type().Elem() == reflect.TypeFor[byte]():
		return String(string(r.Bytes()))
	case kind == reflect.Slice || kind == reflect.Array:
		items := make([]string, r.Len())
		for i := range items {
			items[i] = string(Of(r.Index(i).Interface()).Append(nil))
		}
		return List(items)
	}
	return String(fmt.Sprint(v))
}

// Append appends the value as plain text, in no locale's format.
func (v Value) Append(dst []byte) []byte {
	switch v.kind {
	case isInt:
		return strconv.AppendInt(dst, int64(v.bits), 10)
	case isUint:
		return strconv.AppendUint(dst, v.bits, 10)
	case isFloat:
		return strconv.AppendFloat(dst, math.Float64frombits(v.bits), 'f', -1, 64)
	case isBool:
		return strconv.AppendBool(dst, v.bits != 0)
	case isTime:
		t, _ := v.time()
		return t.AppendFormat(dst, time.RFC3339)
	case isDuration:
		return append(dst, time.Duration(v.bits).String()...)
	case isList:
		for i, item := range v.list {
			if i > 0 {
				dst = append(dst, ", "...)
			}
			dst = append(dst, item...)
		}
	}
	return append(dst, v.text...)
}

func (v *Value) number() (cldr.Number, bool) {
	switch v.kind {
	case isInt:
		return cldr.Int(int64(v.bits)), true
	case isUint:
		return cldr.Uint(v.bits), true
	case isFloat:
		return cldr.Float(math.Float64frombits(v.bits)), true
	case isString, isDecimal:
		return cldr.ParseNumber(v.text)
	}
	return cldr.Number{}, false
}

// time also reads what JSON has for a time: RFC 3339 text, a bare date, or milliseconds since 1970.
func (v *Value) time() (time.Time, bool) {
	switch v.kind {
	case isTime:
		return time.Unix(int64(v.bits), int64(v.nanos)).In(v.zone), true
	case isString:
		layout := time.RFC3339
		if v.isDate() {
			layout = time.DateOnly
		}
		t, err := time.Parse(layout, v.text)
		return t, err == nil
	}
	n, ok := v.number()
	return time.UnixMilli(int64(n.Float64())).UTC(), ok
}

// isDate reports whether a time is written as a day with no time of day.
func (v *Value) isDate() bool { return v.kind == isString && len(v.text) == len(time.DateOnly) }

// truthy follows the "if" of text/template.
func (v *Value) truthy() bool {
	if v.kind == isDecimal {
		n, _ := v.number()
		return !n.Equal(cldr.Number{})
	}
	return v.bits != 0 || v.text != "" || len(v.list) > 0 || v.kind == isTime
}
