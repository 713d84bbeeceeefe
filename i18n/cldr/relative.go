package cldr

import (
	"cmp"
	"math"
	"strconv"
	"strings"
	"time"
)

// Unit is a unit of relative time.
type Unit uint8

// The units of relative time.
const (
	Second Unit = iota
	Minute
	Hour
	Day
	Week
	Month
	Quarter
	Year
)

var unitNames = [...]string{"second", "minute", "hour", "day", "week", "month", "quarter", "year"}

// ParseUnit reads a unit's English name, singular or plural.
func ParseUnit(s string) (Unit, bool) { return lookup[Unit](unitNames[:], strings.TrimSuffix(s, "s")) }

// RelativeOptions adjusts how a relative time is written.
type RelativeOptions struct {
	Numeric bool // "1 day ago", never "yesterday"
	Short   bool // "in 3 mo."
	// WholeDays says that the time stands for a day, which is "today" and not some hours ago.
	WholeDays bool
}

type relatives struct{ long, short [len(unitNames)]relativeUnit }

// Languages have words for at most this many units either side of now.
const namedReach = 2

type relativeUnit struct {
	named        [2*namedReach + 1]string
	past, future [NumForms]phrase
}

// phrase is text around a value. Some have no place for it, such as the Arabic for "two days ago".
type phrase struct {
	before, after string
	hasValue      bool
}

func newPhrase(pattern string) (p phrase) {
	p.before, p.after, p.hasValue = strings.Cut(pattern, "{0}")
	return p
}

func newRelatives(t table) *relatives {
	r := new(relatives)
	for u, name := range unitNames {
		r.long[u] = newRelativeUnit(t.under("relative/" + name + "/"))
		r.short[u] = newRelativeUnit(t.under("relative/" + name + "-short/"))
	}
	return r
}

func newRelativeUnit(t table) (u relativeUnit) {
	for i := range u.named {
		u.named[i] = t[strconv.Itoa(i-namedReach)]
	}
	for form, name := range formNames {
		u.past[form] = newPhrase(cmp.Or(t["past/"+name], t["past/other"]))
		u.future[form] = newPhrase(cmp.Or(t["future/"+name], t["future/other"]))
	}
	return u
}

// AppendRelative appends a time n units from now, which is in the past if n is negative.
func (l *Locale) AppendRelative(dst []byte, n Number, u Unit, o RelativeOptions) []byte {
	units := &l.relatives().long
	if o.Short {
		units = &l.relatives().short
	}
	words := &units[min(u, Year)]
	if i, ok := n.Int64(); ok && !o.Numeric && -namedReach <= i && i <= namedReach && words.named[i+namedReach] != "" {
		return append(dst, words.named[i+namedReach]...)
	}
	tense := &words.future
	if n.is(negative) {
		tense, n.flags = &words.past, n.flags&^negative
	}
	p := &tense[l.Cardinal(n)]
	dst = append(dst, p.before...)
	if p.hasValue {
		dst = l.appendNumber(dst, n, numberOptions{})
	}
	return append(dst, p.after...)
}

// AppendRelativeTime appends how far t lies from now, in the unit that a person would use. From a day's distance on,
// it counts the days, weeks, months or years of the locale's calendar in t's time zone, so that "yesterday" is true.
func (l *Locale) AppendRelativeTime(dst []byte, t, now time.Time, o RelativeOptions) []byte {
	for _, u := range clockUnits {
		if count := math.Round(float64(t.Sub(now)) / float64(u.length)); math.Abs(count) < u.limit && !o.WholeDays {
			return l.AppendRelative(dst, Int(int64(count)), u.unit, o)
		}
	}
	count, unit := l.calendarDistance(t, now.In(t.Location()))
	return l.AppendRelative(dst, Int(int64(count)), unit, o)
}

// Each unit of the clock serves while the rounded count stays below its limit.
var clockUnits = [...]struct {
	unit   Unit
	length time.Duration
	limit  float64
}{{Second, time.Second, 60}, {Minute, time.Minute, 60}, {Hour, time.Hour, 24}}

func (l *Locale) calendarDistance(t, now time.Time) (int, Unit) {
	to, from := l.system.date(t), l.system.date(now)
	days, years := dayNumber(t)-dayNumber(now), to.year-from.year
	months := 12*years + to.month - from.month
	abs := func(n int) int { return max(n, -n) }
	switch {
	case abs(days) < 7:
		return days, Day
	// Thirty days may lie within one month or touch three; weeks then say it better.
	case abs(days) < 28, abs(days) < 45 && abs(months) != 1:
		return floorDiv(days+int(now.Weekday()-l.firstDay+7)%7, 7), Week
	case abs(months) < 12:
		return months, Month
	}
	return years, Year
}
