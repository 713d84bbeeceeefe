package cldr

import (
	"encoding/binary"
	"math/bits"
	"strconv"
	"unicode/utf8"
)

// numerals is how a locale writes numbers.
type numerals struct {
	zeroDigit         rune // the digits of every default numbering system are consecutive
	minGrouping       int
	nan, infinity     string
	standard, percent layout
}

var powersOfTen = [...]uint64{1, 10, 100, 1e3, 1e4, 1e5, 1e6, 1e7}

var ascii = numerals{zeroDigit: '0', standard: layout{decimal: "."}}

func newNumerals(t table) numerals {
	symbols := t.under("symbol/")
	zero, _ := utf8.DecodeRuneInString(t["digits"])
	return numerals{
		zeroDigit:   zero,
		minGrouping: must(strconv.Atoi(t["minimumGrouping"])),
		nan:         symbols["nan"],
		infinity:    symbols["infinity"],
		standard:    newLayout(t["pattern/decimal"], symbols),
		percent:     newLayout(t["pattern/percent"], symbols),
	}
}

// AppendNumber appends n. It shows up to three fraction digits, with any trailing zeros that n was parsed with.
func (l *Locale) AppendNumber(dst []byte, n Number) []byte {
	if n.plain() && !n.is(negative) {
		return l.appendCount(dst, n.coefficient, &l.standard)
	}
	return l.appendRounded(dst, n, n.defaultFraction(), &l.standard, unit{}, numberOptions{})
}

func (l *Locale) appendNumber(dst []byte, n Number, o numberOptions) []byte {
	if o.isDefault() {
		return l.AppendNumber(dst, n)
	}
	if o.notation != standardNotation {
		return l.appendCompact(dst, n, l.compacts().numbers(o.notation), &l.standard, unit{}, o)
	}
	return l.appendRounded(dst, n, n.defaultFraction(), &l.standard, unit{}, o)
}

// AppendPercent appends n as a percentage: 0.25 is 25%.
func (l *Locale) AppendPercent(dst []byte, n Number) []byte {
	return l.appendPercent(dst, n, numberOptions{})
}

func (l *Locale) appendPercent(dst []byte, n Number, o numberOptions) []byte {
	return l.appendRounded(dst, n.shift(2), digitRange{}, &l.percent, unit{}, o)
}

// appendCount is the short way for whole numbers, which need no rounding.
func (s *numerals) appendCount(dst []byte, count uint64, l *layout) []byte {
	if l.primary == 0 || count < powersOfTen[l.primary+s.minGrouping-1] {
		return s.appendPadded(dst, count, 1)
	}
	return s.appendGroups(dst, count, l.primary, l)
}

// appendGroups writes count with a last group of the given size.
func (s *numerals) appendGroups(dst []byte, count uint64, size int, l *layout) []byte {
	unit := powersOfTen[size]
	if count < unit {
		return s.appendPadded(dst, count, 1)
	}
	dst = appendFew(s.appendGroups(dst, count/unit, l.secondary, l), l.group)
	return s.appendPadded(dst, count%unit, size)
}

func (s *numerals) appendRounded(dst []byte, n Number, fraction digitRange, l *layout, u unit, o numberOptions) []byte {
	var buf digitBuffer
	d := n.decimal(&buf).roundTo(o, fraction)
	a := l.affixes(n.is(negative), d.zero() && !n.is(infinite), o.sign)
	dst = a.appendPrefix(dst, u)
	switch {
	case n.is(notANumber):
		dst = append(dst, s.nan...)
	case n.is(infinite):
		dst = append(dst, s.infinity...)
	default:
		dst = s.appendDecimal(dst, d, l, o)
	}
	return a.appendSuffix(dst, u)
}

func (s *numerals) appendDecimal(dst []byte, d decimal, l *layout, o numberOptions) []byte {
	width, minGrouping := max(d.point, int(o.minInteger), 1), s.minGrouping
	if o.noGrouping {
		minGrouping = width + 1
	} else if o.notation != standardNotation {
		minGrouping = 2
	}
	dst = s.appendWhole(dst, d, width, l, minGrouping)
	fraction := d.fractionDigits()
	if fraction > 0 {
		dst = append(dst, l.decimal...)
	}
	for i := range fraction {
		dst = s.appendDigit(dst, d.digit(d.point+i))
	}
	return dst
}

// appendWhole writes width digits, in groups if at least minGrouping of them come before the last group.
func (s *numerals) appendWhole(dst []byte, d decimal, width int, l *layout, minGrouping int) []byte {
	next := -1 // how many digits follow the next separator
	if l.primary > 0 && width >= l.primary+minGrouping {
		for next = l.primary; next+l.secondary < width; {
			next += l.secondary
		}
	}
	for left := width; left > 0; left-- {
		if left == next && left >= l.primary {
			dst = append(dst, l.group...)
			next -= l.secondary
		}
		dst = s.appendDigit(dst, d.digit(d.point-left))
	}
	return dst
}

// appendPadded writes at least width digits, with no groups.
func (s *numerals) appendPadded(dst []byte, v uint64, width int) []byte {
	if v >= 1e4 || width > 4 {
		dst, v, width = s.appendPadded(dst, v/1e4, width-4), v%1e4, 4
	}
	// The four digits are made at once, a byte each, the first in the lowest.
	pairs := uint32(v)/100 | uint32(v)%100<<16
	tens := pairs * 103 >> 10 & 0x000f_000f
	digits := tens | (pairs-10*tens)<<8
	zeros := min(bits.TrailingZeros32(digits|1<<24)/8, 4-width)
	digits >>= 8 * zeros & 31
	if s.zeroDigit == '0' {
		dst = binary.LittleEndian.AppendUint32(dst, digits|0x30303030)
		return dst[:len(dst)-zeros]
	}
	for range 4 - zeros {
		dst, digits = s.appendDigit(dst, byte(digits)), digits>>8
	}
	return dst
}

func (s *numerals) appendDigit(dst []byte, digit byte) []byte {
	return utf8.AppendRune(dst, s.zeroDigit+rune(digit))
}

// appendFew is append for a separator or a symbol, which it copies without a call.
func appendFew(dst []byte, s string) []byte {
	for i := range len(s) {
		dst = append(dst, s[i])
	}
	return dst
}
