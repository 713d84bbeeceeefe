package message

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/weir/weir/i18n/cldr"
)

// maxExceptions is how many small numbers may need a case of their own before a rule is kept as an expression.
const maxExceptions = 4

// layout restates a Rule as ICU cases, so that translators see "one" and "few" rather than an expression.
type layout struct {
	slots []slot
	// custom is true if CLDR's forms cannot express the rule, which then runs for each count.
	custom bool
}

// slot says which of the file's forms a case shows. A negative index means that no whole number takes the case.
type slot struct {
	selector string
	index    int
}

// arrange adds the cases for forms that a file lists by order. With no rule, the order is CLDR's.
func (p *Parser) arrange(c *choice, rule *Rule, forms [][]Node) error {
	var expression string
	if rule != nil {
		expression = rule.expression
	}
	l := p.layouts[expression]
	if l == nil {
		l = newLayout(p.origin.locale, rule)
		if p.layouts == nil {
			p.layouts = map[string]*layout{}
		}
		p.layouts[expression] = l
	}
	if l.custom {
		c.rule = rule
	}
	last := len(forms) - 1
	for last > 0 && forms[last] == nil {
		last--
	}
	for _, s := range l.slots {
		switch {
		case s.index < 0 || s.index >= len(forms):
			c.add(s.selector, forms[last])
		case forms[s.index] == nil:
			return fmt.Errorf("plural form %d is blank", s.index)
		default:
			c.add(s.selector, forms[s.index])
		}
	}
	return nil
}

func newLayout(locale *cldr.Locale, rule *Rule) *layout {
	if rule == nil {
		return cldrLayout(locale)
	}
	// Going down from the largest probe, each CLDR form takes the first index seen; small numbers may then differ.
	var l layout
	indexOf, used := map[cldr.Form]int{}, map[int]bool{}
	for _, n := range slices.Backward(probes(rule)) {
		form, index := locale.Cardinal(cldr.Uint(n)), rule.pick(n)
		used[index] = true
		if want, seen := indexOf[form]; !seen {
			indexOf[form] = index
		} else if want != index {
			l.custom = l.custom || n > 20 || len(l.slots) == maxExceptions
			l.slots = append(l.slots, slot{"=" + strconv.FormatUint(n, 10), index})
		}
	}
	if l.custom {
		return customLayout(used)
	}
	slices.Reverse(l.slots)
	for _, sample := range locale.CardinalForms() {
		index, whole := indexOf[sample.Form]
		switch {
		case sample.Form == cldr.Other && !whole:
			l.slots = append(l.slots, slot{other, -1})
		case whole && (common(sample) || index != indexOf[cldr.Other]):
			l.slots = append(l.slots, slot{sample.Form.String(), index})
		}
	}
	return &l
}

// probes returns, in order, the numbers on which a rule is compared with CLDR's.
func probes(rule *Rule) []uint64 {
	var numbers []uint64
	for n := range uint64(1200) {
		numbers = append(numbers, n, 1_000_000+n)
	}
	for _, n := range rule.constants {
		numbers = append(numbers, n, n+1, 2*n, 10*n)
	}
	slices.Sort(numbers)
	return slices.Compact(numbers)
}

func customLayout(used map[int]bool) *layout {
	l := layout{custom: true}
	for index := range maxForms {
		if used[index] {
			l.slots = append(l.slots, slot{rulePrefix + strconv.Itoa(index), index})
		}
	}
	l.slots = append(l.slots, slot{other, -1})
	return &l
}

func cldrLayout(locale *cldr.Locale) *layout {
	var l layout
	for _, sample := range locale.CardinalForms() {
		if common(sample) {
			l.slots = append(l.slots, slot{sample.Form.String(), len(l.slots)})
		}
	}
	return &l
}

// common reports whether a form is "other" or serves everyday counts, unlike French "many", which is for millions.
func common(s cldr.Sample) bool {
	return s.Form == cldr.Other || slices.ContainsFunc(s.Numbers, func(n cldr.Number) bool {
		whole, ok := n.Int64()
		return ok && whole < 1000
	})
}
