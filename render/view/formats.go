package view

import (
	"cmp"
	"fmt"
	"path"
	"reflect"
	"strings"
	"sync"
	"time"
	_ "time/tzdata" // Windows and bare containers have no zone files

	"github.com/weir/weir/i18n/cldr"
	"github.com/weir/weir/render/view/internal/value"
)

type textFunc = func(e *env, dst []byte, args []reflect.Value) ([]byte, error)

func formatter(usage string, min, max int, text textFunc) *function {
	return &function{usage: usage, min: min, max: max, text: unlessAbsent(text)}
}

// unlessAbsent shows nothing for a missing or nil value, as printing one does.
func unlessAbsent(text textFunc) textFunc {
	return func(e *env, dst []byte, args []reflect.Value) ([]byte, error) {
		if value.Absent(value.Indirect(args[0])) {
			return dst, nil
		}
		return text(e, dst, args)
	}
}

// option returns an argument that may be left out, as text.
func option(args []reflect.Value, i int) string {
	if i >= len(args) {
		return ""
	}
	return textOf(args[i])
}

func numberOf(v reflect.Value) (n cldr.Number, err error) {
	ok := true
	switch v = value.Concrete(v); {
	case v.CanInt():
		n = cldr.Int(v.Int())
	case v.Kind() == reflect.Float64:
		n = cldr.Float(v.Float())
	case v.Kind() == reflect.String:
		n, ok = cldr.ParseNumber(v.String())
	case v.CanUint():
		n = cldr.Uint(v.Uint())
	default:
		if n, ok = cldr.NumberOf(v.Interface()); !ok {
			n, ok = cldr.ParseNumber(textOf(v)) // decimal types print their digits
		}
	}
	if !ok {
		err = fmt.Errorf("%s is not a number; write it like 1234.5, with a point and no grouping", describe(v))
	}
	return n, err
}

func appendNumber(e *env, dst []byte, args []reflect.Value) ([]byte, error) {
	n, err := numberOf(args[0])
	return e.locale.AppendNumber(dst, n), err
}

func appendPercent(e *env, dst []byte, args []reflect.Value) ([]byte, error) {
	n, err := numberOf(args[0])
	return e.locale.AppendPercent(dst, n), err
}

func appendCurrency(e *env, dst []byte, args []reflect.Value) ([]byte, error) {
	code := textOf(args[1])
	if len(code) != 3 { // guessing the locale's own would show a wrong price
		return dst, fmt.Errorf("currency %q is not a three-letter code such as EUR", code)
	}
	n, err := numberOf(args[0])
	return e.locale.AppendCurrency(dst, n, code), err
}

func appendUnit(e *env, dst []byte, args []reflect.Value) ([]byte, error) {
	format, err := cldr.ParseUnitFormat(textOf(args[1]), option(args, 2))
	if err != nil {
		return dst, err
	}
	n, err := numberOf(args[0])
	return e.locale.AppendFormatted(dst, n, format), err
}

var timeType = reflect.TypeFor[time.Time]()

// timeOf reads a time.Time, or text as JSON has it. A bare date is the same day in any zone.
func timeOf(v reflect.Value, zone *time.Location) (time.Time, error) {
	v = value.Indirect(v)
	var t time.Time
	var err error
	switch {
	case v.Type() == timeType:
		t, _ = reflect.TypeAssert[time.Time](v)
	case v.Kind() == reflect.Struct && v.CanConvert(timeType):
		t = v.Convert(timeType).Interface().(time.Time)
	case v.Kind() != reflect.String:
		return t, notATime(v)
	case v.Len() == len(time.DateOnly):
		t, err = time.ParseInLocation(time.DateOnly, v.String(), cmp.Or(zone, time.UTC))
	default:
		t, err = time.ParseInLocation(time.RFC3339, v.String(), time.UTC)
	}
	if err != nil {
		return t, notATime(v)
	}
	if zone != nil {
		t = t.In(zone)
	}
	return t, nil
}

func notATime(v reflect.Value) error {
	return fmt.Errorf("%s is not a date or time; write it like 2027-03-08 or 2027-03-08T15:04:05+01:00", describe(v))
}

var zones sync.Map // of *time.Location, by name

// zoneOf returns nil for no name.
func zoneOf(name string) (*time.Location, error) {
	if name == "" {
		return nil, nil
	}
	if zone, ok := zones.Load(name); ok {
		return zone.(*time.Location), nil
	}
	name = strings.Clone(path.Clean(name)) // one spelling each keeps the cache small
	zone, err := time.LoadLocation(name)
	if err == nil {
		zones.Store(name, zone)
	}
	return zone, err
}

// moment reads the arguments TIME [STYLE [ZONE]].
func moment(args []reflect.Value, fallback string) (t time.Time, style cldr.Style, err error) {
	name := cmp.Or(option(args, 1), fallback)
	style, ok := cldr.ParseStyle(name)
	if !ok {
		return t, style, fmt.Errorf("style %q is not short, medium, long or full", name)
	}
	zone, err := zoneOf(option(args, 2))
	if err == nil {
		t, err = timeOf(args[0], zone)
	}
	return t, style, err
}

func appendDate(e *env, dst []byte, args []reflect.Value) ([]byte, error) {
	t, style, err := moment(args, "medium")
	if err != nil {
		return dst, err
	}
	return e.locale.AppendDate(dst, t, style), nil
}

func appendTime(e *env, dst []byte, args []reflect.Value) ([]byte, error) {
	t, style, err := moment(args, "short")
	if err != nil {
		return dst, err
	}
	return e.locale.AppendTime(dst, t, style), nil
}

func appendList(e *env, dst []byte, args []reflect.Value) ([]byte, error) {
	kind, ok := cldr.ParseListType(option(args, 1))
	if !ok {
		return dst, fmt.Errorf("list type %q is not and, or or unit", option(args, 1))
	}
	list := value.Indirect(args[0])
	if list.Kind() != reflect.Slice && list.Kind() != reflect.Array {
		return dst, fmt.Errorf("%s is not a list", describe(list))
	}
	items := make([]string, 0, 8)
	for i := range list.Len() {
		items = append(items, textOf(list.Index(i)))
	}
	return e.locale.AppendList(dst, items, kind), nil
}

func appendRelative(e *env, dst []byte, args []reflect.Value) ([]byte, error) {
	if len(args) == 2 {
		unit, ok := cldr.ParseUnit(textOf(args[1]))
		if !ok {
			return dst, fmt.Errorf("unit %q is not second, minute, hour, day, week, month, quarter or year", textOf(args[1]))
		}
		n, err := numberOf(args[0])
		return e.locale.AppendRelative(dst, n, unit, cldr.RelativeOptions{}), err
	}
	t, err := timeOf(args[0], nil)
	if e.timed = true; e.now.IsZero() {
		e.now = time.Now()
	}
	v := value.Indirect(args[0])
	options := cldr.RelativeOptions{WholeDays: v.Kind() == reflect.String && v.Len() == len(time.DateOnly)}
	return e.locale.AppendRelativeTime(dst, t, e.now, options), err
}
