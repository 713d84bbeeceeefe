package cldr

import (
	"cmp"
	"slices"
	"strings"
	"sync"
)

// Fit says how well a locale suits a reader who wants another.
type Fit uint8

// The fits, from the best to the worst.
const (
	SameLanguage    Fit = iota // perhaps of another region: pt-BR for pt-PT, no for nn
	OtherScript                // uz for uz-Cyrl
	WrittenStandard            // ar for arz, de for gsw
	NoFit                      // a language that the reader may merely know as a second one is no fit
)

// A Matcher picks among a site's locales by CLDR's rules of language matching.
type Matcher struct {
	byLanguage map[string][]offer
	suited     map[string]bool // the codes of the languages that have any fit
}

type offer struct {
	index int
	tag   string
	place
}

// place is a tag with its likely script and region filled in.
type place struct{ language, script, region, variant, extensions string }

func (s subtags) place() place {
	script := s.likelyScript()
	region := cmp.Or(s.region, index()["region/"+s.language+"-"+script], index()["region/"+s.language])
	return place{s.language, script, region, s.variant, s.extensions}
}

// NewMatcher returns a matcher for the offered tags. Of two that fit equally well, it prefers the earlier.
func NewMatcher(offered []string) *Matcher {
	m := &Matcher{byLanguage: map[string][]offer{}, suited: map[string]bool{}}
	for i, tag := range offered {
		p := parseTag(tag).place()
		m.byLanguage[p.language] = append(m.byLanguage[p.language], offer{i, tag, p})
		m.suited[p.language] = true
		for _, reader := range readers()[p.language] {
			m.suited[reader] = true
		}
	}
	return m
}

// readers lists, for each language, the other codes whose readers it suits.
var readers = sync.OnceValue(func() map[string][]string {
	readers := map[string][]string{}
	for _, kind := range []string{"same/", "standard/", "alias/"} {
		for code, languages := range index().under(kind) {
			for tag := range strings.FieldsSeq(languages) {
				language, _, _ := strings.Cut(tag, "-")
				readers[language] = append(readers[language], code)
			}
		}
	}
	return readers
})

// Knows is a quick test for a tag in lower case: if it is false, no offered locale suits the tag.
func (m *Matcher) Knows(tag string) bool {
	language, _, _ := strings.Cut(tag, "-")
	return m.suited[language]
}

// Match returns the index of the offered tag that suits wanted best, among those that allowed accepts.
func (m *Matcher) Match(wanted string, allowed func(index int) bool) (best int, fit Fit) {
	s := parseTag(wanted)
	fit, least := NoFit, 0
	var want place
	consider := func(languages string, floor Fit, penalty int) {
		for language := range strings.FieldsSeq(languages) {
			for _, o := range m.byLanguage[language] {
				if want.language == "" {
					want = s.place()
				}
				f, d := floor, penalty+want.distance(o)
				if o.script != want.script && want.script != "" && index()["alike/"+language] == "" {
					f = max(f, OtherScript)
				}
				if (f < fit || f == fit && d < least) && allowed(o.index) {
					best, fit, least = o.index, f, d
				}
			}
		}
	}
	consider(s.language, SameLanguage, 0)
	consider(index()["same/"+s.language], SameLanguage, otherCode)
	consider(index()["standard/"+s.language], WrittenStandard, 0)
	return best, fit
}

// What each difference adds to a distance. Each outweighs all of those before it.
const (
	otherDetail = 1 << iota // a variant or an extension
	notUsual                // the region is not the language's likeliest
	notParent
	notFavoured // British English is nearer than any other to all English outside North America
	otherRegion
	otherCluster // such as Spain from Latin America
	otherScript
	otherCode
)

func (p place) distance(o offer) (d int) {
	add := func(cost int, differs bool) {
		if differs {
			d += cost
		}
	}
	add(otherDetail, o.variant != p.variant || o.extensions != p.extensions)
	add(otherScript, o.script != p.script)
	if o.region == p.region {
		return d
	}
	clustered := func(region string) bool { return index()["cluster/"+p.language+"-"+region] != "" }
	add(otherRegion, true)
	add(otherCluster, clustered(o.region) != clustered(p.region))
	add(notFavoured, clustered(p.region) || o.region != index()["favoured/"+p.language])
	add(notParent, !p.inherits(o.tag))
	add(notUsual, o.region != index()["region/"+p.language])
	return d
}

// inherits reports whether tag is among the parents that CLDR names for p, or has no region.
func (p place) inherits(tag string) bool {
	for id := p.language + "-" + p.region; id != ""; id = index()["inherits/"+id] {
		if id == tag {
			return true
		}
	}
	return slices.Contains([]string{p.language, p.language + "-" + p.script}, tag)
}
