package message

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/weir/weir/i18n/cldr"
)

// The keywords of a Choice, as ICU spells them. "if" is our own, for template conditions.
const (
	keywordPlural  = "plural"
	keywordOrdinal = "selectordinal"
	keywordSelect  = "select"
	keywordIf      = "if"
)

const (
	other = "other"
	// undefined is the case of a select that answers when the argument is left out.
	undefined = "undefined"
	// rulePrefix starts the cases that a Rule picks by index: form0, form1.
	rulePrefix = "form"
)

type choice struct {
	keyword string
	offset  int64
	rule    *Rule // replaces the language's rule where CLDR's forms cannot express it
	cases   []Case
	other   int
	byForm  [cldr.NumForms]uint16
	// countless lets a plural go without a count, as go-i18n does for "Tag" and "Tags".
	countless bool
	exact     []exactCase
}

type exactCase struct {
	number cldr.Number
	index  int
}

func (c *choice) counts() bool { return c.keyword == keywordPlural || c.keyword == keywordOrdinal }

// index checks the cases and prepares the tables that choose reads.
func (c *choice) index() error {
	c.other = c.find(other, -1)
	if c.other < 0 {
		return errors.New(`the "other" case is missing`)
	}
	if !c.counts() {
		return nil
	}
	for form := range c.byForm {
		c.byForm[form] = uint16(c.other)
	}
	for i, each := range c.cases {
		if form, ok := cldr.ParseForm(each.Selector); ok {
			c.byForm[form] = uint16(i)
		} else if n, ok := exactSelector(each.Selector); ok {
			c.exact = append(c.exact, exactCase{n, i})
		} else if each.Selector[0] == '=' {
			return fmt.Errorf("the case %q is not a number", each.Selector)
		}
	}
	return nil
}

func exactSelector(selector string) (cldr.Number, bool) {
	digits, ok := strings.CutPrefix(selector, "=")
	if !ok {
		return cldr.Number{}, false
	}
	return cldr.ParseNumber(digits)
}

func (c *choice) find(selector string, otherwise int) int {
	for i := range c.cases {
		if c.cases[i].Selector == selector {
			return i
		}
	}
	return otherwise
}

// with returns a copy whose branches went through change.
func (c *choice) with(change func([]Node) []Node) *choice {
	d := *c
	d.cases = slices.Clone(c.cases)
	for i := range d.cases {
		d.cases[i].Nodes = change(d.cases[i].Nodes)
	}
	return &d
}

// optional reports whether the choice has an answer for a missing value.
func (c *choice) optional() bool {
	return c.countless || c.keyword == keywordIf || c.keyword == keywordSelect && c.find(undefined, -1) >= 0
}

// choose returns the branch for v, and false if v is missing or of the wrong type.
func (c *choice) choose(locale *cldr.Locale, v *Value) (int, bool) {
	switch {
	case c.counts():
		n, ok := v.number()
		if !ok {
			return c.other, c.countless && v.kind == missing
		}
		return c.count(locale, n), true
	case c.keyword == keywordIf:
		return c.find(strconv.FormatBool(v.truthy()), c.other), true
	case v.kind == missing:
		return c.find(undefined, c.other), c.optional()
	case v.kind == isString:
		return c.find(v.text, c.other), true
	}
	var buf [32]byte
	return c.find(string(v.Append(buf[:0])), c.other), true
}

func (c *choice) count(locale *cldr.Locale, n cldr.Number) int {
	for _, e := range c.exact {
		if e.number.Equal(n) {
			return e.index
		}
	}
	if c.offset != 0 {
		n = n.Sub(c.offset)
	}
	switch {
	case c.rule != nil:
		if whole, ok := n.Int64(); ok {
			return c.find(rulePrefix+strconv.Itoa(c.rule.pick(uint64(max(whole, -whole)))), c.other)
		}
		return c.other
	case c.keyword == keywordOrdinal:
		return int(c.byForm[locale.Ordinal(n)])
	}
	return int(c.byForm[locale.Cardinal(n)])
}

// branch returns a select or a condition with one named case beside "other".
func branch(keyword, name, selector string, then, otherwise []Node) Node {
	cases := []Case{{selector, then}, {other, otherwise}}
	return Node{Kind: Choice, Text: name, detail: &choice{keyword: keyword, cases: cases, other: 1}}
}
