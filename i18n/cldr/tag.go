package cldr

import (
	"cmp"
	"slices"
	"strings"
)

type subtags struct{ language, script, region, variant string }

// parseTag splits a tag and replaces a retired language code, such as iw for he.
func parseTag(tag string) subtags {
	parts := strings.Split(strings.ReplaceAll(strings.ToLower(tag), "_", "-"), "-")
	s := subtags{language: parts[0]}
	if alias := index()["alias/"+s.language]; alias != "" {
		s = parseTag(alias)
	}
	for _, part := range parts[1:] {
		switch {
		case len(part) < 2: // extensions follow
			return s
		case len(part) < 4:
			s.region = strings.ToUpper(part)
		case len(part) == 4 && part[0] > '9':
			s.script = strings.ToUpper(part[:1]) + part[1:]
		default:
			s.variant = part
		}
	}
	return s
}

// closest returns the most specific CLDR locale for s. The script outranks the region: zh-Hans-TW is not traditional.
func (s subtags) closest() string {
	usual := index()["script/"+s.language]
	script := cmp.Or(s.script, index()["script/"+s.language+"-"+s.region], usual)
	candidates := [][]string{{script, s.region}, {script}, {s.region}, {}}
	if script == usual {
		candidates = [][]string{{s.region, s.variant}, {s.variant}, {s.script, s.region}, {s.region}, {script, s.region}, {s.script}, {}}
	}
	for _, rest := range candidates {
		id := strings.Join(append([]string{s.language}, rest...), "-")
		if !slices.Contains(rest, "") && index()["parent/"+id] != "" {
			return id
		}
	}
	return root
}
