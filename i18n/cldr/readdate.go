package cldr

import (
	"slices"
	"sort"
	"strconv"
	"strings"
	"time"
	"unicode"
)

// typedDateStyles are the ways of writing a date that ReadDate knows.
var typedDateStyles = []string{"::yMd", "short", "medium", "::yMMMd", "long", "full"}

// ReadDate reads a date as a person of the locale types it, such as "8.3.2027" or "8. März 2027" in
// German, or as "2027-03-08". The result is midnight in UTC.
//
// It refuses what it would have to guess: a year of two digits, and numbers that could be day and
// month in either order unless they are separated as the locale separates them.
func (l *Locale) ReadDate(text string) (time.Time, bool) {
	if len(text) > maxTypedSize {
		return time.Time{}, false
	}
	text = normalizeTyped(text)
	if d, ok := matchDate(isoDate, text); ok && len(text) == len(time.DateOnly) && strings.Count(text, "-") == 2 {
		return l.resolveDate(d)
	}
	var readings []time.Time
	for _, style := range typedDateStyles {
		format, err := l.DateFormat(style)
		if err != nil {
			continue
		}
		if d, ok := matchDate(format.pattern, text); ok && !d.swappable() {
			if t, ok := l.resolveDate(d); ok && !slices.Contains(readings, t) {
				readings = append(readings, t)
			}
		}
	}
	if len(readings) != 1 {
		return time.Time{}, false
	}
	return readings[0], true
}

var isoDate = must(parsePattern("y-MM-dd"))

// typedDate is the fields of a date, in a calendar that is not known yet.
type typedDate struct {
	year, month, day int
	weekday          int // from 1 for Sunday; 0 if none was typed
	namedMonth       bool
	foreignSeparator bool
}

// swappable reports whether the writer may have followed another locale, with day and month the other way round.
func (d typedDate) swappable() bool {
	return d.foreignSeparator && !d.namedMonth && d.day <= 12 && d.day != d.month
}

// matchDate reads text along a pattern. Its words, weekday and era may be left out, and its punctuation may differ.
func matchDate(p pattern, text string) (d typedDate, ok bool) {
	for i, f := range p {
		if f.letter == 0 {
			literal := normalizeTyped(f.text)
			if i > 0 && i < len(p)-1 && !strings.HasPrefix(strings.TrimSpace(text), literal) {
				d.foreignSeparator = true
			}
			for word := range strings.FieldsFuncSeq(literal, isSeparator) {
				text = strings.TrimPrefix(strings.TrimLeftFunc(text, isSeparator), word)
			}
			continue
		}
		text = strings.TrimLeftFunc(text, isSeparator)
		var value, size int
		if f.names != nil {
			value, size = longestName(f.names, text)
		} else {
			size = len(text) - len(strings.TrimLeft(text, asciiDigits))
			value, _ = strconv.Atoi(text[:size])
		}
		switch text = text[size:]; f.letter {
		case 'y':
			if d.year = value; size != 4 {
				return d, false
			}
		case 'M', 'L':
			d.month, d.namedMonth = value, f.names != nil
		case 'd':
			d.day = value
		case 'E', 'c', 'e':
			d.weekday = value
		case 'G':
			if size > 0 && value != len(f.names) {
				return d, false // an era before the present one
			}
		}
	}
	return d, strings.TrimLeftFunc(text, isSeparator) == "" && d.year > 0 && d.month > 0 && d.day > 0
}

func isSeparator(r rune) bool { return r == ' ' || unicode.IsPunct(r) }

// longestName finds the name that text starts with, and returns its number from 1 and its size.
func longestName(names []string, text string) (number, size int) {
	for i, name := range names {
		if name = strings.TrimFunc(normalizeTyped(name), isSeparator); len(name) > size && strings.HasPrefix(text, name) {
			number, size = i+1, len(name)
		}
	}
	return number, size
}

// Where a locale has a calendar of its own, people type its years and Gregorian ones. The two are
// more than five centuries apart, so that within these years only one reading is possible.
const firstTypedYear, lastTypedYear = 1800, 2200

// resolveDate finds the day that has the given fields.
func (l *Locale) resolveDate(d typedDate) (time.Time, bool) {
	t := time.Date(d.year, time.Month(d.month), d.day, 0, 0, 0, 0, time.UTC)
	ok := t.Year() == d.year && int(t.Month()) == d.month && t.Day() == d.day

	first := time.Date(firstTypedYear, time.January, 1, 0, 0, 0, 0, time.UTC)
	if own := l.calendarFields(); own(first)[0] != firstTypedYear {
		typed := []int{d.year, d.month, d.day}
		days := sort.Search((lastTypedYear-firstTypedYear)*365, func(n int) bool { return slices.Compare(own(first.AddDate(0, 0, n)), typed) >= 0 })
		if day := first.AddDate(0, 0, days); slices.Equal(own(day), typed) {
			t, ok = day, true
		} else if d.namedMonth && own(t)[1] != d.month {
			ok = false // the month of one calendar with the year of another
		} else if d.year > lastTypedYear || d.year < firstTypedYear {
			ok = false
		}
	}
	return t, ok && (d.weekday == 0 || d.weekday == int(t.Weekday())+1)
}

// calendarFields returns a function that gives a day's year, month and day in the locale's calendar.
func (l *Locale) calendarFields() func(time.Time) []int {
	format := must(l.DateFormat("y M d"))
	return func(t time.Time) (fields []int) {
		for text := range strings.FieldsSeq(normalizeTyped(string(format.Append(nil, t)))) {
			n, _ := strconv.Atoi(text)
			fields = append(fields, n)
		}
		return fields
	}
}
