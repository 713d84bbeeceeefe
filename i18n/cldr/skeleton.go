package cldr

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// skeleton is the fields that a date is to show, by kind. Matching follows Unicode Technical Standard 35, part 4.
type skeleton map[byte]field

// The kinds of field, each named by its usual letter, from the largest to the smallest.
const (
	dateKinds = "GyQMEdD"
	timeKinds = "BHmsSz"
)

var letterKinds = map[byte]byte{
	'u': 'y', 'q': 'Q', 'L': 'M', 'c': 'E', 'e': 'E', 'b': 'a', 'h': 'H', 'K': 'H', 'k': 'H',
	'v': 'z', 'V': 'z', 'O': 'z', 'Z': 'z', 'X': 'z', 'x': 'z',
}

func kindOf(letter byte) byte { return cmp.Or(letterKinds[letter], letter) }

// skeletonOf leaves out AM and PM, which a 12-hour clock implies.
func skeletonOf(p pattern) skeleton {
	s := skeleton{}
	for _, f := range p {
		if kind := kindOf(f.letter); kind != 0 && kind != 'a' {
			s[kind] = f
		}
	}
	if hour, ok := s['H']; ok && !hour.twelveHour() {
		delete(s, 'B')
	}
	return s
}

func (f field) twelveHour() bool { return f.letter == 'h' || f.letter == 'K' }

func (s skeleton) only(kinds string) skeleton {
	part := maps.Clone(s)
	maps.DeleteFunc(part, func(kind byte, _ field) bool { return strings.IndexByte(kinds, kind) < 0 })
	return part
}

// arrange returns the locale's pattern for the fields of a skeleton.
func (l *Locale) arrange(text string) (pattern, error) {
	c := l.calendar()
	p, err := parsePattern(strings.NewReplacer("j", string(c.hour), "J", string(c.hour), "C", string(c.hour)).Replace(text))
	if err != nil {
		return nil, err
	}
	want := skeletonOf(p)
	if len(want) == 0 || slices.ContainsFunc(p, func(f field) bool { return f.letter == 0 }) {
		return nil, fmt.Errorf("date skeleton %q must be field letters alone, such as yMMMd", text)
	}
	if whole, missing := c.closest(want); len(missing) == 0 {
		return whole, nil
	}
	date, clock := c.cover(want.only(dateKinds), l.standard.decimal), c.cover(want.only(timeKinds), l.standard.decimal)
	if date == nil || clock == nil {
		return append(date, clock...), nil
	}
	return combine(c.joins[want.joinStyle()], clock, date), nil
}

func (s skeleton) joinStyle() Style {
	switch month := s['M'].width; {
	case month == 4 && s['E'].width > 0:
		return Full
	case month == 4:
		return Long
	case month == 3:
		return Medium
	}
	return Short
}

// cover returns the closest pattern, with the fields that it lacks added.
func (c *calendar) cover(want skeleton, decimal string) pattern {
	p, missing := c.closest(want)
	for _, f := range missing {
		seconds := slices.IndexFunc(p, func(f field) bool { return f.letter == 's' })
		switch {
		case p == nil:
			p = pattern{f}
		case f.letter == 'S' && seconds >= 0:
			p = slices.Insert(p, seconds+1, field{text: decimal}, f)
		default:
			p = combine(cmp.Or(c.appends[string(kindOf(f.letter))], "{0} {1}"), p, pattern{f})
		}
	}
	return p
}

// closest returns the locale's pattern that has most of the wanted fields and no others, and the fields that it lacks.
func (c *calendar) closest(want skeleton) (best pattern, missing []field) {
	var has skeleton
	least := want.distance(nil)
	consider := func(s skeleton, p pattern) {
		if d := want.distance(s); d < least {
			least, has, best = d, s, p
		}
	}
	for _, key := range slices.Sorted(maps.Keys(c.skeletons)) {
		fields, badKey := parsePattern(key)
		if p, err := parsePattern(c.skeletons[key]); err == nil && badKey == nil {
			consider(skeletonOf(fields), p)
		}
	}
	for _, p := range slices.Concat(c.dates[:], c.times[:]) {
		consider(skeletonOf(p), p)
	}
	for _, kind := range []byte(dateKinds + timeKinds) {
		if f, wanted := want[kind]; wanted && has[kind].letter == 0 {
			missing = append(missing, f)
		}
	}
	return want.adjust(best, has), missing
}

func (s skeleton) distance(offer skeleton) (d int) {
	const extra, lacking, otherForm, otherLetter = 1 << 16, 1 << 12, 1 << 8, 1 << 4
	for kind := range offer {
		if _, wanted := s[kind]; !wanted {
			d += extra
		}
	}
	for kind, want := range s {
		switch got, ok := offer[kind]; {
		case !ok:
			d += lacking
		case got.twelveHour() != want.twelveHour():
			d += extra
		case got.word() != want.word():
			d += otherForm
		case got.letter != want.letter:
			d += otherLetter
			fallthrough
		default:
			d += max(got.length()-want.length(), want.length()-got.length())
		}
	}
	return d
}

// length orders a field's widths by how long its text is: five letters ask for the narrowest name.
func (f field) length() int {
	switch {
	case !f.word():
		return f.width
	case f.width > 4:
		return f.width - 4
	}
	return max(f.width, 3)
}

// adjust gives the fields of p, the pattern for the skeleton has, the widths that s asks for.
// Where the locale chose a width for the very field that is asked for, its choice stands.
func (s skeleton) adjust(p pattern, has skeleton) pattern {
	p = slices.Clone(p)
	for i := range p {
		f, kind := &p[i], kindOf(p[i].letter)
		want, ok := s[kind]
		switch {
		case !ok:
		case kind == 'z':
			*f = want
		case kind == 'H' || kind == 'm' || kind == 's':
			if want.letter == 'K' || want.letter == 'k' {
				f.letter = want.letter
			}
			if kind == 'H' {
				f.width = max(f.width, want.width)
			}
		case has[kind].length() != want.length() && has[kind].word() == f.word() || has[kind].word() != want.word():
			f.width, f.names = want.width, nil
			if kind == 'E' {
				f.width = max(f.width, 3)
			}
		}
	}
	return p
}
