package main

import (
	"cmp"
	"strings"
	"unicode"
)

const root = "und"

// release is one version of CLDR, with the documents that all locales share decoded.
type release struct {
	source
	// origin maps each locale to the one whose files describe it: "en-US" has none of its own.
	origin                                                                  map[string]string
	likely, parents, scripts, cardinals, ordinals, systems, periods, clocks node
	containment, aliases                                                    node
}

func newRelease(src source) *release {
	r := &release{
		source:      src,
		origin:      map[string]string{},
		likely:      src.supplemental("likelySubtags", "likelySubtags"),
		parents:     src.supplemental("parentLocales", "parentLocales", "parentLocale"),
		scripts:     src.json("core/scriptMetadata").at("scriptMetadata"),
		cardinals:   src.supplemental("plurals", "plurals-type-cardinal"),
		ordinals:    src.supplemental("ordinals", "plurals-type-ordinal"),
		systems:     src.supplemental("numberingSystems", "numberingSystems"),
		periods:     src.supplemental("dayPeriods", "dayPeriodRuleSet"),
		clocks:      src.supplemental("timeData", "timeData"),
		aliases:     src.supplemental("aliases", "metadata", "alias", "languageAlias"),
		containment: src.supplemental("territoryContainment", "territoryContainment"),
	}
	for id := range r.cardinals.fields {
		if r.aliases.at(id).value == nil {
			r.origin[id] = root
		}
	}
	for _, id := range src.json("core/availableLocales").at("availableLocales", "full").items() {
		r.origin[id.text()] = id.text()
	}
	for _, id := range src.json("core/defaultContent").at("defaultContent").items() {
		for base := truncate(id.text()); base != root; base = truncate(base) {
			if r.origin[base] == base {
				r.origin[id.text()] = cmp.Or(r.origin[id.text()], base)
			}
		}
	}
	return r
}

func truncate(id string) string {
	if i := strings.LastIndexByte(id, '-'); i >= 0 {
		return id[:i]
	}
	return root
}

// closest returns the entry of n for id, or for the longest prefix of id that has one.
func closest(n node, id string) node {
	for id != root && n.at(id).value == nil {
		id = truncate(id)
	}
	return n.at(id)
}

// parent only decides which table another is stored against: CLDR's JSON has inheritance already applied.
func (r *release) parent(id string) string {
	parent := cmp.Or(r.parents.text(id), truncate(id))
	for r.origin[parent] == "" {
		parent = truncate(parent)
	}
	return parent
}

type subtags struct{ language, script, region, variant string }

func split(id string) subtags {
	parts := strings.Split(id, "-")
	s := subtags{language: parts[0]}
	for _, part := range parts[1:] {
		switch {
		case len(part) == 4:
			s.script = part
		case len(part) < 4:
			s.region = part
		default:
			s.variant = part
		}
	}
	return s
}

// maximize fills in the likely script and region.
func (r *release) maximize(id string) subtags {
	s, likely := split(id), split(closest(r.likely, id).text())
	s.script, s.region = cmp.Or(s.script, likely.script), cmp.Or(s.region, likely.region)
	return s
}

func (r *release) tables() map[string]table {
	tables := map[string]table{"index": r.index(), "zones": r.zones(), "languages": r.languageNames()}
	for kind, build := range map[string]func(id string) table{
		"": r.localeTable, ".zones": r.zoneNames, ".units": r.units, ".buddhist": r.calendar("buddhist"), ".persian": r.calendar("persian"),
	} {
		whole := map[string]table{}
		for id := range r.origin {
			whole[id] = build(id)
		}
		for id, t := range whole {
			if id != root {
				t = t.minus(whole[r.parent(id)])
			}
			tables[id+kind] = t
		}
	}
	return tables
}

// index holds what is needed to find a locale, and what belongs to no locale.
func (r *release) index() table {
	t := table{}
	for id := range r.origin {
		if id != root {
			t["parent/"+id] = r.parent(id)
			t["region/"+id] = r.maximize(id).region
			t.set("name/"+id, r.ownName(id))
		}
	}
	for id, likely := range r.likely.fields {
		s, script := split(id), split(likely.text()).script
		// Of the thousands of languages that have no data, only the direction matters.
		if s.script == "" && s.language != root && (r.origin[s.language] != "" || r.rightToLeft(script) || s.region != "") {
			t["script/"+id] = script
		}
	}
	for old, alias := range r.aliases.fields {
		to := alias.text("_replacement")
		switch language := split(to).language; {
		case strings.Contains(old, "-") || r.origin[old] != "" || language == root:
		case r.origin[language] != "":
			t["alias/"+old] = to
		case r.rightToLeft(r.maximize(to).script):
			t["script/"+old] = r.maximize(to).script
		}
	}
	r.addCurrencies(t)
	r.addRelations(t)
	r.addCalendarCustoms(t)
	return t
}

func (r *release) addCurrencies(t table) {
	data := r.supplemental("currencyData", "currencyData")
	for code, fraction := range data.at("fractions").fields {
		if digits := fraction.text("_digits"); digits != "2" {
			t["digits/"+code] = digits
		}
	}
	for region, history := range data.at("region").fields {
		for _, entry := range history.items() {
			for code, use := range entry.fields {
				if use.text("_to") == "" && use.text("_tender") != "false" && t["currency/"+region] == "" {
					t["currency/"+region] = code
				}
			}
		}
	}
}

// ownName is the locale's name in its own language, capitalised as in a menu.
func (r *release) ownName(id string) string {
	names := func(file string, keys ...string) node {
		return r.locale("localenames", r.origin[id], file, "localeDisplayNames").at(keys...)
	}
	s, languages := split(id), names("languages", "languages")
	name := languages.text(s.language)
	if name == "" {
		return ""
	}
	if withScript := languages.text(s.language + "-" + s.script); withScript != "" {
		name, s.script = withScript, ""
	}
	patterns, details := names("localeDisplayNames", "localeDisplayPattern"), ""
	for _, part := range [][2]string{{"scripts", s.script}, {"territories", s.region}, {"variants", strings.ToUpper(s.variant)}} {
		if part[1] == "" {
			continue
		}
		known := names(part[0], part[0])
		detail := cmp.Or(known.text(part[1]+"-alt-short"), known.text(part[1]), part[1])
		if details != "" {
			detail = fill(patterns.text("localeSeparator"), details, detail)
		}
		details = detail
	}
	if details != "" {
		name = fill(patterns.text("localePattern"), name, details)
	}
	letters := []rune(name)
	letters[0] = unicode.ToTitle(letters[0])
	return string(letters)
}

func fill(pattern, first, second string) string {
	return strings.NewReplacer("{0}", first, "{1}", second).Replace(pattern)
}
