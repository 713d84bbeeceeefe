package i18n

import (
	"cmp"
	"slices"
	"strings"

	"golang.org/x/text/language"
)

// maxPreferences is how many entries of a header count. Browsers send a handful.
const maxPreferences = 32

type preference struct {
	tag    language.Tag
	weight float32
}

func (s *localeSet) negotiate(acceptLanguage string) string {
	first, _, _ := strings.Cut(acceptLanguage, ",")
	if l := s.bySpelling[first]; l != nil {
		return l.name
	}
	wanted, refused := parsePreferences(acceptLanguage)
	// The same language in another script comes after every close match.
	for _, least := range []language.Confidence{language.High, language.Low} {
		for _, p := range wanted {
			_, i, confidence := s.matcher.Match(p.tag)
			l := s.all[i]
			if exact := s.bySpelling[p.tag.String()]; exact != nil {
				return exact.name
			}
			if confidence >= least && spoken(l.tag) == spoken(p.tag) && !l.among(refused) {
				return l.name
			}
		}
	}
	return s.all[max(slices.IndexFunc(s.all, func(l *offeredLocale) bool { return !l.among(refused) }), 0)].name
}

// parsePreferences parses entry by entry, since x/text discards a whole header for one bad weight.
func parsePreferences(header string) (wanted []preference, refused []string) {
	entries := strings.SplitN(header, ",", maxPreferences+1)
	for _, entry := range entries[:min(len(entries), maxPreferences)] {
		if len(entry) > maxTagLength {
			continue
		}
		tags, weights, err := language.ParseAcceptLanguage(strings.ToLower(entry))
		switch {
		case err != nil:
		case len(tags) == 0: // x/text leaves out what has weight 0
			tag, _, _ := strings.Cut(entry, ";")
			refused = append(refused, language.Make(strings.TrimSpace(tag)).String())
		case weights[0] <= 1 && !tags[0].IsRoot():
			wanted = append(wanted, preference{tags[0], weights[0]})
		}
	}
	slices.SortStableFunc(wanted, func(a, b preference) int { return cmp.Compare(b.weight, a.weight) })
	return wanted, refused
}

// spoken returns a tag's language. Norwegian goes by two codes.
func spoken(tag language.Tag) string {
	base, _ := tag.Base()
	if base.String() == "nb" {
		return "no"
	}
	return base.String()
}

// among reports whether tags holds the locale or one of its parents.
func (l *offeredLocale) among(tags []string) bool {
	return slices.ContainsFunc(l.chain[:l.native], func(locale string) bool { return slices.Contains(tags, locale) })
}
