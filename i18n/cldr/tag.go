package cldr

import (
	"cmp"
	"slices"
	"strings"
	"sync"
)

type subtags struct {
	language, script, region, variant string
	extensions                        string // from the first single letter on
	calendar                          string // as -u-ca- names it
}

// parseTag splits a tag and replaces a retired language code, such as iw for he.
func parseTag(tag string) subtags {
	parts := strings.Split(strings.ReplaceAll(strings.ToLower(tag[:min(len(tag), maxTagLength)]), "_", "-"), "-")
	s := subtags{language: parts[0]}
	if alias := index()["alias/"+s.language]; alias != "" {
		s = parseTag(alias)
	}
	for i, part := range parts[1:] {
		switch {
		case len(part) < 2:
			s.extensions = strings.Join(parts[1+i:], "-")
			if at := slices.Index(parts[1+i:], "ca") + 2 + i; part == "u" && at > 1+i && at < len(parts) {
				s.calendar = parts[at]
			}
			return s
		case len(part) < 4:
			s.region = strings.ToUpper(part)
		case len(part) == 4 && part[0] > '9':
			s.script = strings.ToUpper(part[:1]) + part[1:]
		default:
			s.variant = joinSubtags(s.variant, part)
		}
	}
	return s
}

func joinSubtags(parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), "-")
}

func (s subtags) String() string {
	return joinSubtags(s.language, s.script, s.region, s.variant, s.extensions)
}

// Canonical returns the usual spelling of a tag, with today's code for its language: "iw_il" gives "he-IL".
// It does not tell whether the tag is valid.
func Canonical(tag string) string { return parseTag(tag).String() }

// likelyScript returns the tag's script, or the one that its language is usually written in there. It may be empty.
func (s subtags) likelyScript() string {
	return cmp.Or(s.script, index()["script/"+s.language+"-"+s.region], index()["script/"+s.language])
}

// closest returns the most specific CLDR locale for s. The script outranks the region: zh-Hans-TW is not traditional.
func (s subtags) closest() string {
	script := s.likelyScript()
	candidates := [][]string{{script, s.region}, {script}, {s.region}, {}}
	if script == index()["script/"+s.language] {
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

// Parents returns the locales whose texts a locale inherits, nearest first, in each spelling that a catalog may have:
// es-MX has es-419 and es, nb has no, and zh-TW has zh-Hant but not zh.
func Parents(tag string) (parents []string) {
	for s, more := parseTag(tag), true; more; s, more = s.parent() {
		for _, spelling := range s.spellings() {
			if spelling != tag && !slices.Contains(parents, spelling) {
				parents = append(parents, spelling)
			}
		}
	}
	return parents
}

// spellings returns the tag as it is, and then with and without a script that goes without saying.
func (s subtags) spellings() []string {
	full, short := s, s
	full.script, short.script = s.likelyScript(), ""
	if short.likelyScript() != full.script {
		short = full
	}
	if s.region == "" && s.variant == "" && s.extensions == "" {
		return []string{full.String(), short.String()}
	}
	return []string{s.String(), full.String(), short.String()}
}

// parent returns false for a locale that inherits only from the root, as one in an unusual script does.
func (s subtags) parent() (subtags, bool) {
	for _, spelling := range s.spellings() {
		if named := index()["inherits/"+spelling]; named != "" {
			return parseTag(named), named != root
		}
	}
	switch {
	case s.extensions != "":
		s.extensions = ""
	case s.variant != "":
		s.variant = ""
	case s.region != "":
		s.script, s.region = s.likelyScript(), ""
	default:
		return s, false
	}
	return s, true
}

var languageNames = sync.OnceValue(func() table { return table{}.overlay("languages") })

// Suggest returns the code of the language that a word such as "German", "Deutsch" or the country "jp" may mean, or "".
func Suggest(word string) string { return languageNames()[strings.ToLower(word)] }

// Has reports whether CLDR has data for a tag's language.
func Has(tag string) bool { return parseTag(tag).closest() != root }
