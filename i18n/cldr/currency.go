package cldr

import (
	"cmp"
	"strconv"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

const noCurrency = "XXX"

// money is how a locale writes prices.
type money struct {
	currencies map[currencyKey]*currency
	usual      *priceLayouts
}

type priceLayouts struct{ standard, accounting layout }

type currency struct {
	units    [currencyCode + 1]unit
	fraction digitRange
	layouts  *priceLayouts
}

// unit is a currency as written. An end of it that is a letter, not a symbol, must not touch a digit.
type unit struct {
	text                  string
	padsBefore, padsAfter bool
}

func newUnit(text string) unit {
	pads := func(r rune, _ int) bool { return !unicode.In(r, unicode.S, unicode.Z) }
	return unit{text, pads(utf8.DecodeRuneInString(text)), pads(utf8.DecodeLastRuneInString(text))}
}

// currencyKey is an ISO code's three letters in upper case, or zero for anything else.
type currencyKey uint32

func keyOf(code string) (key currencyKey) {
	if len(code) != 3 {
		return 0
	}
	for i := range len(code) {
		upper := code[i] &^ ('a' - 'A')
		if upper < 'A' || upper > 'Z' {
			return 0
		}
		key = key<<8 | currencyKey(upper)
	}
	return key
}

// unusualFractions holds the currencies that do not have two fraction digits.
var unusualFractions = sync.OnceValue(func() table { return index().under("digits/") })

func newMoney(t table) *money {
	layouts := func(pattern, decimal, group string) *priceLayouts {
		symbols := t.under("symbol/")
		symbols["decimal"] = cmp.Or(decimal, symbols["currencyDecimal"], symbols["decimal"])
		symbols["group"] = cmp.Or(group, symbols["currencyGroup"], symbols["group"])
		return &priceLayouts{newLayout(cmp.Or(pattern, t["pattern/currency"]), symbols), newLayout(cmp.Or(pattern, t["pattern/accounting"]), symbols)}
	}
	m := &money{currencies: map[currencyKey]*currency{}, usual: layouts("", "", "")}
	for _, codes := range []table{t.under("currency/"), unusualFractions()} {
		for code := range codes {
			f := columns(t["currency/"+code], 5)
			c := m.plain(code)
			c.units[currencySymbol], c.units[currencyNarrow] = newUnit(cmp.Or(f[0], code)), newUnit(cmp.Or(f[1], f[0], code))
			if digits, err := strconv.Atoi(unusualFractions()[code]); err == nil {
				c.fraction = between(digits, digits)
			}
			if f[2]+f[3]+f[4] != "" {
				c.layouts = layouts(f[2], f[3], f[4])
			}
			m.currencies[keyOf(code)] = &c
		}
	}
	return m
}

// plain is a currency of which the locale says nothing.
func (m *money) plain(code string) currency {
	u := unit{strings.ToUpper(code), true, true}
	return currency{[...]unit{u, u, u}, between(2, 2), m.usual}
}

// AppendCurrency appends n as a price in the currency with the given ISO 4217 code, in any letter case.
// An empty code means the currency of the tag's region, or of the language's likeliest one, or else "XXX".
// A code that CLDR does not know stands for itself.
func (l *Locale) AppendCurrency(dst []byte, n Number, code string) []byte {
	c := l.money().currencies[keyOf(cmp.Or(code, l.currency))]
	if places := -int(n.exponent); c != nil && n.flags&^padded == 0 && n.long == "" && 0 <= places && places <= int(c.fraction.max) {
		return l.appendPrice(dst, n.coefficient, places, c)
	}
	return l.appendCurrency(dst, n, code, numberOptions{})
}

func (l *Locale) appendCurrency(dst []byte, n Number, code string, o numberOptions) []byte {
	m, code := l.money(), cmp.Or(code, l.currency)
	c := m.currencies[keyOf(code)]
	if c == nil {
		plain := m.plain(code)
		c = &plain
	}
	u, pattern := c.units[min(o.currency, currencyCode)], &c.layouts.standard
	if o.accounting {
		pattern = &c.layouts.accounting
	}
	if o.notation != standardNotation {
		return l.appendCompact(dst, n, &l.compacts().prices, pattern, u, o)
	}
	return l.appendRounded(dst, n, c.fraction, pattern, u, o)
}

// appendPrice is the short way for an amount that has no sign and needs no rounding: amount × 10^-places.
func (s *numerals) appendPrice(dst []byte, amount uint64, places int, c *currency) []byte {
	l, u, shown := &c.layouts.standard, c.units[currencySymbol], int(c.fraction.max)
	dst = s.appendCount(l.unsigned.appendPrefix(dst, u), amount/powersOfTen[places], l)
	if shown > 0 {
		dst = s.appendPadded(appendFew(dst, l.decimal), amount%powersOfTen[places]*powersOfTen[shown-places], shown)
	}
	return l.unsigned.appendSuffix(dst, u)
}

const currencySpace = "\u00a0"

func (a *affixes) appendPrefix(dst []byte, u unit) []byte {
	dst = a.prefix.append(dst, u)
	if a.prefix.currency && a.prefix.after == "" && u.padsAfter {
		dst = append(dst, currencySpace...)
	}
	return dst
}

func (a *affixes) appendSuffix(dst []byte, u unit) []byte {
	if a.suffix.currency && a.suffix.text == "" && u.padsBefore {
		dst = append(dst, currencySpace...)
	}
	return a.suffix.append(dst, u)
}

func (a *affix) append(dst []byte, u unit) []byte {
	dst = appendFew(dst, a.text)
	if a.currency {
		dst = appendFew(appendFew(dst, u.text), a.after)
	}
	return dst
}
