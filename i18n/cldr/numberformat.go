package cldr

import (
	"fmt"
	"math"
	"regexp"
	"strings"
)

// NumberFormat is a parsed ICU number style. The zero value is a plain number.
type NumberFormat struct {
	options           numberOptions
	percent, currency bool
	code              string
	shift             int
	measure           measure
}

// ParseNumberFormat reads the style of an ICU argument {n, number, style}: nothing, "integer", "percent", "currency",
// a pattern of digits such as "#,##0.00", or "::" and a skeleton such as "currency/EUR precision-integer" or "unit/meter".
// As in JavaScript's ICU messages, the skeleton "percent" multiplies by 100, with or without "scale/100".
func ParseNumberFormat(style string) (NumberFormat, error) {
	switch style = strings.TrimSpace(style); style {
	case "":
		return NumberFormat{}, nil
	case "integer":
		return NumberFormat{options: numberOptions{fraction: between(0, 0)}}, nil
	case "percent":
		return NumberFormat{percent: true}, nil
	case "currency":
		return NumberFormat{currency: true}, nil
	}
	skeleton, ok := strings.CutPrefix(style, "::")
	if !ok {
		return parseDigitPattern(style)
	}
	var f NumberFormat
	for stem := range strings.FieldsSeq(skeleton) {
		if !f.applyKeyword(stem) && !f.applyStem(stem) {
			return NumberFormat{}, fmt.Errorf("number skeleton %q is not supported", stem)
		}
	}
	switch m := f.measure; {
	case m.unit == 0 && (m.per != 0 || m.width == longWidth):
		return NumberFormat{}, fmt.Errorf("number skeleton %q needs a unit, such as unit/meter", skeleton)
	case m.unit != 0 && (f.percent || f.currency):
		return NumberFormat{}, fmt.Errorf("number skeleton %q has both a unit and a currency or percentage", skeleton)
	}
	if f.percent && f.shift == 2 {
		f.shift = 0
	}
	return f, nil
}

var (
	digitPattern    = regexp.MustCompile(`^([#,]*)([0,]{0,99})(?:\.(0*)(#*))?(%?)$`)
	fractionStem    = regexp.MustCompile(`^\.(0*)(#*|[*+])$`)
	significantStem = regexp.MustCompile(`^(@+)(#*|[*+])$`)
	widthStem       = regexp.MustCompile(`^(?:integer-width/[*+])?(0{1,99})$`)
	scaleStem       = regexp.MustCompile(`^scale/(?:1(0{0,99})|0\.(0{0,99}1))$`)
)

func parseDigitPattern(pattern string) (NumberFormat, error) {
	m := digitPattern.FindStringSubmatch(pattern)
	if m == nil || !strings.ContainsAny(pattern, "#0") {
		return NumberFormat{}, fmt.Errorf("number style %q is not supported: use integer, percent, currency or a ::skeleton", pattern)
	}
	return NumberFormat{percent: m[5] != "", options: numberOptions{
		fraction:   stemDigits(m[3], m[4]),
		minInteger: uint8(strings.Count(m[2], "0")),
		noGrouping: !strings.Contains(pattern, ","),
	}}, nil
}

func stemDigits(required, optional string) digitRange {
	if optional == "*" || optional == "+" {
		return between(len(required), math.MaxInt)
	}
	return between(len(required), len(required)+len(optional))
}

func (f *NumberFormat) applyKeyword(stem string) bool {
	switch o := &f.options; stem {
	case "percent", "%", "%x100":
		f.percent = true
	case "precision-integer":
		o.fraction = between(0, 0)
	case "precision-unlimited":
		o.fraction = between(0, maxShownDigits)
	case "compact-short", "K":
		o.notation = compactShort
	case "compact-long", "KK":
		o.notation = compactLong
	case "group-off", ",_":
		o.noGrouping = true
	case "unit-width-narrow":
		o.currency, f.measure.width = currencyNarrow, narrowWidth
	case "unit-width-full-name":
		f.measure.width = longWidth
	case "unit-width-iso-code":
		o.currency = currencyCode
	case "sign-always", "+!":
		o.sign = signAlways
	case "sign-except-zero", "+?":
		o.sign = signExceptZero
	case "sign-never", "+_":
		o.sign = signNever
	case "sign-accounting", "()":
		o.accounting = true
	case "sign-accounting-always", "()!":
		o.accounting, o.sign = true, signAlways
	case "sign-accounting-except-zero", "()?":
		o.accounting, o.sign = true, signExceptZero
	case "notation-simple", "group-auto", "sign-auto", "sign-negative", "unit-width-short", "precision-currency-standard", "rounding-mode-half-up":
		// These name the defaults.
	default:
		return false
	}
	return true
}

func (f *NumberFormat) applyStem(stem string) bool {
	if code, ok := strings.CutPrefix(stem, "currency/"); ok && keyOf(code) != 0 {
		f.currency, f.code = true, strings.ToUpper(code)
	} else if m := fractionStem.FindStringSubmatch(stem); m != nil {
		f.options.fraction = stemDigits(m[1], m[2])
	} else if m := significantStem.FindStringSubmatch(stem); m != nil {
		f.options.significant = stemDigits(m[1], m[2])
	} else if m := widthStem.FindStringSubmatch(stem); m != nil {
		f.options.minInteger = uint8(len(m[1]))
	} else if m := scaleStem.FindStringSubmatch(stem); m != nil {
		f.shift = len(m[1]) - len(m[2])
	} else {
		return f.measure.applyStem(stem)
	}
	return true
}

// AppendFormatted appends n in the given style.
func (l *Locale) AppendFormatted(dst []byte, n Number, f NumberFormat) []byte {
	switch n = n.shift(f.shift); {
	case f.measure.unit != 0:
		return l.appendMeasure(dst, n, f.measure, f.options)
	case f.currency && f.options.isDefault():
		return l.AppendCurrency(dst, n, f.code)
	case f.currency:
		return l.appendCurrency(dst, n, f.code, f.options)
	case f.percent:
		return l.appendPercent(dst, n, f.options)
	}
	return l.appendNumber(dst, n, f.options)
}
