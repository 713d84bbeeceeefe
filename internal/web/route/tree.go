package route

import (
	"net/url"
	"strings"
	"unicode/utf8"
)

// Tree maps patterns to values. A literal segment beats a parameter, which beats a wildcard.
// The zero value is empty; a Tree is safe for concurrent use once nothing more is added.
type Tree[T any] struct {
	fixed map[string]*T // by encoded path: most requests need one lookup
	root  node[T]
}

type node[T any] struct {
	literals        map[string]*node[T]
	param, wildcard *node[T]
	value           *T
}

// Add files value under p and returns nil, or returns the value that already matches the same paths.
func (t *Tree[T]) Add(p *Pattern, value *T) (taken *T) {
	n := &t.root
	for _, segment := range p.segments {
		n = n.child(segment)
	}
	if n.value != nil {
		return n.value
	}
	n.value = value
	if p.Fixed() {
		if t.fixed == nil {
			t.fixed = map[string]*T{}
		}
		t.fixed[p.encoded] = value
	}
	return nil
}

func (n *node[T]) child(segment string) *node[T] {
	grow := func(child *node[T]) *node[T] {
		if child == nil {
			return &node[T]{}
		}
		return child
	}
	switch {
	case segment == wildcard:
		n.wildcard = grow(n.wildcard)
		return n.wildcard
	case segment[0] == ':':
		n.param = grow(n.param)
		return n.param
	case n.literals == nil:
		n.literals = map[string]*node[T]{}
	}
	n.literals[segment] = grow(n.literals[segment])
	return n.literals[segment]
}

// Match finds the value for a percent-encoded path and appends the decoded parameters to values,
// which may share memory with path. Empty segments are skipped. It returns nil if nothing matches.
func (t *Tree[T]) Match(path string, values []string) (*T, []string) {
	if value := t.fixed[path]; value != nil {
		return value, values
	}
	return t.root.match(path, values)
}

func (n *node[T]) match(path string, values []string) (*T, []string) {
	path = strings.TrimLeft(path, "/")
	if path == "" {
		return n.value, values
	}
	first, rest, _ := strings.Cut(path, "/")
	segment, ok := Decode(first)
	if !ok {
		return nil, values
	}
	if child := n.literals[segment]; child != nil {
		if value, all := child.match(rest, values); value != nil {
			return value, all
		}
	}
	if n.param != nil {
		if value, all := n.param.match(rest, append(values, segment)); value != nil {
			return value, all
		}
	}
	if n.wildcard != nil {
		if tail, ok := Decode(path); ok && strings.Trim(tail, "/") != "" {
			return n.wildcard.value, append(values, strings.Join(strings.FieldsFunc(tail, isSlash), "/"))
		}
	}
	return nil, values
}

func isSlash(r rune) bool { return r == '/' }

// Decode undoes percent-encoding. It refuses what no page's address holds: bad escapes, invalid
// UTF-8, control characters, and the segments "." and "..".
func Decode(encoded string) (string, bool) {
	if isPlain(encoded) {
		return encoded, true
	}
	path, err := url.PathUnescape(encoded)
	if err != nil || !Valid(path) {
		return "", false
	}
	return path, true
}

// isPlain reports whether s is printable ASCII with no dot or percent sign, which leaves nothing to decode or refuse.
func isPlain(s string) bool {
	for i := range len(s) {
		if c := s[i]; c < ' ' || c > '~' || c == '%' || c == '.' {
			return false
		}
	}
	return true
}

// Valid reports whether [Decode] could return path.
func Valid(path string) bool {
	for segment := range strings.SplitSeq(path, "/") {
		if !validSegment(segment) {
			return false
		}
	}
	return true
}

func validSegment(segment string) bool {
	for i := range len(segment) {
		if c := segment[i]; c < ' ' || c == 0x7f {
			return false
		}
	}
	return segment != "." && segment != ".." && utf8.ValidString(segment)
}

// SameSpelling reports whether path, which matched with these values, is p's own address and not
// one that only leads to it. How characters are percent-encoded makes no difference.
func SameSpelling(path string, p *Pattern, values []string) bool {
	if path == p.encoded && p.Fixed() {
		return true
	}
	var room [128]byte
	spelt := p.Append(room[:0], values)
	if string(spelt) == path {
		return true
	}
	got, _ := Decode(path)
	want, _ := Decode(string(spelt))
	return got == want
}
