package cldr

import "strconv"

// digitBuffer keeps a decimal's digits on the stack.
type digitBuffer [32]byte

// decimal is a magnitude laid out for rounding and writing: 0.digits × 10^point.
type decimal struct {
	digits      []byte // ASCII with no leading or trailing zero; empty for zero
	point       int
	minFraction int
}

func (n Number) decimal(buf *digitBuffer) decimal {
	digits := append(buf[:0], n.long...)
	if n.coefficient != 0 {
		digits = strconv.AppendUint(digits, n.coefficient, 10)
	}
	return decimal{digits: digits, point: len(digits) + int(n.exponent)}.trim()
}

func (d decimal) trim() decimal {
	for len(d.digits) > 0 && d.digits[len(d.digits)-1] == '0' {
		d.digits = d.digits[:len(d.digits)-1]
	}
	if d.zero() {
		d.point = 0
	}
	return d
}

func (d decimal) zero() bool { return len(d.digits) == 0 }

func (d decimal) fractionDigits() int { return max(len(d.digits)-d.point, d.minFraction) }

// digit returns the value of the digit at a position, counted from the first significant one.
func (d decimal) digit(i int) byte {
	if uint(i) < uint(len(d.digits)) {
		return d.digits[i] - '0'
	}
	return 0
}

// value reads the digits between two positions as an integer.
func (d decimal) value(from, to int) (v uint64) {
	for i := from; i < to; i++ {
		v = v*10 + uint64(d.digit(i))
	}
	return v
}

// round keeps so many significant digits, rounding half away from zero. It reuses d's digits.
func (d decimal) round(keep int) decimal {
	if keep >= len(d.digits) {
		return d
	}
	if d.digit(keep) < 5 {
		d.digits = d.digits[:max(keep, 0)]
		return d.trim()
	}
	for keep > 0 && d.digits[keep-1] == '9' {
		keep--
	}
	if keep == 0 {
		d.digits[0], keep = '0', 1
		d.point++
	}
	d.digits = d.digits[:keep]
	d.digits[keep-1]++
	return d
}

// roundTo rounds as the options say, or else to the given fraction digits.
func (d decimal) roundTo(o numberOptions, fraction digitRange) decimal {
	if o.significant.set {
		d = d.round(max(1, int(o.significant.max)))
		shown := d.point
		if d.zero() {
			shown = 1
		}
		d.minFraction = max(0, int(o.significant.min)-shown)
		return d
	}
	if o.fraction.set {
		fraction = o.fraction
	}
	d = d.round(d.point + int(fraction.max))
	d.minFraction = int(fraction.min)
	return d
}
