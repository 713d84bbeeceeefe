package format

import (
	"cmp"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/weir/weir/i18n/cldr"
)

// A reading is one way to understand a file's path: one of its segments is the locale, and the others are the namespace.
type reading struct {
	locale, namespace string
	rank              rank
	// pattern is the path with "*" for the locale, and shape is that with "_" for every other segment.
	pattern, shape string
	inFolder       bool
}

// A rank orders readings by how likely their word is to mean a language, since many short words are also codes.
type rank uint8

const (
	twoLetterCode rank = iota
	knownCode          // CLDR has data for it
	rareCode
	noCode
)

// A location is what a file's path says about it.
type location struct {
	reading
	// byFolder and byName are set if a folder and the file's name are different locales, as in hr/de.json.
	byFolder, byName reading
	undecided        bool // nothing but the file's own declaration can choose between those
}

// splitPath is a path cut into its folders and the words between the dots of its name.
type splitPath struct {
	words   []string
	folders int
	domain  bool // gettext's: the name alone is the namespace
}

func split(name string) splitPath {
	folder, file := path.Split(name)
	s := splitPath{words: strings.Split(folder, "/"), domain: strings.Contains(folder, "LC_MESSAGES/") || path.Ext(file) == ".pot"}
	s.folders = len(s.words) - 1
	words := strings.Split(strings.Replace(strings.TrimSuffix(file, path.Ext(file)), icuDomain, "", 1), ".")
	if len(words) > 1 && (words[0] == "active" || words[0] == "translate") {
		words = words[1:] // go-i18n's names for a locale's two files
	}
	s.words = append(s.words[:s.folders], words...)
	return s
}

func (s splitPath) join(word func(i int) string) string {
	var b strings.Builder
	separator := ""
	for i := range s.words {
		if w := word(i); w != "" {
			b.WriteString(separator + w)
			if separator = "."; i < s.folders {
				separator = "/"
			}
		}
	}
	return b.String()
}

// namespace returns what is left of the path without the locale, which it may name more than once.
func (s splitPath) namespace(locale string) string {
	return s.join(func(i int) string {
		if s.domain && i < s.folders {
			return ""
		}
		for at := range starts(s.localeWord(i)) {
			if tag := canonical(s.localeWord(i)[at:]); tag != "" && (tag == locale || at == 0 && tag == baseLanguage(locale)) {
				return s.words[i][:max(at-1, 0)]
			}
		}
		return s.words[i]
	})
}

// localeWord drops the charset of a folder such as de_DE.UTF-8.
func (s splitPath) localeWord(i int) string {
	word, _, _ := strings.Cut(s.words[i], ".")
	return word
}

// starts yields the places in a word where a locale could begin: app_pt_BR has three.
func starts(word string) func(yield func(int) bool) {
	return func(yield func(int) bool) {
		for i := range len(word) {
			if (i == 0 || word[i-1] == '_' || word[i-1] == '-') && !yield(i) {
				return
			}
		}
	}
}

// readings returns the likeliest first: by rank, then folders before the name, then from the right.
// A locale at the end of a longer word counts only if no whole word is a common language.
func (s splitPath) readings(offered []string) []reading {
	var whole, ends []reading
	for i := range slices.Backward(s.words) {
		word := s.localeWord(i)
		for at := range starts(word) {
			tag, rank := localeIn(word[at:], offered)
			if rank == noCode || at > 0 && (rank == rareCode || i < s.folders) {
				continue
			}
			if r := s.reading(i, at, tag, rank); at == 0 {
				whole = append(whole, r)
			} else {
				ends = append(ends, r)
			}
			if rank != rareCode {
				break // fil_BE is not Belarusian with a prefix
			}
		}
	}
	slices.SortStableFunc(whole, func(a, b reading) int { return cmp.Compare(strings.Count(b.shape, "*/"), strings.Count(a.shape, "*/")) })
	if !slices.ContainsFunc(whole, func(r reading) bool { return r.rank == twoLetterCode }) {
		whole = append(whole, ends...)
	}
	slices.SortStableFunc(whole, func(a, b reading) int { return cmp.Compare(a.rank, b.rank) })
	return whole
}

func (s splitPath) reading(index, at int, locale string, rank rank) reading {
	masked := func(other func(i int) string) string {
		return s.join(func(i int) string {
			if i == index {
				return s.words[i][:at] + "*"
			}
			return other(i)
		})
	}
	return reading{
		locale: locale, namespace: s.namespace(locale), rank: rank, inFolder: index < s.folders,
		pattern: masked(func(i int) string { return s.words[i] }), shape: masked(func(int) string { return "_" }),
	}
}

// locate chooses a reading for each path. The default locale's files show the layout: with hr/en.json there,
// hr/de.json is German, and with en/hr.json, so is de/hr.json.
func locate(names []string, source string, offered []string) []location {
	readings, layout := make([][]reading, len(names)), map[string]bool{}
	for i, name := range names {
		readings[i] = split(name).readings(offered)
		for _, r := range readings[i] {
			if baseLanguage(r.locale) == baseLanguage(source) {
				layout[r.pattern], layout[r.shape] = true, true
			}
		}
	}
	locations := make([]location, len(names))
	for i, name := range names {
		if locations[i] = choose(readings[i], layout); locations[i].locale == "" {
			locations[i].rank, locations[i].namespace = noCode, split(name).namespace("")
		}
	}
	return locations
}

func choose(readings []reading, layout map[string]bool) (l location) {
	support := func(r reading) int {
		switch {
		case layout[r.pattern]:
			return 2
		case layout[r.shape] && r.rank != rareCode: // or abc/de.json, beside en/app.json, would not be German
			return 1
		}
		return 0
	}
	// A rare code is a language only where the layout has one, or at the top.
	readings = slices.DeleteFunc(readings, func(r reading) bool {
		return r.rank == rareCode && !layout[r.shape] && r.shape != "*" && !strings.HasPrefix(r.shape, "*/")
	})
	if len(readings) == 0 {
		return l
	}
	first := readings[0]
	l.reading = slices.MaxFunc(readings, func(a, b reading) int { return cmp.Compare(support(a), support(b)) })
	i := slices.IndexFunc(readings, func(r reading) bool { return !r.inFolder && r.rank == twoLetterCode && known(r.locale) })
	if first.inFolder && first.rank == twoLetterCode && i >= 0 && baseLanguage(readings[i].locale) != baseLanguage(first.locale) {
		l.byFolder, l.byName, l.undecided = first, readings[i], support(first) == support(readings[i])
	}
	return l
}

// hint returns the locale for a reader to assume, which is none unless the path leaves no doubt.
func (l location) hint() string {
	if l.undecided || l.rank >= rareCode {
		return ""
	}
	return l.locale
}

// settle gives a part its locale and namespace, from its path and from what it declares.
func (l location) settle(p *part) error {
	switch declared := p.locale; {
	case declared != "" && declared == l.byFolder.locale:
		p.namespace = l.byFolder.namespace
	case declared != "" && declared == l.byName.locale:
		p.namespace = l.byName.namespace
	case declared == "" && l.undecided:
		return fmt.Errorf("the folder says that the file is for %s, and its name that it is for %s: rename one of them", l.byFolder.locale, l.byName.locale)
	case declared != "" && l.hint() == "":
		p.namespace = split(p.file).namespace(declared)
	case declared != "" && p.format == Rails:
		p.namespace = l.namespace
	default:
		p.locale, p.namespace = l.locale, l.namespace
	}
	return nil
}

// Namespace returns the namespace in a catalog's path: "errors" for de/errors.json or errors.de.xlf, and "" for de.json.
func Namespace(name string) string { return locate([]string{name}, "", nil)[0].namespace }

var separators = regexp.MustCompile(`[^\pL\pM\d]+`)

// errUnread says that a file has no locale, and which name would give it one.
func errUnread(name string) error {
	const cause = "the file is not read, because neither its name nor its folder's is a locale"
	stem, extension := strings.TrimSuffix(name, path.Ext(name)), path.Ext(name)
	words := separators.Split(stem, -1)
	for i, word := range words {
		tag := cldr.Suggest(word)
		if len(word) == 4 && tag == "" && known(canonical(word[:2]+"-"+word[2:])) && cldr.Suggest(word[2:]) == strings.ToLower(word[:2]) {
			tag = canonical(word[:2] + "-" + word[2:]) // ptbr
		}
		if code, rank := localeIn(word, nil); rank <= knownCode {
			tag = code
		}
		if tag == "" {
			continue
		}
		better := strings.Replace(stem, word, tag, 1)
		if locate([]string{better + extension}, "", nil)[0].locale != tag {
			better = strings.Join(slices.Concat([]string{tag}, words[:i], words[i+1:]), ".")
		}
		return fmt.Errorf("%s: name it %s", cause, better+extension)
	}
	return fmt.Errorf("%s: name it for its language, as in de%s or pt_BR/%s, or move it out of this folder", cause, extension, path.Base(name))
}
