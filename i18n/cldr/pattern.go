package cldr

import (
	"fmt"
	"strings"
	"time"
)

// pattern is a parsed date pattern, such as "EEEE, d MMMM y".
type pattern []field

// field is a run of one pattern letter or, if letter is zero, literal text.
type field struct {
	letter byte
	width  int
	text   string
	names  []string // set by bind if the field is written as a word
}

const (
	patternLetters = "GyuQqMLdDEceabBhHKkmsSzvVOZXx"
	maxFieldWidth  = 9
	maxPatternSize = 1000
)

func parsePattern(text string) (pattern, error) {
	if len(text) > maxPatternSize {
		return nil, fmt.Errorf("date pattern is longer than %d bytes", maxPatternSize)
	}
	var p pattern
	quoted := false
	for rest := text; rest != ""; {
		c, size := rest[0], 1
		switch {
		case strings.HasPrefix(rest, "''"):
			p, size = p.withText("'"), 2
		case c == '\'':
			quoted = !quoted
		case quoted || c|0x20 < 'a' || c|0x20 > 'z':
			p = p.withText(rest[:1])
		default:
			size = len(rest) - len(strings.TrimLeft(rest, rest[:1]))
			f := field{letter: c, width: size}
			if c == 'Y' {
				// Patterns have no week numbers here, and without one the year of the week is a slip for the year.
				f.letter = 'y'
			}
			if !f.supported() {
				return nil, fmt.Errorf("date style %q: the field %q is not supported", text, rest[:size])
			}
			p = append(p, f)
		}
		rest = rest[size:]
	}
	if quoted {
		return nil, fmt.Errorf("date style %q: a quote is not closed", text)
	}
	return p, nil
}

func (f field) supported() bool {
	numericWeekday := (f.letter == 'c' || f.letter == 'e') && f.width < 3
	return strings.IndexByte(patternLetters, f.letter) >= 0 && f.width <= maxFieldWidth && !numericWeekday
}

func (p pattern) withText(text string) pattern {
	if last := len(p) - 1; last >= 0 && p[last].letter == 0 {
		p[last].text += text
		return p
	}
	return append(p, field{text: text})
}

// combine puts two patterns in the places {0} and {1} of a third.
func combine(outer string, first, second pattern) (p pattern) {
	for _, f := range must(parsePattern(outer)) {
		for text := f.text; text != ""; {
			before, after, found := strings.Cut(text, "{")
			p, text = append(p, field{text: before}), ""
			if found {
				p, text = append(p, []pattern{first, second}[after[0]-'0']...), after[2:]
			}
		}
	}
	return p
}

var nameSets = map[byte]string{
	'G': "eras/format/", 'Q': "quarters/format/", 'q': "quarters/stand-alone/", 'M': "months/format/", 'L': "months/stand-alone/",
	'E': "days/format/", 'e': "days/format/", 'c': "days/stand-alone/", 'a': "halves/format/", 'b': "halves/format/", 'B': "periods/format/",
}

// word reports whether the field is written as a name.
func (f field) word() bool {
	return nameSets[f.letter] != "" && (f.width >= 3 || strings.IndexByte("QqML", f.letter) < 0)
}

// bind gives the fields of p their names, so that writing a date looks nothing up.
func (c *calendar) bind(p pattern) pattern {
	for i, f := range p {
		if !f.word() {
			continue
		}
		width := "abbreviated"
		switch {
		case f.width == 4:
			width = "wide"
		case f.width == 5:
			width = "narrow"
		case f.width == 6 && kindOf(f.letter) == 'E':
			width = "short"
		}
		p[i].names = c.names[nameSets[f.letter]+width]
	}
	return p
}

func (l *Locale) appendPattern(dst []byte, t time.Time, p pattern) []byte {
	// Shifting to UTC once spares each field the search for the zone's offset.
	m := moment{system: l.system, wall: t}
	if t.Location() != time.UTC {
		_, offset := t.Zone()
		m.wall = t.UTC().Add(time.Duration(offset) * time.Second)
	}
	m.date = l.system.date(m.wall)
	for i := range p {
		switch f := &p[i]; {
		case f.letter == 0:
			dst = appendFew(dst, f.text)
		case f.names != nil:
			dst = append(dst, f.names[m.value(f)]...)
		case f.zone():
			dst = l.appendZone(dst, t, f)
		default:
			value := m.value(f)
			if value < 0 {
				dst, value = append(dst, '-'), -value
			}
			dst = l.appendPadded(dst, uint64(value), f.width)
		}
	}
	return dst
}

func (f *field) zone() bool {
	switch f.letter {
	case 'z', 'v', 'V', 'O', 'Z', 'X', 'x':
		return true
	}
	return false
}

type moment struct {
	system calendarSystem
	wall   time.Time
	date
}

// value returns the number that a field shows, or the index of its name.
func (m *moment) value(f *field) int {
	first := 1
	if f.names != nil {
		first = 0
	}
	switch f.letter {
	case 'G':
		return m.era
	case 'y':
		if f.width == 2 {
			return m.eraYear % 100
		}
		return m.eraYear
	case 'u':
		return m.year
	case 'Q', 'q':
		return (m.month-1)/3 + first
	case 'M', 'L':
		return m.month - 1 + first
	case 'd':
		return m.day
	case 'D':
		return m.system.yearDay(m.wall)
	case 'E', 'c', 'e':
		return int(m.wall.Weekday())
	}
	return m.clockValue(f)
}

func (m *moment) clockValue(f *field) int {
	switch hour, minute, second := m.wall.Clock(); f.letter {
	case 'a', 'b':
		return hour / 12
	case 'H', 'B':
		return hour
	case 'h':
		return (hour+11)%12 + 1
	case 'K':
		return hour % 12
	case 'k':
		return (hour+23)%24 + 1
	case 'm':
		return minute
	case 's':
		return second
	}
	fraction := m.wall.Nanosecond()
	for range maxFieldWidth - f.width {
		fraction /= 10
	}
	return fraction
}
