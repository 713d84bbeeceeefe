package cldr

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"sync"
	"unicode"
)

// measure is a unit of measurement, perhaps divided by another, and how long its name is written.
type measure struct {
	unit, per uint8 // places in simpleUnits; zero for none
	width     unitWidth
}

type unitWidth uint8

const (
	shortWidth unitWidth = iota
	longWidth
	narrowWidth
)

var widthNames = [...]string{"short", "long", "narrow"}

// simpleUnits lists the units of ECMA-402 by name, after an empty one.
var simpleUnits = sync.OnceValue(func() []string {
	names := []string{""}
	for name := range inherited(root, ".units").under("short/") {
		if name != "per" && !strings.Contains(name, "-per-") {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
})

func findUnit(name string) (uint8, bool) {
	i, ok := slices.BinarySearch(simpleUnits(), name)
	return uint8(i), ok && i > 0
}

// ParseUnitFormat returns the format for a unit of ECMA-402, such as "meter" or "kilometer-per-hour",
// in the width "short", "long" or "narrow". No width means short.
func ParseUnitFormat(unit, width string) (f NumberFormat, err error) {
	var ok bool
	if f.measure.width, ok = lookup[unitWidth](widthNames[:], cmp.Or(width, "short")); !ok {
		return f, fmt.Errorf("width %q is not short, long or narrow", width)
	}
	if !f.measure.setUnit(unit) {
		return f, fmt.Errorf("unit %q is not one of these, or two of them joined by -per-:%s", unit, strings.Join(simpleUnits(), " "))
	}
	return f, nil
}

func (m *measure) setUnit(name string) (ok bool) {
	above, below, compound := strings.Cut(name, "-per-")
	if m.unit, ok = findUnit(above); ok && compound {
		m.per, ok = findUnit(below)
	}
	return ok
}

// applyStem reads the parts of an ICU skeleton that name units. The long forms start a name with its kind: length-meter.
func (m *measure) applyStem(stem string) (ok bool) {
	keyword, name, _ := strings.Cut(stem, "/")
	_, withoutKind, _ := strings.Cut(name, "-")
	switch keyword {
	case "unit":
		return m.setUnit(name)
	case "measure-unit":
		return m.setUnit(withoutKind)
	case "per-measure-unit":
		m.per, ok = findUnit(withoutKind)
	}
	return ok
}

// measures is how a locale writes units.
type measures struct {
	phrases map[measure]*[NumForms]phrase
	// divisors has the text that "per hour" puts around a measure that has no name of its own. The keys have no unit.
	divisors map[measure]phrase
}

func newMeasures(t table) *measures {
	ms := &measures{map[measure]*[NumForms]phrase{}, map[measure]phrase{}}
	for width, prefix := range widthNames {
		for name, value := range t.under(prefix + "/") {
			m := measure{width: unitWidth(width)}
			if !m.setUnit(name) {
				continue
			}
			patterns, forms := columns(value, 2+NumForms), new([NumForms]phrase)
			for form := range forms {
				forms[form] = newPhrase(cmp.Or(patterns[2+form], patterns[0]))
			}
			if ms.phrases[m] = forms; m.per == 0 {
				singular := strings.TrimFunc(forms[One].before+forms[One].after, unicode.IsSpace)
				divisor := cmp.Or(patterns[1], strings.Replace(t[prefix+"/per"], "{1}", singular, 1))
				ms.divisors[measure{per: m.unit, width: m.width}] = newPhrase(divisor)
			}
		}
	}
	return ms
}

func (l *Locale) appendMeasure(dst []byte, n Number, m measure, o numberOptions) []byte {
	if simpleUnits()[m.unit] == "percent" && m.per == 0 && m.width != longWidth && o.notation == standardNotation {
		return l.appendRounded(dst, n, n.defaultFraction(), &l.percent, unit{}, o)
	}
	ms := l.measures()
	var divisor phrase
	forms := ms.phrases[m]
	if forms == nil {
		forms, divisor = ms.phrases[measure{unit: m.unit, width: m.width}], ms.divisors[measure{per: m.per, width: m.width}]
	}
	p := &forms[l.shownForm(n, o)]
	dst = append(append(dst, divisor.before...), p.before...)
	if p.hasValue {
		dst = l.appendNumber(dst, n, o)
	}
	return append(append(dst, p.after...), divisor.after...)
}

// shownForm returns the plural form of n as the options round it: "1 meter" for 1.2 with no fraction.
func (l *Locale) shownForm(n Number, o numberOptions) Form {
	if o.isDefault() || !n.finite() {
		return l.Cardinal(n)
	}
	var buf digitBuffer
	d := n.decimal(&buf)
	if o.notation != standardNotation && !o.fraction.set && !o.significant.set {
		return l.cardinal.chooseShown(d.round(max(d.point-l.compacts().numbers(o.notation).at(d.point).dropped, 2)))
	}
	return l.cardinal.chooseShown(d.roundTo(o, n.defaultFraction()))
}
