package cldr

import (
	"strings"
	"unicode"

	"golang.org/x/text/width"
)

// maxTypedSize bounds the text that is read as a number or a date, in bytes.
const maxTypedSize = 256

// The Arabic separators mean the same wherever they are typed.
const arabicDecimal, arabicGroup = "٫", "٬"

// ReadNumber reads a number as a person of the locale types it: "1.234,5" in German, "١٢٫٥" in Arabic.
// digitRange may be of any script. Groups are optional, but must be of the right size, so that the
// German "12.5" is refused and not read as 125. [ParseNumber] reads the notation of programs.
func (l *Locale) ReadNumber(text string) (Number, bool) {
	if len(text) > maxTypedSize {
		return Number{}, false
	}
	text, minus := cutSign(normalizeTyped(text))
	decimal := l.standard.decimal
	if strings.Contains(text, arabicDecimal) {
		decimal = arabicDecimal
	} else if decimal == arabicDecimal {
		decimal = "." // many keyboards lack the Arabic sign
	}
	whole, fraction, _ := strings.Cut(text, decimal)
	whole, ok := l.ungroup(whole)
	if !ok || !onlyDigits(fraction) {
		return Number{}, false
	}
	if minus {
		whole = "-" + whole
	}
	return parse(whole + "." + fraction)
}

// ungroup returns the digits of a whole number without the separators between their groups.
func (l *Locale) ungroup(whole string) (digits string, ok bool) {
	if onlyDigits(whole) {
		return whole, true
	}
	separators := []string{" ", arabicGroup}
	if group := normalizeTyped(l.standard.group); group != "" {
		separators = append(separators, group)
	}
	if l.standard.decimal == "," {
		separators = append(separators, ".") // people type it even where print has a space
	}
	for _, separator := range separators {
		groups := strings.Split(whole, separator)
		if digits = strings.Join(groups, ""); onlyDigits(digits) {
			return digits, wellGrouped(groups, 3, 3) || wellGrouped(groups, l.standard.primary, l.standard.secondary)
		}
	}
	return "", false
}

func wellGrouped(groups []string, primary, secondary int) bool {
	first, last := groups[0], len(groups)-1
	for _, group := range groups[1:last] {
		if len(group) != secondary {
			return false
		}
	}
	return first != "" && first[0] != '0' && len(first) <= secondary && len(groups[last]) == primary
}

const asciiDigits = "0123456789"

func onlyDigits(text string) bool { return strings.TrimLeft(text, asciiDigits) == "" }

// normalizeTyped gives one spelling to what keyboards and CLDR spell in several ways, and drops direction marks.
func normalizeTyped(text string) string {
	return strings.TrimSpace(strings.Map(func(r rune) rune {
		switch {
		case unicode.IsDigit(r):
			return '0' + digitValue(r)
		case unicode.IsSpace(r):
			return ' '
		case unicode.Is(unicode.Cf, r):
			return -1
		case r == '−':
			return '-'
		case r == '’':
			return '\''
		}
		return unicode.ToLower(r)
	}, width.Fold.String(text)))
}

// digitValue relies on Unicode's promise that decimal digits come in runs from zero to nine.
func digitValue(digit rune) rune {
	first := digit
	for unicode.IsDigit(first - 1) {
		first--
	}
	return (digit - first) % 10
}
