package cldr

import (
	"maps"
	"strings"
	"time"
)

// calendarSystem is a way of counting years and months.
type calendarSystem uint8

const (
	gregorian calendarSystem = iota
	buddhist
	persian
)

// systemNames are the values of a tag's -u-ca- extension.
var systemNames = [...]string{"gregory", "buddhist", "persian"}

// systemOf returns the calendar that a tag names, or else the region's default.
func systemOf(name, region string) calendarSystem {
	if system, ok := lookup[calendarSystem](systemNames[:], name); ok || name == "iso8601" {
		return system
	}
	system, _ := lookup[calendarSystem](systemNames[:], index()["calendar/"+region])
	return system
}

func firstDayIn(region string) time.Weekday {
	if day := index()["firstDay/"+region]; day != "" {
		return time.Weekday(day[0] - '0')
	}
	return time.Monday
}

// adapt gives a locale's table the system's own names and date patterns.
func (s calendarSystem) adapt(t table, id string) table {
	if s != gregorian {
		maps.DeleteFunc(t, func(key, _ string) bool {
			fields, ok := strings.CutPrefix(key, "skeleton/")
			return ok && !strings.ContainsAny(fields, "Hhms")
		})
		maps.Copy(t, inherited(id, "."+systemNames[s]))
	}
	return t
}

// date is a day in one calendar system.
type date struct {
	year, month, day int
	era, eraYear     int // the index of the era's name, and the year as it is written
}

// buddhistYears is how far the Thai solar calendar, which has Gregorian months, is ahead.
const buddhistYears = 543

// date returns the day that t has in its own location.
func (s calendarSystem) date(t time.Time) date {
	if s == persian {
		year, days := persianYear(t)
		// Six months of 31 days come before those of 30.
		month := max(days/31, (days-6)/30)
		return date{year: year, eraYear: year, month: month + 1, day: days - 30*month - min(month, 6) + 1}
	}
	year, month, day := t.Date()
	if s == buddhist {
		return date{year: year, eraYear: year + buddhistYears, month: int(month), day: day}
	}
	// The year before 1 AD is 1 BC.
	return date{year: year, era: min(max(year, 0), 1), eraYear: max(year, 1-year), month: int(month), day: day}
}

func (s calendarSystem) yearDay(t time.Time) int {
	if s != persian {
		return t.YearDay()
	}
	_, days := persianYear(t)
	return days + 1
}

// persianYear returns the Solar Hijri year and how many of its days have passed. It follows the cycle of 8 leap years
// in 33, as ICU does for every date before 2124.
func persianYear(t time.Time) (year, days int) {
	const daysBefore1970, daysInCycle = 492268, 33*365 + 8
	days = dayNumber(t) + daysBefore1970
	year = 1 + floorDiv(33*days+3, daysInCycle)
	return year, days - 365*(year-1) - floorDiv(8*year+21, 33)
}

// dayNumber counts the days from 1970 to the date that t has in its own location.
func dayNumber(t time.Time) int {
	const day, limit = 24 * 60 * 60, 1 << 25 // days beyond it would overflow a 32-bit int in persianYear
	_, offset := t.Zone()
	return int(min(max(floorDiv(t.Unix()+int64(offset), day), -limit), limit))
}

func floorDiv[T int | int64](a, b T) T {
	if a%b < 0 {
		return a/b - 1
	}
	return a / b
}
