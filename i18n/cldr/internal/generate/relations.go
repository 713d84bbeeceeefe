package main

import (
	"slices"
	"strings"
)

func (r *release) rightToLeft(script string) bool { return r.scripts.text(script, "rtl") == "YES" }

// addRelations adds the scripts' directions, the parents that are not found by cutting a tag short, and the rules of matching.
func (r *release) addRelations(t table) {
	for script := range r.scripts.fields {
		if r.rightToLeft(script) {
			t["rtl/"+script] = "1"
		}
	}
	for id, parent := range r.parents.fields {
		t["inherits/"+id] = parent.text()
	}
	matching := r.supplemental("languageMatching", "languageMatching", "written-new")
	rules := matching.at("languageMatch").items()
	for _, rule := range rules {
		wanted, offered := rule.text("_desired"), rule.text("_supported")
		switch parts := strings.Split(wanted, "-"); {
		case len(parts) == 1:
			r.addLanguageMatch(t, rule, rules)
		case len(parts) == 2 && split(offered).language == parts[0] && distance(rule) <= 5:
			t["alike/"+parts[0]] = "1" // its readers know more than one script
		case len(parts) == 3 && !strings.Contains(offered, "$") && !strings.HasSuffix(offered, "*"):
			t["favoured/"+parts[0]] = offered[strings.LastIndexByte(offered, '-')+1:]
		case len(parts) == 3:
			for region := range strings.SplitSeq(matching.text("matchVariables", parts[2], "_value"), "+") {
				r.eachRegion(region, func(region string) { t["cluster/"+parts[0]+"-"+region] = "1" })
			}
		}
	}
}

func distance(rule node) float64 {
	d, _ := rule.at("_distance").value.(float64)
	return d
}

// addLanguageMatch keeps the matches within one language in the wide sense: the forms of Norwegian, and a dialect with its
// written standard. It drops those that only say which second language a reader is likely to know.
func (r *release) addLanguageMatch(t table, rule node, rules []node) {
	wanted, offered := rule.text("_desired"), rule.text("_supported")
	add := func(kind, wanted, offered string) { t[kind+wanted] = strings.TrimSpace(t[kind+wanted] + " " + offered) }
	reversed := func(other node) bool { return other.text("_desired") == offered && other.text("_supported") == wanted }
	switch parent := r.parents.text(wanted); {
	case distance(rule) == 1:
		add("same/", wanted, offered)
		add("same/", offered, wanted)
	case parent != "" && (parent == offered || parent == r.parents.text(offered)):
		add("same/", wanted, offered)
		add("standard/", offered, wanted)
	case rule.at("_oneway").value == true && distance(rule) <= 10 && !slices.ContainsFunc(rules, reversed):
		add("standard/", wanted, offered)
	}
}

// eachRegion visits a region and all that it contains.
func (r *release) eachRegion(region string, visit func(string)) {
	if region == "" {
		return
	}
	visit(region)
	for _, key := range []string{region, region + "-status-grouping"} {
		for _, inner := range r.containment.at(key, "_contains").items() {
			r.eachRegion(inner.text(), visit)
		}
	}
}

// languageNames maps what people call a language, in lower case, to its code: English names, own names and countries.
func (r *release) languageNames() table {
	t := table{}
	for id, likely := range r.likely.fields {
		if s := split(id); s.language == root && s.script == "" && len(s.region) == 2 {
			t[strings.ToLower(s.region)] = split(likely.text()).language
		}
	}
	english := r.locale("localenames", "en", "languages", "localeDisplayNames", "languages")
	for id := range r.origin {
		for _, name := range []string{english.text(id), r.ownName(id)} {
			name = strings.ToLower(name)
			if name != "" && id != root && !strings.Contains(id, "-") && (t[name] == "" || id < t[name]) {
				t[name] = id
			}
		}
	}
	return t
}
