package view

import (
	"cmp"
	"reflect"
	"time"

	"github.com/weir/weir/i18n/cldr"
)

// A directFunc compiles the usual call of a formatter, that of a field with constant options, so that
// nothing is boxed or parsed as it runs. The code calls general for a value of another type.
// The result is nil if the options are not ones that it takes.
type directFunc func(x field, options []reflect.Value, general func(*frame)) func(*frame)

// direct returns general, or quicker code that writes the same.
func (call *call) direct(general func(*frame)) func(*frame) {
	if call.fn.direct == nil || call.args[0].field.member == nil || !allConstant(call.args[1:]) {
		return general
	}
	var options []reflect.Value
	for _, arg := range call.args[1:] {
		options = append(options, arg.value)
	}
	if code := call.fn.direct(call.args[0].field, options, general); code != nil {
		return code
	}
	return general
}

func withDirect(fn *function, direct directFunc) *function {
	fn.direct = direct
	return fn
}

func (x field) number(f *frame) (cldr.Number, bool) {
	switch s := x.scalar(f); s.Kind {
	case reflect.Int:
		return cldr.Int(s.Int()), true
	case reflect.Float64:
		return cldr.Float(s.Float()), true
	}
	return cldr.Number{}, false
}

func directNumber(x field, _ []reflect.Value, general func(*frame)) func(*frame) {
	return func(f *frame) {
		if n, ok := x.number(f); ok {
			f.page.Bytes = f.env.locale.AppendNumber(f.page.Bytes, n)
		} else {
			general(f)
		}
	}
}

func directCurrency(x field, options []reflect.Value, general func(*frame)) func(*frame) {
	code := textOf(options[0])
	if len(code) != len("EUR") {
		return nil
	}
	return func(f *frame) {
		if n, ok := x.number(f); ok {
			f.page.Bytes = f.env.locale.AppendCurrency(f.page.Bytes, n, code)
		} else {
			general(f)
		}
	}
}

func directMoment(fallback string, format func(*cldr.Locale, []byte, time.Time, cldr.Style) []byte) directFunc {
	return func(x field, options []reflect.Value, general func(*frame)) func(*frame) {
		style, ok := cldr.ParseStyle(cmp.Or(option(options, 0), fallback))
		if !ok || len(options) > 1 {
			return nil
		}
		return func(f *frame) {
			if t := x.member.Time(f.variables[x.variable]); t != nil {
				f.page.Bytes = format(f.env.locale, f.page.Bytes, *t, style)
			} else {
				general(f)
			}
		}
	}
}
