package cldr

import (
	"cmp"
	"math"
	"strings"
	"sync"
	"time"
)

// zone is a time zone under CLDR's name for it, with the metazones (such as Central European Time) that it has been in.
type zone struct {
	id    string
	spans []zoneSpan
}

type zoneSpan struct {
	metazone string
	from, to int64
	// summer is the offset that counts as daylight time, for zones whose tz data may say the reverse, as Ireland's does.
	summer    int
	hasSummer bool
}

var zones = sync.OnceValue(func() map[string]zone {
	t, all := table{}.overlay("zones"), map[string]zone{}
	for id, history := range t.under("history/") {
		z := zone{id: id}
		for span := range strings.SplitSeq(history, ";") {
			z.spans = append(z.spans, parseZoneSpan(columns(span, 4)))
		}
		all[id] = z
	}
	for alias, id := range t.under("alias/") {
		all[alias] = zone{id, all[id].spans}
	}
	return all
})

func parseZoneSpan(fields []string) zoneSpan {
	instant := func(text string, otherwise int64) int64 {
		if text == "" {
			return otherwise
		}
		return must(time.Parse("2006-01-02 15:04", text)).Unix()
	}
	s := zoneSpan{metazone: fields[0], from: instant(fields[1], math.MinInt64), to: instant(fields[2], math.MaxInt64)}
	if offset := fields[3]; offset != "" {
		_, s.summer = must(time.Parse("-07:00"[:len(offset)], offset)).Zone()
		s.hasSummer = true
	}
	return s
}

// zoneNames is how a locale writes time zones.
type zoneNames struct {
	names      map[string][]string // long, then short: standard, daylight, generic
	gmt        phrase
	east, west offsetPattern
}

const (
	standardName = iota
	daylightName
	genericName
	shortNames
)

// offsetPattern is the text around the hours and minutes of an offset.
type offsetPattern struct{ sign, separator, after string }

func newZoneNames(t table) *zoneNames {
	parse := func(text string) (p offsetPattern) {
		p.sign, text, _ = strings.Cut(text, "H")
		p.separator, p.after, _ = strings.Cut(strings.TrimPrefix(text, "H"), "mm")
		return p
	}
	east, west, _ := strings.Cut(t["hourFormat"], ";")
	z := &zoneNames{names: map[string][]string{}, gmt: newPhrase(t["gmtFormat"]), east: parse(east), west: parse(west)}
	for id, names := range t {
		z.names[id] = columns(names, 2*shortNames)
	}
	return z
}

func (l *Locale) appendZone(dst []byte, t time.Time, f *field) []byte {
	_, offset := t.Zone()
	switch {
	case f.letter == 'X' || f.letter == 'x' || f.letter == 'Z' && f.width != 4:
		return t.AppendFormat(dst, isoOffsetLayout(f, offset))
	case f.letter == 'V' && f.width == 2:
		return append(dst, t.Location().String()...)
	case f.letter == 'z' || f.letter == 'v':
		if name := l.zoneNames().name(t, f); name != "" {
			return append(dst, name...)
		}
	}
	return l.appendOffset(dst, offset, f.width >= 4)
}

func isoOffsetLayout(f *field, offset int) string {
	layouts := [...]string{"-07", "-0700", "-07:00"}
	if f.letter == 'X' || f.letter == 'Z' && f.width > 4 {
		layouts = [...]string{"Z07", "Z0700", "Z07:00"}
	}
	switch {
	case f.width >= 5, f.width == 3 && f.letter != 'Z':
		return layouts[2]
	case f.width == 1 && f.letter != 'Z' && offset%3600 == 0:
		return layouts[0]
	}
	return layouts[1]
}

// name returns nothing if the locale has no name for t's zone, or the zone is a bare offset or time.Local.
func (z *zoneNames) name(t time.Time, f *field) string {
	id := t.Location().String()
	_, offset := t.Zone()
	known, metazone, daylight := zones()[id], "", t.IsDST()
	for _, span := range known.spans {
		if span.from <= t.Unix() && t.Unix() < span.to {
			metazone = span.metazone
			if span.hasSummer {
				daylight = offset == span.summer
			}
		}
	}
	length, kind := 0, standardName
	if f.width < 4 {
		length = shortNames
	}
	if daylight {
		kind = daylightName
	}
	get := func(kind int) string {
		return cmp.Or(z.column(cmp.Or(known.id, id), length+kind), z.column(metazone, length+kind))
	}
	if f.letter == 'v' {
		return cmp.Or(get(genericName), get(kind))
	}
	return get(kind)
}

func (z *zoneNames) column(id string, i int) string {
	if names := z.names[id]; names != nil {
		return names[i]
	}
	return ""
}

// appendOffset writes "GMT+1" or, if long, "GMT+01:00".
func (l *Locale) appendOffset(dst []byte, seconds int, long bool) []byte {
	z := l.zoneNames()
	p, width := &z.east, 1
	if seconds < 0 {
		p, seconds = &z.west, -seconds
	}
	if long {
		width = 2
	}
	dst = append(append(dst, z.gmt.before...), p.sign...)
	dst = l.appendPadded(dst, uint64(seconds/3600), width)
	if minutes := seconds / 60 % 60; long || minutes != 0 {
		dst = append(l.appendPadded(append(dst, p.separator...), uint64(minutes), 2), p.after...)
	}
	return append(dst, z.gmt.after...)
}
