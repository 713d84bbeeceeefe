package cldr

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"
)

// ListType says how the items of a list relate.
type ListType uint8

// The list types, each with an English example.
const (
	And      ListType = iota // A, B, and C
	Or                       // A, B, or C
	UnitList                 // 3 feet, 7 inches
)

var listNames = [...]string{"standard", "or", "unit"}

// ParseListType reads "and", "or", "unit", or Intl's "conjunction" and "disjunction". Nothing means And.
func ParseListType(s string) (ListType, bool) {
	switch s {
	case "", "and", "conjunction":
		return And, true
	case "disjunction":
		return Or, true
	}
	return lookup[ListType](listNames[:], s)
}

type listPatterns struct{ pair, start, middle, end joiner }

// joiner is the text around an item and the rest of the list.
type joiner struct {
	before, between, after string
	// variant replaces between if the next item makes needed true.
	variant string
	needed  func(next string) bool
}

// euphony lists the conjunctions that change with the following word, which CLDR states in prose only.
var euphony = []struct {
	language, between, variant string
	needed                     func(string) bool
}{
	{"es", " y ", " e ", regexp.MustCompile(`^(?i:i|hi$|hi[^ae])`).MatchString},
	{"es", " o ", " u ", regexp.MustCompile(`^(?i:o|ho|8|11$|11 )`).MatchString},
	{"he", " ו", " ו-", func(next string) bool {
		r, size := utf8.DecodeRuneInString(next)
		return size > 0 && !unicode.Is(unicode.Hebrew, r)
	}},
}

func newListPatterns(t table, language string) listPatterns {
	parse := func(pattern string) (j joiner) {
		j.before, pattern, _ = strings.Cut(pattern, "{0}")
		j.between, j.after, _ = strings.Cut(pattern, "{1}")
		for _, e := range euphony {
			if e.language == language && e.between == j.between {
				j.variant, j.needed = e.variant, e.needed
			}
		}
		return j
	}
	return listPatterns{parse(t["2"]), parse(t["start"]), parse(t["middle"]), parse(t["end"])}
}

// at returns the joiner that follows item i, of a list whose last index is given.
func (p *listPatterns) at(i, last int) *joiner {
	switch {
	case last == 1:
		return &p.pair
	case i == 0:
		return &p.start
	case i == last-1:
		return &p.end
	}
	return &p.middle
}

// AppendList appends the items joined as the language joins them.
func (l *Locale) AppendList(dst []byte, items []string, t ListType) []byte {
	if len(items) == 0 {
		return dst
	}
	patterns, last := &l.lists[min(t, UnitList)], len(items)-1
	for i, item := range items[:last] {
		j := patterns.at(i, last)
		between := j.between
		if j.needed != nil && j.needed(items[i+1]) {
			between = j.variant
		}
		dst = append(append(append(dst, j.before...), item...), between...)
	}
	dst = append(dst, items[last]...)
	for i := last - 1; i >= 0; i-- {
		dst = append(dst, patterns.at(i, last).after...)
	}
	return dst
}
