package cldr

import (
	"cmp"
	"strings"
	"sync"
	"sync/atomic"
	"time"
)

const root = "und"

// Locale is the conventions of one language and place.
type Locale struct {
	*conventions
	currency    string // ISO 4217 code
	system      calendarSystem
	firstDay    time.Weekday
	rightToLeft bool
}

// conventions is the decoded data of one CLDR locale. The parts that many sites never use are decoded apart.
type conventions struct {
	id                string
	cardinal, ordinal plurals
	numerals
	lists [len(listNames)]listPatterns

	money     func() *money
	compacts  func() *compacts
	calendars [len(systemNames)]func() *calendar
	measures  func() *measures
	zoneNames func() *zoneNames
	relatives func() *relatives
}

// Callers may pass tags from requests, so only so many spellings are remembered.
const (
	maxRemembered = 1024
	maxTagLength  = 64
)

var (
	decoded    sync.Map // CLDR id → func() *conventions
	locales    sync.Map // Locale → *Locale, so that equal locales are one pointer
	byTag      sync.Map // tag as spelt → *Locale
	remembered atomic.Int64
)

// For returns the locale closest to a BCP 47 tag, in any letter case and with hyphens or underscores.
// Of its extensions only the calendar counts, as in th-u-ca-gregory.
// A language that CLDR does not know gets the root locale, "und".
func For(tag string) *Locale {
	tag = tag[:min(len(tag), maxTagLength)]
	if l, ok := byTag.Load(tag); ok {
		return l.(*Locale)
	}
	s := parseTag(tag)
	id := s.closest()
	region := index()["region/"+id]
	found := Locale{
		conventions: conventionsOf(id),
		currency:    cmp.Or(index()["currency/"+s.region], index()["currency/"+region], noCurrency),
		system:      systemOf(s.calendar, region),
		firstDay:    firstDayIn(cmp.Or(s.region, region)),
		rightToLeft: index()["rtl/"+s.likelyScript()] != "",
	}
	l, _ := locales.LoadOrStore(found, &found)
	if remembered.Add(1) <= maxRemembered {
		byTag.Store(strings.Clone(tag), l)
	}
	return l.(*Locale)
}

func conventionsOf(id string) *conventions {
	load, _ := decoded.LoadOrStore(id, sync.OnceValue(func() *conventions { return decode(id) }))
	return load.(func() *conventions)()
}

func decode(id string) *conventions {
	t := inherited(id, "")
	c := &conventions{
		id:        id,
		cardinal:  newPlurals(t.under("cardinal/")),
		ordinal:   newPlurals(t.under("ordinal/")),
		numerals:  newNumerals(t),
		money:     later(id, "", newMoney),
		compacts:  later(id, "", newCompacts),
		measures:  later(id, ".units", newMeasures),
		relatives: later(id, "", newRelatives),
		zoneNames: later(id, ".zones", newZoneNames),
	}
	for system := range c.calendars {
		c.calendars[system] = later(id, "", func(t table) *calendar { return newCalendar(calendarSystem(system).adapt(t, id)) })
	}
	language, _, _ := strings.Cut(id, "-")
	for i, name := range listNames {
		c.lists[i] = newListPatterns(t.under("list/"+name+"/"), language)
	}
	return c
}

func later[T any](id, kind string, build func(table) T) func() T {
	return sync.OnceValue(func() T { return build(inherited(id, kind)) })
}

// Tag returns the CLDR locale whose data is in use.
func (l *Locale) Tag() string { return l.id }

// Name returns the locale's name in its own language, as a menu would show it. It is empty if CLDR has none.
func (l *Locale) Name() string { return index()["name/"+l.id] }

// Direction returns "ltr" or "rtl", by the tag's script or else by the language's likeliest one.
func (l *Locale) Direction() string {
	if l.rightToLeft {
		return "rtl"
	}
	return "ltr"
}

func (l *Locale) calendar() *calendar { return l.calendars[l.system]() }
