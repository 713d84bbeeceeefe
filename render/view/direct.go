package view

import (
	"cmp"
	"reflect"
	"time"

	"github.com/weir/weir/i18n/cldr"
)

// A directFunc compiles the usual call of a function, whose arguments are fields and constants, so that nothing
// is boxed or parsed as it runs. The code calls general for a field of a type that it does not read.
// The result is nil if the arguments are not ones that it takes.
type directFunc func(args []expr, general func(*frame)) func(*frame)

// direct returns general, or quicker code that writes the same.
func (call *call) direct(general func(*frame)) func(*frame) {
	if call.fn.direct != nil {
		if code := call.fn.direct(call.args, general); code != nil {
			return code
		}
	}
	return general
}

// fieldAndOptions parts the arguments of a formatter, and reports whether they are a field and constants.
func fieldAndOptions(args []expr) (x field, options []reflect.Value, ok bool) {
	for _, arg := range args[1:] {
		options = append(options, arg.value)
	}
	return args[0].field, options, args[0].field.member != nil && allConstant(args[1:])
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

func directNumber(args []expr, general func(*frame)) func(*frame) {
	x, _, ok := fieldAndOptions(args)
	if !ok {
		return nil
	}
	return func(f *frame) {
		if n, ok := x.number(f); ok {
			f.page.Bytes = f.env.locale.AppendNumber(f.page.Bytes, n)
		} else {
			general(f)
		}
	}
}

func directCurrency(args []expr, general func(*frame)) func(*frame) {
	x, options, ok := fieldAndOptions(args)
	if !ok || len(textOf(options[0])) != len("EUR") {
		return nil
	}
	code := textOf(options[0])
	return func(f *frame) {
		if n, ok := x.number(f); ok {
			f.page.Bytes = f.env.locale.AppendCurrency(f.page.Bytes, n, code)
		} else {
			general(f)
		}
	}
}

func directMoment(fallback string, format func(*cldr.Locale, []byte, time.Time, cldr.Style) []byte) directFunc {
	return func(args []expr, general func(*frame)) func(*frame) {
		x, options, ok := fieldAndOptions(args)
		if !ok || len(options) > 1 {
			return nil
		}
		style, ok := cldr.ParseStyle(cmp.Or(option(options, 0), fallback))
		if !ok {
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

func directURL(args []expr, general func(*frame)) func(*frame) {
	if !args[0].constant {
		return nil
	}
	type part struct {
		field
		verbatim string // if there is no field
	}
	start, parts := textOf(args[0].value), make([]part, len(args)-1)
	for i, arg := range args[1:] {
		if parts[i].field = arg.field; arg.value.IsValid() && arg.value.Type() == pathTextType {
			parts[i].verbatim = arg.value.String()
		} else if arg.field.member == nil {
			return nil
		}
	}
	return func(f *frame) {
		u := f.env.newPath(start)
		for i := range parts {
			if p := &parts[i]; p.member == nil {
				u.addVerbatim(p.verbatim)
			} else if s := p.scalar(f); s.Kind == reflect.String {
				u.add(s.Text)
			} else if s.Kind == reflect.Int {
				u.addInt(s.Int())
			} else {
				general(f)
				return
			}
		}
		f.page.Bytes = f.env.appendURL(f.page.Bytes, &u)
	}
}
