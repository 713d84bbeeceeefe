package format

import (
	"cmp"
	"slices"
	"strings"

	"github.com/weir/weir/i18n/message"
)

// railsRules has the two-form languages whose rule in rails-i18n is not CLDR's. Each rule gives 0 for "one" and 1 for "other".
var railsRules = map[string]string{
	"as": "n != 1", "bn": "n != 1", "gu": "n != 1", "hy": "n != 1", "is": "n != 1", "pt": "n != 1", "si": "n != 1", "zu": "n != 1",
	"fil": "n > 1", "or": "n > 1",
	"lv": "n%10 != 1 || n%100 == 11",
	"mk": "n%10 != 1 || n == 11",
	"gv": "n%10 != 1 && n%10 != 2 && n%20 != 0",
}

var railsForms = append([]string{"0", "1"}, pluralForms...)

// hasLocaleRoots reports whether every top-level key is a locale, and one of them the locale in the file's name.
func hasLocaleRoots(root *node, named string) bool {
	found := false
	for i := range root.children {
		n := &root.children[i]
		tag := canonical(n.key)
		if tag == "" || n.kind != object && n.kind != null {
			return false
		}
		found = found || named == "" && known(tag) || baseLanguage(tag) == baseLanguage(named)
	}
	return found
}

// readRails takes the locales from the top-level keys, as Rails does, whatever the file is called.
func readRails(root *node, f *file) (parts []*part, err error) {
	for i := range root.children {
		n := &root.children[i]
		p := &part{format: Rails, locale: canonical(n.key), native: true}
		if p.locale == "" || n.isText() {
			return nil, errorAt(int(n.line), "a Rails catalog starts with its locale, such as %q, not with %q: check the `format` setting",
				cmp.Or(f.locale, "en")+":", n.key)
		}
		var rule *message.Rule
		if expression := railsRules[baseLanguage(p.locale)]; expression != "" {
			if rule, err = message.ParseRule(expression); err != nil {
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

func (p *part) addRailsPlural(key string, n *node, rule *message.Rule) bool {
	if !isRailsPlural(n) {
		return false
	}
	r, other := p.add(key, n), n.child("other")
	if len(n.children) == 1 && other.isText() {
		r.text = other.text
		p.alias(key+".other", key)
		return true
	}
	// A language that has forms beyond one and other in its file has a rule that uses them.
	if !n.only("0", "1", "zero", "one", "other") || !other.isText() {
		rule = nil
	}
	src := message.Source{Rule: rule}
	for _, name := range railsForms {
		switch form := n.child(name); {
		case !form.isText():
		case name == "0" || name == "1":
			src.Forms = append(src.Forms, message.Form{Selector: "=" + name, Text: form.text})
		case rule == nil:
			src.Forms = append(src.Forms, message.Form{Selector: name, Text: form.text})
		case name == "zero":
			src.Forms = append(src.Forms, message.Form{Selector: "=0", Text: form.text})
		}
	}
	if rule != nil {
		src.Forms = append(src.Forms, message.Form{Text: cmp.Or(n.child("one").text, other.text)}, message.Form{Text: other.text})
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
