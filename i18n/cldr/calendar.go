package cldr

import (
	"cmp"
	"strconv"
	"strings"
	"time"
)

// Style is the length of a date or a time.
type Style uint8

// The styles, with how each writes a date in English.
const (
	Medium Style = iota // Mar 8, 2027
	Short               // 3/8/27
	Long                // March 8, 2027
	Full                // Monday, March 8, 2027
)

var styleNames = [...]string{"medium", "short", "long", "full"}

// ParseStyle reads "short", "medium", "long" or "full". Nothing means Medium.
func ParseStyle(s string) (Style, bool) { return lookup[Style](styleNames[:], cmp.Or(s, "medium")) }

// calendar is how a locale writes the dates and times of one calendar system.
type calendar struct {
	names        map[string][]string // by kind, context and width: "months/format/wide"
	hour         byte                // the pattern letter of the customary clock
	dates, times [len(styleNames)]pattern
	joins        [len(styleNames)]string
	skeletons    table
	appends      table
}

func newCalendar(t table) *calendar {
	c := &calendar{names: map[string][]string{}, hour: t["hour"][0], skeletons: t.under("skeleton/"), appends: t.under("append/")}
	for _, kind := range []string{"months/", "days/", "quarters/", "eras/"} {
		for key, names := range t.under(kind) {
			c.names[kind+key] = strings.Split(names, "|")
		}
	}
	for _, width := range []string{"abbreviated", "wide", "narrow"} {
		periods := t.under("period/" + width + "/")
		c.names["halves/format/"+width] = []string{periods["am"], periods["pm"]}
		c.names["periods/format/"+width] = periodsByHour(periods, t.under("hours/"))
	}
	for style, name := range styleNames {
		c.dates[style] = c.bind(must(parsePattern(t["date/"+name])))
		c.times[style] = c.bind(must(parsePattern(t["time/"+name])))
		c.joins[style] = t["join/"+name]
	}
	return c
}

// periodsByHour names the part of the day, such as "in the evening", that each hour lies in.
func periodsByHour(names, spans table) []string {
	hours := make([]string, 24)
	for hour := range hours {
		hours[hour] = names[[]string{"am", "pm"}[hour/12]]
	}
	for period, span := range spans {
		from, before := must(strconv.Atoi(span[:2])), must(strconv.Atoi(span[3:]))
		if before <= from {
			before += 24
		}
		for hour := from; hour < before; hour++ {
			hours[hour%24] = cmp.Or(names[period], hours[hour%24])
		}
	}
	return hours
}

// AppendDate appends the date that t has in its own location.
func (l *Locale) AppendDate(dst []byte, t time.Time, s Style) []byte {
	return l.appendPattern(dst, t, l.calendar().dates[min(s, Full)])
}

// AppendTime appends the time of day that t has in its own location. Long and Full name the time zone.
func (l *Locale) AppendTime(dst []byte, t time.Time, s Style) []byte {
	return l.appendPattern(dst, t, l.calendar().times[min(s, Full)])
}

// DateFormat is an ICU date or time style, compiled for one locale.
type DateFormat struct {
	locale  *Locale
	pattern pattern
}

// DateFormat compiles the style of an ICU argument {d, date, style}: a name that [ParseStyle] knows,
// "::" and a skeleton such as "yMMMd", which lists fields for the locale to arrange, or a pattern such as "yyyy-MM-dd".
func (l *Locale) DateFormat(style string) (*DateFormat, error) {
	return l.compile(style, &l.calendar().dates)
}

// TimeFormat is like [Locale.DateFormat], for an argument {d, time, style}.
func (l *Locale) TimeFormat(style string) (*DateFormat, error) {
	return l.compile(style, &l.calendar().times)
}

func (l *Locale) compile(style string, named *[len(styleNames)]pattern) (*DateFormat, error) {
	style = strings.TrimSpace(style)
	if s, ok := ParseStyle(style); ok {
		return &DateFormat{l, named[s]}, nil
	}
	parse := parsePattern
	if skeleton, ok := strings.CutPrefix(style, "::"); ok {
		style, parse = strings.TrimSpace(skeleton), l.arrange
	}
	p, err := parse(style)
	if err != nil {
		return nil, err
	}
	return &DateFormat{l, l.calendar().bind(p)}, nil
}

// Append appends t as it reads in its own location.
func (f *DateFormat) Append(dst []byte, t time.Time) []byte {
	return f.locale.appendPattern(dst, t, f.pattern)
}
