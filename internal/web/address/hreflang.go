package address

import (
	"strings"

	"golang.org/x/text/language"
)

// assignHreflang gives each locale values that search engines accept: a language, with a script and
// a country if need be. They know no variants, and no regions such as 419, Latin America. Such a
// locale takes its language's bare code if no other has it, and else the countries of its region.
func assignHreflang(locales []*Locale) {
	taken := map[string]bool{}
	claim := func(l *Locale, value string) bool {
		free := !taken[value]
		if free {
			taken[value], l.hreflang = true, strings.TrimSpace(l.hreflang+" "+value)
		}
		return free
	}
	for _, l := range locales {
		if value, _ := plainTag(l.Tag); value == l.Tag {
			claim(l, value)
		}
	}
	for _, l := range locales {
		if value, group := plainTag(l.Tag); l.hreflang == "" && !claim(l, value) {
			for _, country := range speakersIn(group, value) {
				claim(l, value+"-"+country)
			}
		}
		if l.hreflang == "" {
			l.hreflang = l.Tag
		}
	}
}

// plainTag keeps a tag's language, script and country. A region of several countries is returned apart.
func plainTag(tag string) (plain string, group language.Region) {
	base, script, region := language.Make(tag).Raw()
	if plain = base.String(); plain == "fil" {
		plain = "tl" // Filipino has no code of two letters but that of Tagalog
	}
	if script != (language.Script{}) {
		plain += "-" + script.String()
	}
	if region.IsGroup() {
		return plain, region
	}
	if region != (language.Region{}) {
		plain += "-" + region.String()
	}
	return plain, group
}

// speakersIn lists the countries of a region whose main language is that of tag. It leaves out the
// country that the bare tag stands for, as es does for Spain.
func speakersIn(group language.Region, tag string) (countries []string) {
	if !group.IsGroup() {
		return nil
	}
	base, _ := language.Make(tag).Base()
	home, _ := language.Make(tag).Region()
	for first := 'A'; first <= 'Z'; first++ {
		for second := 'A'; second <= 'Z'; second++ {
			region, err := language.ParseRegion(string([]rune{first, second}))
			// Territories that ISO 3166-1 only reserves a code for have no number there.
			if err != nil || region == home || region.M49() == 0 || region.Canonicalize() != region || !region.IsCountry() || !group.Contains(region) {
				continue
			}
			if spoken, _ := language.Make("und-" + region.String()).Base(); spoken == base {
				countries = append(countries, region.String())
			}
		}
	}
	return countries
}
