package format

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/language"

	"github.com/weir/weir/i18n/cldr"
)

var (
	localeName = regexp.MustCompile(`(?i)^[a-z]{2,3}([-_][a-z]{4})?([-_]([a-z]{2}|\d{3}))?([-_][a-z\d]{5,8})?$`)
	twoLetters = regexp.MustCompile(`^[A-Za-z]{2}(?:[-_@]|$)`)
	modifiers  = strings.NewReplacer("@latin", "-Latn", "@Latn", "-Latn", "@cyrillic", "-Cyrl", "@valencia", "-valencia", "@euro", "")
	// lateScript matches gettext's order, sr_RS@latin, once the modifier is replaced.
	lateScript = regexp.MustCompile(`([-_][A-Z]{2})(-Latn|-Cyrl)$`)
)

// canonical returns the BCP 47 tag for a name such as "pt_BR" or "sr@latin", or "" if it is not a locale's.
func canonical(name string) string {
	name = lateScript.ReplaceAllString(modifiers.Replace(strings.TrimSpace(name)), "$2$1")
	if !localeName.MatchString(name) {
		return ""
	}
	tag, err := language.Parse(name)
	if err != nil || tag == language.Und {
		return ""
	}
	return tag.String()
}

func baseLanguage(tag string) string {
	base, _, _ := strings.Cut(tag, "-")
	return base
}

func stem(name string) string {
	return strings.TrimSuffix(path.Base(name), path.Ext(name))
}

// localeOf finds the locale in a path: de.json, active.de.toml, intl_pt_BR.arb, de/LC_MESSAGES/app.po.
// Many short words are also language codes, so common languages come before rare ones, and then folders before files.
func localeOf(name string) string {
	names := localeCandidates(name)
	for _, name := range names {
		if tag := canonical(name); tag != "" && twoLetters.MatchString(name) {
			return tag
		}
	}
	for _, name := range names {
		if tag := canonical(name); known(tag) {
			return tag
		}
	}
	return ""
}

// rivals returns the two locales that a path such as hr/en.json could stand for, or nothing if it has one reading.
func rivals(name string) (byFolder, byName string) {
	words := strings.Split(stem(name), ".")
	word := words[len(words)-1]
	byFolder, byName = localeOf(name), canonical(word)
	if !twoLetters.MatchString(word) || !known(byName) || baseLanguage(byFolder) == baseLanguage(byName) {
		return "", ""
	}
	return byFolder, byName
}

// localesOf finds the locale in each path. Where there are rivals, the default locale's files tell the layout: hr/en.json
// makes the names in hr/ locales, and en/hr.json makes hr a namespace. If they do not, the locale is empty.
func localesOf(names []string, source string) []string {
	foldersOfLocales, namespaces := map[string]bool{}, map[string]bool{}
	for _, name := range names {
		if byFolder, byName := rivals(name); baseLanguage(byName) == baseLanguage(source) {
			foldersOfLocales[byFolder] = true
		} else if baseLanguage(byFolder) == baseLanguage(source) {
			namespaces[byName] = true
		}
	}
	locales := make([]string, len(names))
	for i, name := range names {
		switch byFolder, byName := rivals(name); {
		case byName == "":
			locales[i] = localeOf(name)
		case foldersOfLocales[byFolder] == namespaces[byName]:
		case namespaces[byName]:
			locales[i] = byFolder
		default:
			locales[i] = byName
		}
	}
	return locales
}

func known(tag string) bool { return tag != "" && cldr.For(tag).Tag() != "und" }

// rareLocaleOf takes a top-level name for a language that CLDR lacks, as a last resort: "app" is one too.
func rareLocaleOf(name string) string {
	top, _, _ := strings.Cut(strings.TrimSuffix(name, path.Ext(name)), "/")
	return canonical(top)
}

func localeCandidates(name string) (names []string) {
	for _, folder := range slices.Backward(strings.Split(path.Dir(name), "/")) {
		folder, _, _ = strings.Cut(folder, ".") // de_DE.UTF-8
		names = append(names, folder)
	}
	for _, word := range slices.Backward(strings.Split(stem(name), ".")) {
		names = append(names, word)
		if known(canonical(word)) {
			continue // fil_BE is not Belarusian with a prefix
		}
		for i, c := range word {
			if c == '_' || c == '-' {
				names = append(names, word[i+1:])
			}
		}
	}
	return names
}

// namespaceOf returns the i18next namespace of de/common.json or common/de.json, and "" for de.json.
func namespaceOf(name, locale string) string {
	var words []string
	for word := range strings.SplitSeq(strings.TrimSuffix(name, path.Ext(name)), "/") {
		if canonical(word) == locale {
			continue
		}
		if rest := strings.TrimSuffix(word, path.Ext(word)); rest != word && canonical(word[len(rest)+1:]) == locale {
			word = rest
		}
		words = append(words, word)
	}
	return strings.Join(words, "/")
}
