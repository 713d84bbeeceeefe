package main

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
)

func (r *release) localeTable(id string) table {
	t, origin, full := table{}, r.origin[id], r.maximize(id)
	t.copy("cardinal/", closest(r.cardinals, id), "pluralRule-count-")
	t.copy("ordinal/", closest(r.ordinals, id), "pluralRule-count-")
	r.addNumbers(t, r.locale("numbers", origin, "numbers", "numbers"))
	t.addCurrencyNames(r.locale("numbers", origin, "currencies", "numbers", "currencies"))
	t.addCalendar(r.locale("dates", origin, "ca-gregorian", "dates", "calendars", "gregorian"))
	t.addRelative(r.locale("dates", origin, "dateFields", "dates", "fields"))
	for _, kind := range []string{"standard", "or", "unit"} {
		t.copy("list/"+kind+"/", r.locale("misc", origin, "listPatterns", "listPatterns", "listPattern-type-"+kind), "")
	}
	for period, rule := range closest(r.periods, id).fields {
		if from := rule.text("_from"); from != "" {
			t["hours/"+period] = from[:2] + " " + rule.text("_before")[:2]
		}
	}
	t["hour"] = cmp.Or(r.clocks.text(full.language+"-"+full.region, "_preferred"), r.clocks.text(full.region, "_preferred"), "H")
	return t
}

// copy takes the texts of n whose keys start with from, leaving out CLDR's alternative wordings.
func (t table) copy(to string, n node, from string) {
	for key, value := range n.fields {
		if rest, ok := strings.CutPrefix(key, from); ok && !strings.Contains(key, "-alt-") {
			t.set(to+rest, cmp.Or(value.text(), value.text("_value")))
		}
	}
}

func (r *release) addNumbers(t table, numbers node) {
	system := numbers.text("defaultNumberingSystem")
	part := func(name string) node { return numbers.at(name + "-numberSystem-" + system) }
	t["digits"] = r.systems.text(system, "_digits")
	t["minimumGrouping"] = numbers.text("minimumGroupingDigits")
	for _, name := range []string{"decimal", "group", "currencyDecimal", "currencyGroup", "percentSign", "plusSign", "minusSign", "infinity", "nan"} {
		t.set("symbol/"+name, part("symbols").text(name))
	}
	t["pattern/decimal"] = part("decimalFormats").text("standard")
	t["pattern/percent"] = part("percentFormats").text("standard")
	t["pattern/currency"] = part("currencyFormats").text("standard")
	t["pattern/accounting"] = part("currencyFormats").text("accounting")
	t.addCompact("short", part("decimalFormats").at("short", "decimalFormat"))
	t.addCompact("long", part("decimalFormats").at("long", "decimalFormat"))
	prices := part("currencyFormats").at("short", "standard")
	if prices.value == nil { // other numbering systems inherit these from the Latin one
		prices = numbers.at("currencyFormats-numberSystem-latn", "short", "standard")
	}
	t.addCompact("currency", prices)
}

// addCompact turns keys such as "1000-count-one" into "compact/short/3/one".
func (t table) addCompact(kind string, patterns node) {
	for key, pattern := range patterns.fields {
		power, form, _ := strings.Cut(key, "-count-")
		if !strings.Contains(form, "-") && (form == "other" || pattern.text() != patterns.text(power+"-count-other")) {
			t["compact/"+kind+"/"+strconv.Itoa(len(power)-1)+"/"+form] = pattern.text()
		}
	}
}

func (t table) addCurrencyNames(currencies node) {
	for code, c := range currencies.fields {
		symbol := cmp.Or(c.text("symbol"), code)
		narrow := cmp.Or(c.text("symbol-alt-narrow"), symbol)
		fields := []string{symbol, narrow, c.text("pattern"), c.text("decimal"), c.text("group")}
		if narrow == symbol {
			fields[1] = ""
		}
		if symbol == code {
			fields[0] = ""
		}
		t.set("currency/"+code, strings.TrimRight(strings.Join(fields, "|"), "|"))
	}
}

func (t table) addCalendar(calendar node) {
	numbers := strings.Fields("1 2 3 4 5 6 7 8 9 10 11 12")
	keys := map[string][]string{"months": numbers, "quarters": numbers[:4], "days": strings.Fields("sun mon tue wed thu fri sat")}
	for kind := range keys {
		for context, widths := range calendar.at(kind).fields {
			for width, names := range widths.fields {
				t[kind+"/"+context+"/"+width] = join(names, keys[kind]...)
			}
		}
	}
	for width, key := range map[string]string{"abbreviated": "eraAbbr", "wide": "eraNames", "narrow": "eraNarrow"} {
		t["eras/format/"+width] = join(calendar.at("eras", key), "0", "1")
		t.copy("period/"+width+"/", calendar.at("dayPeriods", "format", width), "")
	}
	t.copy("date/", calendar.at("dateFormats"), "")
	t.copy("time/", calendar.at("timeFormats"), "")
	t.copy("join/", calendar.at("dateTimeFormats-atTime", "standard"), "")
	t.copy("skeleton/", calendar.at("dateTimeFormats", "availableFormats"), "")
	for key := range t {
		if strings.HasPrefix(key, "skeleton/") && strings.Contains(key, "-count-") {
			delete(t, key)
		}
	}
	for field, key := range map[string]string{"G": "Era", "E": "Day-Of-Week", "z": "Timezone"} {
		t.set("append/"+field, calendar.text("dateTimeFormats", "appendItems", key))
	}
}

func join(n node, keys ...string) string {
	texts := slices.Clone(keys)
	for i, key := range keys {
		texts[i] = n.text(key)
	}
	return strings.Join(texts, "|")
}

func (t table) addRelative(fields node) {
	for unit := range strings.FieldsSeq("second minute hour day week month quarter year") {
		for _, name := range []string{unit, unit + "-short"} {
			t.copy("relative/"+name+"/", fields.at(name), "relative-type-")
			for _, tense := range []string{"past", "future"} {
				t.copy("relative/"+name+"/"+tense+"/", fields.at(name, "relativeTime-type-"+tense), "relativeTimePattern-count-")
			}
		}
	}
}
