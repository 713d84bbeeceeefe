package cldr

import (
	"cmp"
	"strings"
)

// currencyMark stands for the currency in a pattern.
const currencyMark = "¤"

// layout is a decoded number pattern, such as "#,##0.00 ¤;-#,##0.00 ¤".
type layout struct {
	unsigned, minus, plus affixes
	decimal, group        string
	primary, secondary    int // the sizes of the last group of digits and of the others
	zeros                 int // how many digits the pattern requires; "mille" has none
}

type affixes struct{ prefix, suffix affix }

// affix is text beside the digits. If it names the currency, that goes between text and after.
type affix struct {
	text, after string
	currency    bool
}

// newLayout decodes a pattern with the symbols of a locale.
func newLayout(pattern string, symbols table) layout {
	positive, negative, _ := strings.Cut(pattern, ";")
	negative = cmp.Or(negative, "-"+positive)
	l := layout{decimal: symbols["decimal"], group: symbols["group"]}
	var digits string
	l.unsigned, digits = splitPattern(positive, symbols["minusSign"], symbols)
	l.minus, _ = splitPattern(negative, symbols["minusSign"], symbols)
	if !strings.Contains(negative, "-") {
		negative = "-" + positive
	}
	l.plus, _ = splitPattern(negative, symbols["plusSign"], symbols)

	whole, _, _ := strings.Cut(digits, ".")
	l.zeros = strings.Count(whole, "0")
	if groups := strings.Split(whole, ",")[1:]; len(groups) > 0 {
		l.primary, l.secondary = len(groups[len(groups)-1]), len(groups[0])
	}
	return l
}

// splitPattern separates a pattern's digits from the text around them.
func splitPattern(pattern, sign string, symbols table) (a affixes, digits string) {
	side, quoted := &a.prefix, false
	for _, r := range pattern {
		text := string(r)
		switch {
		case r == '\'':
			quoted = !quoted
			continue
		case quoted:
		case r == '#' || r == '0' || digits != "" && a.suffix == affix{} && (r == ',' || r == '.'):
			digits, side = digits+text, &a.suffix
			continue
		case text == currencyMark:
			side.currency = true
			continue
		case r == '-':
			text = sign
		case r == '%':
			text = symbols["percentSign"]
		}
		if side.currency {
			side.after += text
		} else {
			side.text += text
		}
	}
	return a, digits
}

func (l *layout) affixes(minus, zero bool, sign signDisplay) *affixes {
	switch {
	case sign == signNever:
		return &l.unsigned
	case minus && !zero:
		return &l.minus
	case sign == signAlways, sign == signExceptZero && !zero:
		return &l.plus
	}
	return &l.unsigned
}
