package format

import (
	"cmp"
	"slices"
	"strings"

	"github.com/weir/weir/i18n/message"
)

// railsOnes has the languages in which rails-i18n gives "one" to just these counts, and CLDR also to others.
var railsOnes = map[string][]string{
	"as": {"=1"}, "bn": {"=1"}, "da": {"=1"}, "gu": {"=1"}, "hy": {"=1"}, "pt": {"=1"}, "si": {"=1"}, "zu": {"=1"},
	"am": {"=0", "=1"}, "fil": {"=0", "=1"}, "hi": {"=0", "=1"}, "or": {"=0", "=1"},
	"az": {}, "fa": {}, "kn": {},
}

// A railsRule gives the index of a count's form.
type railsRule struct {
	forms      []string
	expression string
	parsed     *message.Rule
}

// railsRules has the other languages whose rule in rails-i18n is not CLDR's.
var railsRules = map[string]railsRule{
	"lv": {forms: []string{"one", "other"}, expression: "n%10 != 1 || n%100 == 11"},
	"gv": {forms: []string{"one", "other"}, expression: "n%10 != 1 && n%10 != 2 && n%20 != 0"},
	"kw": {forms: []string{"one", "two", "other"}, expression: "n == 1 ? 0 : n == 2 ? 1 : 2"},
	"mt": {forms: []string{"one", "few", "many", "other"}, expression: "n == 1 ? 0 : n == 0 || n%100 > 1 && n%100 < 11 ? 1 : n%100 > 10 && n%100 < 20 ? 2 : 3"},
}

var railsForms = append([]string{"0", "1"}, pluralForms...)

// hasLocaleRoots reports whether every top-level key is a locale, and one of them the file's own.
func hasLocaleRoots(root *node, f *file) (found bool) {
	for i := range root.children {
		n := &root.children[i]
		if canonical(n.key) == "" || n.kind != object && n.kind != null {
			return false
		}
		found = found || f.isOwnRoot(n)
	}
	return found
}

// isOwnRoot reports whether a top-level key is the language in the file's name, or a known one if the name has none.
func (f *file) isOwnRoot(n *node) bool {
	tag := canonical(n.key)
	return !n.isText() && (f.isLocale(tag) || f.locale == "" && known(tag) || tag != "" && baseLanguage(tag) == baseLanguage(f.locale))
}

// readRails takes the locales from the top-level keys, as Rails does, whatever the file is called.
// Other keys there hold anchors. A file that does not start with a locale is for the one in its name.
func readRails(root *node, f *file, mismatch *mismatch) (parts []*part, err error) {
	roots := slices.DeleteFunc(slices.Clone(root.children), func(n node) bool { return n.isText() || canonical(n.key) == "" })
	if len(roots) < len(root.children) && !slices.ContainsFunc(roots, func(n node) bool { return f.isOwnRoot(&n) }) {
		roots = []node{{kind: object, key: cmp.Or(f.locale, f.rareLocale), children: root.children}}
	}
	for i := range roots {
		n := &roots[i]
		p := &part{format: Rails, locale: canonical(n.key), native: mismatch == nil, mismatch: mismatch}
		rule := railsRules[baseLanguage(p.locale)]
		if rule.expression != "" {
			if rule.parsed, err = message.ParseRule(rule.expression); err != nil {
				return nil, err
			}
		}
		if err := p.flatten(n, "", func(key string, n *node) bool { return p.addRailsPlural(key, n, rule) }); err != nil {
			return nil, err
		}
		parts = append(parts, p)
	}
	return parts, nil
}

func (p *part) addRailsPlural(key string, n *node, rule railsRule) bool {
	if !isRailsPlural(n) {
		return false
	}
	r, other := p.add(key, n), n.child("other")
	if len(n.children) == 1 && other.isText() {
		r.text = other.text
		r.details().otherKey = key + ".other"
		return true
	}
	var src message.Source
	add := func(selector string, form *node) {
		if form.isText() {
			src.Forms = append(src.Forms, message.Form{Selector: selector, Text: form.text})
		}
	}
	add("=0", n.child("0"))
	add("=1", n.child("1"))
	// A message with forms beyond those of rails-i18n's rule was written for CLDR's.
	fits := func(forms ...string) bool {
		return other.isText() && n.only(append([]string{"0", "1", "zero"}, forms...)...)
	}
	switch ones, ok := railsOnes[baseLanguage(p.locale)]; {
	case ok && fits("one", "other"):
		add("=0", n.child("zero"))
		for _, selector := range ones {
			add(selector, n.child("one"))
		}
		add("one", other)
		add("other", other)
	case rule.parsed != nil && fits(rule.forms...):
		add("=0", n.child("zero"))
		src.Rule = rule.parsed
		for _, name := range rule.forms {
			src.Forms = append(src.Forms, message.Form{Text: cmp.Or(n.child(name).text, other.text)})
		}
	default:
		for _, name := range pluralForms {
			add(name, n.child(name))
		}
	}
	r.more = &details{source: src}
	return true
}

// isRailsPlural tells {one, other} from ordinary keys such as {male, female, other} and {one, two}.
func isRailsPlural(n *node) bool {
	plural := false
	for i := range n.children {
		form := &n.children[i]
		if !slices.Contains(railsForms, form.key) || !form.isText() && form.kind != null {
			return false
		}
		plural = plural || form.isText() && (slices.Contains(pluralForms[3:], form.key) || strings.Contains(form.text, "%{count}"))
	}
	return plural
}
