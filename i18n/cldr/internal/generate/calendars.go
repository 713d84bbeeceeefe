package main

import (
	"slices"
	"strconv"
	"strings"
)

// calendar returns the maker of the tables that hold what a calendar writes otherwise than the Gregorian one.
func (r *release) calendar(name string) func(id string) table {
	return func(id string) table {
		own := table{}
		own.addCalendar(r.olderCalendar(name, r.origin[id]))
		t := table{}
		for key, value := range own {
			switch kind, rest, _ := strings.Cut(key, "/"); {
			case kind == "eras":
				t[key] = strings.TrimSuffix(value, "|")
			case kind == "date", name == "persian" && (kind == "months" || kind == "join"):
				t[key] = value
			case kind == "skeleton" && !strings.ContainsAny(rest, "Hhms") && (rest[0] != 'y' || own["skeleton/yyy"+rest] == ""):
				// CLDR spells the year "yyyy" in the skeletons of other calendars, where a request says "y".
				t["skeleton/"+strings.Replace(rest, "yyyy", "y", 1)] = value
			}
		}
		return t
	}
}

// olderCalendar returns a calendar from its own package, which lacks the newest locales and may call the root "root".
func (r *release) olderCalendar(name, id string) node {
	found := r.locale("cal-"+name, id, "ca-"+name, "dates", "calendars", name)
	switch {
	case found.value != nil || id == "root":
		return found
	case id == root:
		return r.olderCalendar(name, "root")
	}
	return r.olderCalendar(name, r.parent(id))
}

// addCalendarCustoms adds each region's default calendar and the first day of its week.
func (r *release) addCalendarCustoms(t table) {
	for region, calendars := range r.supplemental("calendarPreferenceData", "calendarPreferenceData").fields {
		if first := calendars.items()[0].text(); first != "gregorian" {
			t["calendar/"+region] = first
		}
	}
	for region, day := range r.supplemental("weekData", "weekData", "firstDay").fields {
		if day.text() != "mon" && !strings.Contains(region, "-") {
			t["firstDay/"+region] = strconv.Itoa(slices.Index(strings.Fields("sun mon tue wed thu fri sat"), day.text()))
		}
	}
}
