package format

import (
	"path"
	"slices"
	"strings"
)

// usualNamespaces are the default ones of i18next, Symfony and gettext, in order of precedence.
var usualNamespaces = []string{"", "translation", "common", "messages", "django"}

// A namer decides which message each record is. A key is listed as "namespace:key", except in the default namespace.
// The default locale's files define the messages, and the other locales follow them.
type namer struct {
	names []identity // by id
	main  string     // the default namespace
	flat  bool       // no locale has two namespaces

	namespaces map[string]bool // of the default locale
	defined    []bool          // by id: the default locale lists this name
	homes      []home          // by id: where the default locale has a key that is spelt so
}

// A home is a message of the default locale.
type home struct {
	name, otherKey keyID
	section        *section
	indirect       bool // it was found by its other key
}

func newNamer(names []identity, source []*section, byLocale map[string][]*section) *namer {
	n := &namer{names: names, namespaces: namespacesOf(source), defined: make([]bool, len(names)), homes: make([]home, len(names))}
	all := n.namespaces
	if len(source) == 0 {
		all, n.flat = map[string]bool{}, true
		for _, sections := range byLocale {
			own := namespacesOf(sections)
			for namespace := range own {
				all[namespace] = true
			}
			n.flat = n.flat && len(own) == 1
		}
	}
	if i := slices.IndexFunc(usualNamespaces, func(usual string) bool { return all[usual] }); i >= 0 {
		n.main = usualNamespaces[i]
	} else if len(all) == 1 && len(source) > 0 {
		n.main = source[0].namespace
	}
	n.define(source)
	return n
}

func namespacesOf(sections []*section) map[string]bool {
	namespaces := map[string]bool{}
	for _, s := range sections {
		namespaces[s.namespace] = true
	}
	return namespaces
}

func (n *namer) bare(s *section) bool { return n.flat || s.namespace == "" || s.namespace == n.main }

// listed returns the names that a section's records have by its own namespace.
func (n *namer) listed(s *section) []keyID {
	if n.bare(s) {
		return s.keys
	}
	return s.qualified
}

// byPrecedence orders sections by their claim to a bare key: the default namespace, and then as the format's library
// chooses among files that have one key.
func (n *namer) byPrecedence(sections []*section) []*section {
	var main, first, last []*section
	for _, s := range sections {
		switch {
		case n.bare(s):
			main = append(main, s)
		case s.format == Gettext || s.format == I18next:
			first = append(first, s)
		default:
			last = append(last, s)
		}
	}
	slices.Reverse(last)
	return slices.Concat(main, first, last)
}

func (n *namer) define(source []*section) {
	source = n.byPrecedence(source)
	for _, s := range source {
		for i, name := range n.listed(s) {
			key := s.keys[i]
			if s.format == Rails && n.defined[key] {
				continue // it overrides, or is overridden by, the file that has no namespace
			}
			if n.defined[name] = true; n.homes[key].name == 0 {
				n.homes[key] = home{name: name, otherKey: s.otherKey(i), section: s}
			}
		}
	}
	for _, s := range source {
		for i, other := range slices.Backward(s.otherKeys) {
			if n.homes[other].name == 0 {
				n.homes[other] = home{name: n.listed(s)[i], section: s, indirect: true}
			}
		}
	}
}

// merges reports whether the format's library puts all of a locale's files together, whatever they are called.
func (s *section) merges() bool {
	symfony := strings.Contains(s.file, icuDomain) || strings.HasPrefix(path.Ext(s.file), ".xl")
	return s.format != I18next && s.format != Gettext && s.format != XLIFF && !symfony
}

// name returns the names of one locale's records, by section. A key that the default locale has only in another file
// is taken for that message, so that de.json can translate en/home.json and en/shop.json.
func (n *namer) name(sections []*section) [][]keyID {
	names, own := make([][]keyID, len(sections)), namespacesOf(sections)
	var taken []bool
	for j, s := range sections {
		listed := n.listed(s)
		names[j] = listed
		for i, name := range slices.Backward(listed) {
			if n.defined[name] {
				continue
			}
			to := n.homeOf(s.keys[i], s.otherKey(i))
			if to.name == 0 || !n.mayFollow(s, to.section, own) {
				continue
			}
			if taken == nil {
				taken = n.taken(sections)
			}
			if !taken[to.name] || s.format == Rails {
				if &names[j][0] == &listed[0] {
					names[j] = slices.Clone(listed)
				}
				names[j][i], taken[to.name] = to.name, true
			}
		}
	}
	return names
}

// homeOf finds the default locale's message for a record. An XLIFF unit has two keys, its id and its source text,
// and one file may list it by the first and another by the second. A running number alone identifies nothing.
func (n *namer) homeOf(key, otherKey keyID) home {
	byKey, byOther := n.homes[key], n.homes[otherKey]
	numbered := key != otherKey && serial.MatchString(n.names[key].key)
	switch {
	case byOther.otherKey == key, numbered:
		return byOther
	case byKey.indirect && !serial.MatchString(n.names[otherKey].key):
		return home{}
	}
	return byKey
}

// mayFollow keeps namespaces apart, where the format's library has them and both locales name their files alike.
func (n *namer) mayFollow(s, to *section, own map[string]bool) bool {
	unmatched := !n.namespaces[s.namespace] && !own[to.namespace]
	return s.namespace == to.namespace || s.merges() || unmatched && (s.format != I18next || s.namespace == "" || to.namespace == "")
}

func (n *namer) taken(sections []*section) []bool {
	taken := make([]bool, len(n.names))
	for _, s := range sections {
		for _, name := range n.listed(s) {
			taken[name] = true
		}
	}
	return taken
}

// aliases returns the other spellings of the listed names. The locales come with the default first.
func (n *namer) aliases(locales [][]placement) map[string]string {
	aliases, direct, seen := map[string]string{}, slices.Clone(n.defined), make([]bool, len(n.names))
	add := func(spelling, name keyID) {
		if text := n.names[spelling].String(); spelling != name && !direct[spelling] && aliases[text] == "" {
			aliases[text] = n.names[name].key
		}
	}
	for key, to := range n.homes {
		if to.name != 0 && to.name != keyID(key) {
			add(keyID(key), to.name)
		}
	}
	for _, placements := range locales {
		placements = slices.DeleteFunc(slices.Clone(placements), func(p placement) bool { return p.namespace == "" && p.otherKeys == nil })
		for _, p := range n.inPrecedence(placements) {
			for i, name := range slices.Backward(p.names) {
				if seen[p.qualified[i]] {
					continue
				}
				seen[p.qualified[i]], direct[name] = true, true
				add(p.keys[i], name)
				add(p.qualified[i], name)
				if p.otherKeys == nil || p.otherKeys[i] == p.keys[i] {
					continue
				}
				add(p.otherKeys[i], name)
				if text := p.namespace + ":" + n.names[p.otherKeys[i]].key; p.namespace != "" && aliases[text] == "" {
					aliases[text] = n.names[name].key
				}
			}
		}
	}
	return aliases
}

func (n *namer) inPrecedence(placements []placement) []placement {
	sections, of := make([]*section, len(placements)), make(map[*section]placement, len(placements))
	for i, p := range placements {
		sections[i], of[p.section] = p.section, p
	}
	for i, s := range n.byPrecedence(sections) {
		placements[i] = of[s]
	}
	return placements
}
