package session

import (
	"encoding/binary"
	"iter"
	"strings"
)

// A State is the content of a session. The zero value is that of a visitor who has none.
// It is immutable, so a copy shares nothing that can change.
type State struct {
	id uint64 // 0 until it has been sealed
	// pairs holds names and values in turn, each after its length. A session has so few that a scan beats a map.
	pairs string
	// Due says that the cookie should be sealed anew, to extend its life or to move it to the newest key.
	Due bool
}

// Empty reports whether the state holds no value.
func (s State) Empty() bool { return s.pairs == "" }

// Get returns the named value, or "".
func (s State) Get(name string) string {
	for n, value := range s.all() {
		if n == name {
			return value
		}
	}
	return ""
}

// With returns the state with a value changed. An empty value is removed.
func (s State) With(name, value string) State {
	var pairs []byte
	for n, v := range s.all() {
		if n != name {
			pairs = appendText(appendText(pairs, n), v)
		}
	}
	if value != "" {
		pairs = appendText(appendText(pairs, name), value)
	}
	s.pairs = string(pairs)
	return s
}

func (s State) all() iter.Seq2[string, string] {
	return func(yield func(name, value string) bool) {
		for rest := s.pairs; rest != ""; {
			var name, value string
			name, rest = cutText(rest)
			value, rest = cutText(rest)
			if !yield(name, value) {
				return
			}
		}
	}
}

// largest returns the name of the longest value.
func (s State) largest() (name string) {
	size := 0
	for n, v := range s.all() {
		if len(n)+len(v) > size {
			name, size = n, len(n)+len(v)
		}
	}
	return strings.Clone(name)
}

func appendText(pairs []byte, text string) []byte {
	return append(binary.AppendUvarint(pairs, uint64(len(text))), text...)
}

func cutText(pairs string) (text, rest string) {
	length, n := binary.Uvarint([]byte(pairs[:min(len(pairs), binary.MaxVarintLen32)]))
	return pairs[n:][:length], pairs[n:][length:]
}
