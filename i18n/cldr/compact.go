package cldr

import "strconv"

// compacts is how a locale abbreviates large numbers.
type compacts struct{ short, long, prices scale }

// scale has an abbreviation for each power of ten. The last serves all above it.
type scale []abbreviation

type abbreviation struct {
	dropped int // how many digits the word stands for; zero if numbers of this size are written out
	forms   [NumForms]*layout
	exact   *layout // for exactly one, as in French "mille"
}

func newCompacts(t table) *compacts {
	symbols := t.under("symbol/")
	return &compacts{
		short:  newScale(t.under("compact/short/"), symbols),
		long:   newScale(t.under("compact/long/"), symbols),
		prices: newScale(t.under("compact/currency/"), symbols),
	}
}

func newScale(patterns, symbols table) scale {
	const firstPower = 3
	s := make(scale, firstPower)
	for power := firstPower; ; power++ {
		get := func(form string) *layout {
			pattern := patterns[strconv.Itoa(power)+"/"+form]
			if pattern == "" {
				return nil
			}
			return new(newLayout(pattern, symbols))
		}
		other := get("other")
		if other == nil {
			return s
		}
		a := abbreviation{exact: get("1")}
		if other.unsigned != (affixes{}) {
			a.dropped = power + 1 - other.zeros
		}
		for form := range Form(NumForms) {
			if a.forms[form] = get(form.String()); a.forms[form] == nil {
				a.forms[form] = other
			}
		}
		s = append(s, a)
	}
}

func (c *compacts) numbers(n notation) *scale {
	if n == compactLong {
		return &c.long
	}
	return &c.short
}

func (s scale) at(point int) *abbreviation { return &s[min(max(point-1, 0), len(s)-1)] }

func (l *Locale) appendCompact(dst []byte, n Number, s *scale, plain *layout, u unit, o numberOptions) []byte {
	if !n.finite() {
		return l.appendRounded(dst, n, digitRange{}, plain, u, o)
	}
	var buf digitBuffer
	d := n.decimal(&buf)
	a := s.at(d.point)
	d.point -= a.dropped
	if o.fraction.set || o.significant.set {
		d = d.roundTo(o, digitRange{})
	} else {
		d = d.round(max(d.point, 2))
	}
	// Rounding may have carried into the next word: 999,999 is 1M.
	if carried := s.at(d.point + a.dropped); carried.dropped != a.dropped && !d.zero() {
		d.point += a.dropped - carried.dropped
		d, a = d.roundTo(o, between(0, maxShownDigits)), carried
	}
	pattern := plain
	if a.dropped > 0 {
		pattern = a.forms[l.cardinal.chooseShown(d)]
		if a.exact != nil && !n.is(negative) && d.point == 1 && string(d.digits) == "1" {
			pattern = a.exact
		}
	}
	around := pattern.affixes(n.is(negative), d.zero(), o.sign)
	dst = around.appendPrefix(dst, u)
	if pattern.zeros > 0 {
		dst = l.appendDecimal(dst, d, plain, o)
	}
	return around.appendSuffix(dst, u)
}
