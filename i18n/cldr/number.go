package cldr

import (
	"bytes"
	"math"
	"math/big"
	"reflect"
	"strconv"
)

// Number is an exact decimal number. One parsed from text keeps its visible fraction digits,
// which matter to plural rules: "1 star", but "1.0 stars". The zero value is 0.
type Number struct {
	coefficient uint64
	long        string // the coefficient's digits, if it may not fit 64 bits
	exponent    int32
	flags       numberFlags
}

type numberFlags uint8

const (
	negative numberFlags = 1 << iota
	padded               // trailing zeros of the fraction are shown
	infinite
	notANumber
)

// maxDigits bounds a number's digits and its exponent, and so the length of its text. Every float64 is within it.
const maxDigits = 1000

// Int returns i as a Number.
func Int(i int64) Number {
	if i < 0 {
		return Number{coefficient: -uint64(i), flags: negative}
	}
	return Number{coefficient: uint64(i)}
}

// Uint returns u as a Number.
func Uint(u uint64) Number { return Number{coefficient: u} }

// Float returns the shortest decimal that identifies f. NaN and the infinities are kept.
func Float(f float64) Number {
	// Counts and prices have at most two fraction digits, and need no search for the shortest decimal.
	if cents := math.RoundToEven(f * 100); math.Abs(cents) < 1e15 && cents/100 == f {
		n := Int(int64(cents))
		for n.exponent = -2; n.exponent < 0 && n.coefficient%10 == 0; n.exponent++ {
			n.coefficient /= 10
		}
		return n
	}
	return shortest(f, 64)
}

// Float32 is like [Float], so that float32(0.1) is 0.1.
func Float32(f float32) Number { return shortest(float64(f), 32) }

func shortest(f float64, bits int) Number {
	switch {
	case math.IsNaN(f):
		return Number{flags: notANumber}
	case math.IsInf(f, 1):
		return Number{flags: infinite}
	case math.IsInf(f, -1):
		return Number{flags: infinite | negative}
	}
	var buf [32]byte
	n, _ := parse(strconv.AppendFloat(buf[:0], f, 'e', -1, bits))
	n.flags &^= padded
	return n
}

// ParseNumber reads a decimal such as "-3", "1.50" or "2e6". It refuses more than 1,000 digits, or an exponent beyond that.
func ParseNumber(s string) (Number, bool) { return parse(s) }

func parse[T string | []byte](s T) (Number, bool) {
	var buf digitBuffer
	digits, exponent, point, seen := buf[:0], 0, false, false
	s, minus := cutSign(s)
	if len(s) > maxDigits {
		return Number{}, false
	}
	for ; len(s) > 0 && s[0] != 'e' && s[0] != 'E'; s = s[1:] {
		switch c := s[0]; {
		case c == '.' && !point:
			point = true
		case c < '0' || c > '9':
			return Number{}, false
		default:
			seen = true
			if c != '0' || len(digits) > 0 {
				digits = append(digits, c)
			}
			if point {
				exponent--
			}
		}
	}
	if len(s) > 0 {
		power, err := strconv.Atoi(string(s[1:]))
		if err != nil || power < -maxDigits || power > maxDigits {
			return Number{}, false
		}
		exponent += power
	}
	n := compose(digits, exponent, minus)
	if exponent < 0 {
		n.flags |= padded
	}
	return n, seen
}

func cutSign[T string | []byte](s T) (rest T, minus bool) {
	if len(s) > 0 && (s[0] == '-' || s[0] == '+') {
		return s[1:], s[0] == '-'
	}
	return s, false
}

// compose builds a number from digits that have no leading zero.
func compose(digits []byte, exponent int, minus bool) Number {
	n := Number{exponent: int32(exponent)}
	if minus && len(digits) > 0 {
		n.flags = negative
	}
	if len(digits) > 19 {
		n.long = string(digits)
		return n
	}
	for _, c := range digits {
		n.coefficient = n.coefficient*10 + uint64(c-'0')
	}
	return n
}

// NumberOf converts a value of any integer or floating-point type, a numeric string, a *big.Int or *big.Float,
// or a pointer to one of these.
func NumberOf(v any) (Number, bool) {
	switch v := v.(type) {
	case int:
		return Int(int64(v)), true
	case float64:
		return Float(v), true
	case Number:
		return v, true
	case *big.Int:
		return ParseNumber(v.String())
	case *big.Float:
		if v != nil {
			return ParseNumber(v.Text('f', -1))
		}
	}
	switch value := reflect.Indirect(reflect.ValueOf(v)); {
	case value.CanInt():
		return Int(value.Int()), true
	case value.CanUint():
		return Uint(value.Uint()), true
	case value.Kind() == reflect.Float32:
		return Float32(float32(value.Float())), true
	case value.CanFloat():
		return Float(value.Float()), true
	case value.Kind() == reflect.String:
		return ParseNumber(value.String())
	}
	return Number{}, false
}

func (n Number) is(flags numberFlags) bool { return n.flags&flags != 0 }

func (n Number) finite() bool { return !n.is(infinite | notANumber) }

// plain reports whether the coefficient alone is the number's magnitude.
func (n Number) plain() bool { return n.exponent == 0 && n.long == "" && n.finite() }

// visibleFraction is how many fraction digits must be shown even if they are zeros.
func (n Number) visibleFraction() int {
	if n.is(padded) {
		return max(0, -int(n.exponent))
	}
	return 0
}

// shift returns n × 10^places.
func (n Number) shift(places int) Number {
	const limit = 2 * maxDigits
	n.exponent = int32(min(max(int(n.exponent)+min(max(places, -limit), limit), -limit), limit))
	return n
}

// Sub returns n − offset, with as many visible fraction digits as n.
func (n Number) Sub(offset int64) Number {
	if offset == 0 || !n.finite() {
		return n
	}
	if n.plain() && n.coefficient < 1<<62 && offset == int64(int32(offset)) {
		i, _ := n.Int64()
		return Int(i - offset)
	}
	exact, _ := new(big.Rat).SetString(n.String())
	difference, ok := ParseNumber(exact.Sub(exact, big.NewRat(offset, 1)).FloatString(max(0, -int(n.exponent))))
	if !ok {
		return Float(n.Float64() - float64(offset))
	}
	difference.flags &^= padded &^ n.flags
	return difference
}

// Equal reports whether n and m have the same value: 1 equals 1.0, and NaN equals nothing.
func (n Number) Equal(m Number) bool {
	if n.is(notANumber) || n.flags&^padded != m.flags&^padded {
		return false
	}
	if n.plain() && m.plain() {
		return n.coefficient == m.coefficient
	}
	var first, second digitBuffer
	a, b := n.decimal(&first), m.decimal(&second)
	return a.point == b.point && bytes.Equal(a.digits, b.digits)
}

// Int64 returns n if it is a whole number that an int64 can hold.
func (n Number) Int64() (int64, bool) {
	magnitude := n.coefficient
	if !n.plain() {
		var buf digitBuffer
		d := n.decimal(&buf)
		if !n.finite() || d.fractionDigits() > 0 || d.point > 19 {
			return 0, false
		}
		magnitude = d.value(0, d.point)
	}
	if n.is(negative) {
		return -int64(magnitude), magnitude <= 1<<63
	}
	return int64(magnitude), magnitude < 1<<63
}

// Float64 returns the nearest float64.
func (n Number) Float64() float64 {
	var buf digitBuffer
	f, _ := strconv.ParseFloat(string(n.Append(buf[:0])), 64) // beyond its range, f is an infinity
	return f
}

// Append appends n in plain ASCII, such as "-1234.50".
func (n Number) Append(dst []byte) []byte {
	if n.is(negative) {
		dst = append(dst, '-')
	}
	switch {
	case n.plain():
		return strconv.AppendUint(dst, n.coefficient, 10)
	case n.is(notANumber):
		return append(dst, "NaN"...)
	case n.is(infinite):
		return append(dst, "Infinity"...)
	}
	var buf digitBuffer
	d := n.decimal(&buf)
	d.minFraction = n.visibleFraction()
	return ascii.appendDecimal(dst, d, &ascii.standard, numberOptions{noGrouping: true})
}

// String returns n in plain ASCII.
func (n Number) String() string { return string(n.Append(nil)) }
