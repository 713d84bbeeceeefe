package cldr

import "slices"

// Form is a plural category.
type Form uint8

// The plural categories. Every language has Other.
const (
	Zero Form = iota
	One
	Two
	Few
	Many
	Other
)

// NumForms is the number of plural categories.
const NumForms = 6

var formNames = [NumForms]string{"zero", "one", "two", "few", "many", "other"}

// String returns the category's keyword, such as "few".
func (f Form) String() string { return formNames[min(f, Other)] }

// ParseForm returns the category that has the given keyword.
func ParseForm(s string) (Form, bool) { return lookup[Form](formNames[:], s) }

// lookup returns the constant whose name is s, given the names in the constants' order.
func lookup[T ~uint8](names []string, s string) (T, bool) {
	i := slices.Index(names, s)
	return T(max(i, 0)), i >= 0
}

// Sample is a category with a few of the numbers that take it, whole numbers first.
type Sample struct {
	Form    Form
	Numbers []Number
}

// Cardinal returns the category for a count of n, as [Locale.AppendNumber] shows it by default.
func (l *Locale) Cardinal(n Number) Form { return l.cardinal.choose(n) }

// Ordinal returns the category for the nth place.
func (l *Locale) Ordinal(n Number) Form { return l.ordinal.choose(n) }

// CardinalForms returns the language's categories for counts, with Other last. The result is shared: do not modify it.
func (l *Locale) CardinalForms() []Sample { return l.cardinal.samples }

// OrdinalForms is like [Locale.CardinalForms], for places.
func (l *Locale) OrdinalForms() []Sample { return l.ordinal.samples }

type plurals struct {
	small   [256]Form // the answers for the commonest counts
	rules   []rule
	samples []Sample
}

func newPlurals(texts table) plurals {
	var p plurals
	for form := range Form(NumForms) {
		text, ok := texts[form.String()]
		if !ok {
			continue
		}
		if form != Other {
			p.rules = append(p.rules, parseRule(form, text))
		}
		p.samples = append(p.samples, Sample{form, parseSamples(text)})
	}
	for i := range p.small {
		p.small[i] = p.match(&operands{opN: uint64(i), opI: uint64(i)})
	}
	return p
}

func (p *plurals) choose(n Number) Form {
	switch {
	case n.plain() && n.coefficient < uint64(len(p.small)):
		return p.small[n.coefficient]
	case n.plain():
		return p.match(&operands{opN: n.coefficient, opI: n.coefficient})
	case !n.finite():
		return Other
	}
	var buf digitBuffer
	return p.chooseShown(n.decimal(&buf).roundTo(numberOptions{}, n.defaultFraction()))
}

func (p *plurals) chooseShown(d decimal) Form {
	visible := d.fractionDigits()
	whole := lowDigits(d, 0, d.point)
	return p.match(&operands{
		opN: whole, opI: whole, opV: uint64(visible),
		opF: lowDigits(d, d.point, d.point+visible), opT: lowDigits(d, d.point, len(d.digits)),
	})
}

// lowDigits is like d.value for any length. Rules look only at remainders and at small values,
// so a long run keeps its last 18 digits and stays large.
func lowDigits(d decimal, from, to int) uint64 {
	if from = max(from, 0); to-from > 18 {
		return 1e18 + d.value(to-18, to)
	}
	return d.value(from, to)
}

func (p *plurals) match(o *operands) Form {
	for i := range p.rules {
		if p.rules[i].holds(o) {
			return p.rules[i].form
		}
	}
	return Other
}
