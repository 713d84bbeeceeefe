package main

import "strings"

// zoneNames holds the names of metazones ("Europe_Central") and of the few zones that have their own.
func (r *release) zoneNames(id string) table {
	names := r.locale("dates", r.origin[id], "timeZoneNames", "dates", "timeZoneNames")
	t := table{"hourFormat": names.text("hourFormat"), "gmtFormat": names.text("gmtFormat")}
	add := func(zone string, n node) {
		both := join(n.at("long"), "standard", "daylight", "generic") + "|" + join(n.at("short"), "standard", "daylight", "generic")
		t.set(zone, strings.TrimRight(strings.ReplaceAll(both, "∅∅∅", ""), "|"))
	}
	for metazone, n := range names.at("metazone").fields {
		add(metazone, n)
	}
	walkZones("", names.at("zone"), add)
	return t
}

// walkZones visits the leaves of a tree whose paths are zone names, such as America/Argentina/Salta.
func walkZones(prefix string, n node, visit func(zone string, leaf node)) {
	for name, child := range n.fields {
		if child.text("_type") == "zone" || len(child.items()) > 0 {
			visit(prefix+name, child)
		} else {
			walkZones(prefix+name+"/", child, visit)
		}
	}
}

// zones maps each IANA name to CLDR's, and that to the metazones which it has belonged to.
func (r *release) zones() table {
	t := table{}
	for _, zone := range r.json("bcp47/bcp47/timezone").at("keyword", "u", "tz").fields {
		names := strings.Fields(zone.text("_alias"))
		for _, name := range names {
			if name != names[0] {
				t["alias/"+name] = names[0]
			}
		}
	}
	walkZones("", r.supplemental("metaZones", "metaZones", "metazoneInfo", "timezone"), func(zone string, history node) {
		var spans []string
		for _, span := range history.items() {
			spans = append(spans, join(span.at("usesMetazone"), "_mzone", "_from", "_to", "_dstOffset"))
		}
		t["history/"+zone] = strings.Join(spans, ";")
	})
	return t
}
