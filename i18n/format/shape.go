package format

import (
	"slices"
	"strconv"
	"strings"
)

// A shaper puts messages into the tree of an existing file, so that the two differ as little as they can.
type shaper struct {
	unplaced map[string]string // texts by key
	objects  map[string]*node  // by the prefix of their keys
}

// reshape gives like the texts of members. Keys that it lacks go last in their nearest object.
func reshape(like *node, members []node, doc Document) node {
	root := like
	if len(like.children) == 1 && like.children[0].kind == object && canonical(like.children[0].key) == doc.Locale {
		if root = &like.children[0]; needsMark(like, doc) {
			like = root // a marked file has no locale around its keys
		}
	}
	s := shaper{unplaced: textsOf(members), objects: map[string]*node{}}
	s.fill(root, "")
	added := map[*node][]node{}
	for _, m := range members {
		if _, ok := s.unplaced[m.key]; ok {
			parent, rest := s.nearest(m.key)
			added[parent] = append(added[parent], node{kind: scalar, key: rest, text: m.text})
		}
	}
	s.finish(root, added)
	return *like
}

// fill sets the texts below n, and marks with a negative line those that are no longer there.
func (s *shaper) fill(n *node, prefix string) {
	if n.kind == object {
		s.objects[prefix] = n
	}
	for i := range n.children {
		child := &n.children[i]
		key := prefix + child.key
		if n.kind == array {
			key = prefix + strconv.Itoa(i)
		}
		if base, form, _ := splitSuffix(key); form != "" && s.unplaced[key] == "" && s.unplaced[base] != "" && len(base) > len(prefix) {
			key, child.key = base, base[len(prefix):] // i18next's forms are one message in ICU
		}
		switch text, ok := s.unplaced[key]; {
		case ok && child.child("defaultMessage").isText():
			child.child("defaultMessage").text = text
		case ok:
			*child = node{kind: scalar, key: child.key, text: text}
		case !child.isText():
			s.fill(child, key+".")
		case child.text != "" && key != syntaxKey && key != "@@locale":
			child.line = -1
		}
		delete(s.unplaced, key)
	}
}

func (s *shaper) nearest(key string) (parent *node, rest string) {
	for end := len(key); ; {
		end = strings.LastIndexByte(key[:end], '.')
		if parent := s.objects[key[:end+1]]; parent != nil {
			return parent, key[end+1:]
		}
	}
}

// finish drops what fill marked and adds the new keys. In a list, a null keeps the later items' numbers.
func (s *shaper) finish(n *node, added map[*node][]node) {
	had := len(n.children)
	for i := range n.children {
		child := &n.children[i]
		if s.finish(child, added); child.line < 0 && n.kind == array {
			*child = node{}
		}
	}
	more := added[n]
	if len(s.objects) > 1 && more != nil {
		more = nest(more, n.children, maxDepth)
	}
	n.children = append(slices.DeleteFunc(slices.Clone(n.children), func(c node) bool { return c.line < 0 }), more...)
	if had > 0 && len(n.children) == 0 {
		n.line = -1
	}
}

// nest groups dotted keys into objects, except sentences and those whose first part is another member's name.
func nest(members, siblings []node, depth int) (nested []node) {
	taken, groups := textsOf(slices.Concat(members, siblings)), map[string]int{}
	for _, m := range members {
		first, rest, _ := strings.Cut(m.key, ".")
		if _, clash := taken[first]; clash || first == "" || rest == "" || depth == 0 || strings.Contains(m.key, " ") {
			nested = append(nested, m)
			continue
		}
		if _, ok := groups[first]; !ok {
			groups[first], nested = len(nested), append(nested, node{kind: object, key: first})
		}
		m.key = rest
		nested[groups[first]].children = append(nested[groups[first]].children, m)
	}
	for _, i := range groups {
		nested[i].children = nest(nested[i].children, nil, depth-1)
	}
	return nested
}
