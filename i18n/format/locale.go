package format

import (
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/language"

	"github.com/weir/weir/i18n/cldr"
)

var (
	localeName = regexp.MustCompile(`(?i)^[a-z]{2,3}([-_][a-z]{4})?([-_]([a-z]{2}|\d{3}))?([-_][a-z\d]{5,8})?(-u-ca-[a-z\d]{3,8})?$`)
	// camelCase matches zhHant and ptBR.
	camelCase = regexp.MustCompile(`^([a-z]{2,3})([A-Z][a-z]{3})?([A-Z]{2}|\d{3})?$`)
	modifiers = strings.NewReplacer("@latin", "-Latn", "@Latn", "-Latn", "@cyrillic", "-Cyrl", "@valencia", "-valencia", "@euro", "")
	// lateScript matches gettext's order, sr_RS@latin, once the modifier is replaced.
	lateScript = regexp.MustCompile(`([-_][A-Z]{2})(-Latn|-Cyrl)$`)
)

// everydayWords name files and folders far more often than they name the languages whose codes they also are.
// With a region, as in new-NP, or in [Options.Locales], each is a language after all.
var everydayWords = strings.Fields(`add ads aid all alt and any api app arb art aux bad bak big bin bot box bug buy cfg cli cms com
	cpp crm css csv dat def del dev dir div doc dup end env err etc exp ext faq fix foo gen get git gui hub icu img inc ini ios
	job key kit lab lib loc log mac map max mix mod msg nav net new not off old one ops opt org ori out own pay pdf php pkg pos pot
	pre pro pub pwa raw ref res rss run sdk seo set sms spa sql src ssr std str sub svg sys tab tag tax tip tmp top tos tpl try tst
	tts two txt url use usr val var vue web win wip www xlf xml xxx yml mis mul zxx`)

// canonical returns the BCP 47 tag for a name such as "pt_BR", "zhHant" or "sr@latin", or "" if it is not a locale's.
func canonical(name string) string {
	name = strings.TrimSpace(name)
	if strings.Contains(name, "@") {
		name = lateScript.ReplaceAllString(modifiers.Replace(name), "$2$1")
	}
	if m := camelCase.FindStringSubmatch(name); m != nil {
		name = strings.Join(strings.Fields(strings.Join(m[1:], " ")), "-")
	}
	if !localeName.MatchString(name) {
		return ""
	}
	tag, err := language.Parse(name)
	if err != nil && len(name) == 3 && known(name) {
		return cldr.Canonical(name) // newer than the registry that x/text has
	}
	if err != nil || tag == language.Und {
		return ""
	}
	return tag.String()
}

// localeIn returns the locale that a word of a path names, and how likely it is to be meant as one.
func localeIn(word string, offered []string) (string, rank) {
	tag := canonical(word)
	switch end := strings.IndexFunc(word+"-", func(c rune) bool { return c == '-' || c == '_' || c == '@' }); {
	case tag == "":
		return "", noCode
	case end == 2 || camelCase.MatchString(word) && len(baseLanguage(tag)) == 2 && len(word) > 3:
		return tag, twoLetterCode
	case slices.Contains(offered, tag):
		return tag, knownCode
	case slices.Contains(everydayWords, strings.ToLower(word)):
		return "", noCode
	case known(tag) && !slices.Contains(everydayWords, strings.ToLower(word[:end])):
		return tag, knownCode
	}
	return tag, rareCode
}

func known(tag string) bool { return tag != "" && cldr.Has(tag) }

func baseLanguage(tag string) string {
	base, _, _ := strings.Cut(tag, "-")
	return base
}
