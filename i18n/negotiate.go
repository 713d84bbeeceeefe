package i18n

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/weir/weir/i18n/cldr"
)

// Only so many entries of a header count, in so many bytes. Browsers send a handful.
const (
	maxPreferences  = 32
	maxHeaderLength = 1024
)

type preference struct {
	tag    string
	weight float64
}

// negotiate takes the first preference that an offered locale of the same language suits.
// The same language in another script comes after all of those, and then a dialect's written standard.
func (s *localeSet) negotiate(acceptLanguage string) string {
	first, _, _ := strings.Cut(acceptLanguage[:min(len(acceptLanguage), maxTagLength)], ",")
	if l := s.bySpelling[first]; l != nil {
		return l.name
	}
	wanted, refused := s.parsePreferences(acceptLanguage)
	allowed := func(i int) bool { return !s.all[i].among(refused) }
	best, bestFit := max(slices.IndexFunc(s.all, func(l *offeredLocale) bool { return allowed(l.number) }), 0), cldr.NoFit
	for _, p := range wanted {
		if exact := s.bySpelling[p.tag]; exact != nil {
			return exact.name
		}
		if i, fit := s.matcher.Match(p.tag, allowed); fit < bestFit {
			best, bestFit = i, fit
		}
		if bestFit == cldr.SameLanguage {
			break
		}
	}
	return s.names[best]
}

// parsePreferences returns the entries that could match, the best first. It skips those that are malformed.
func (s *localeSet) parsePreferences(header string) (wanted []preference, refused []string) {
	if len(header) > maxHeaderLength {
		header = header[:max(strings.LastIndexByte(header[:maxHeaderLength], ','), 0)]
	}
	count := 0
	for entry := range strings.SplitSeq(fold(header), ",") {
		if count++; count > maxPreferences {
			break
		}
		tag, parameter, weighted := strings.Cut(entry, ";")
		if tag = strings.TrimSpace(tag); len(entry) > maxTagLength || !s.matcher.Knows(tag) {
			continue
		}
		weight, ok := 1.0, true
		if weighted {
			weight, ok = parseWeight(parameter)
		}
		switch {
		case !ok:
		case weight == 0:
			refused = append(refused, cldr.Canonical(tag))
		default:
			wanted = append(wanted, preference{tag, weight})
		}
	}
	slices.SortStableFunc(wanted, func(a, b preference) int { return cmp.Compare(b.weight, a.weight) })
	return wanted, refused
}

func parseWeight(parameter string) (float64, bool) {
	name, value, _ := strings.Cut(parameter, "=")
	weight, err := strconv.ParseFloat(strings.TrimSpace(value), 64)
	return weight, err == nil && strings.TrimSpace(name) == "q" && 0 <= weight && weight <= 1
}

// among reports whether tags holds the locale or one of its parents.
func (l *offeredLocale) among(tags []string) bool {
	return slices.ContainsFunc(tags, func(tag string) bool { return slices.Contains(l.chain[:l.native], tag) })
}
