package main

import "strings"

// simpleUnits are those that ECMA-402 sanctions.
const simpleUnits = " acre bit byte celsius centimeter day degree fahrenheit fluid-ounce foot gallon gigabit gigabyte gram hectare hour" +
	" inch kilobit kilobyte kilogram kilometer liter megabit megabyte meter microsecond mile mile-scandinavian milliliter millimeter" +
	" millisecond minute month nanosecond ounce percent petabyte pound second stone terabit terabyte week yard year "

// units has keys such as "long/meter". A value is the pattern for "other", the one for "per meter", and those for the
// other five plural forms where they differ, joined by bars.
func (r *release) units(id string) table {
	t := table{}
	simple := func(name string) bool { return strings.Contains(simpleUnits, " "+name+" ") }
	for _, width := range []string{"long", "short", "narrow"} {
		units := r.locale("units", r.origin[id], "units", "units", width)
		t.set(width+"/per", units.text("per", "compoundUnitPattern"))
		for key, unit := range units.fields {
			_, name, _ := strings.Cut(key, "-")
			if above, below, compound := strings.Cut(name, "-per-"); !simple(above) || compound && !simple(below) {
				continue
			}
			other := unit.text("unitPattern-count-other")
			columns := []string{other, unit.text("perUnitPattern")}
			for form := range strings.FieldsSeq("zero one two few many") {
				pattern := unit.text("unitPattern-count-" + form)
				if pattern == other {
					pattern = ""
				}
				columns = append(columns, pattern)
			}
			t.set(width+"/"+name, strings.TrimRight(strings.Join(columns, "|"), "|"))
		}
	}
	return t
}
