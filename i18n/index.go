package i18n

import (
	"cmp"
	"iter"
	"maps"
	"slices"

	"github.com/weir/weir/i18n/format"
)

// A name identifies a message within a locale.
type name struct{ context, key string }

// contextSeparator joins a context and a key into one string, as in gettext.
const contextSeparator = "\x04"

func (n name) String() string {
	if n.context == "" {
		return n.key
	}
	return n.context + contextSeparator + n.key
}

func (n name) compare(other name) int {
	return cmp.Or(cmp.Compare(n.key, other.key), cmp.Compare(n.context, other.context))
}

// An index numbers the names of all locales, so that each locale is a slice rather than a map.
// It is immutable, and a name keeps its number in the index's successors.
type index struct {
	ids    map[string]int
	recent map[string]int // kept apart, so that one new key does not copy ids
	names  []name
}

// id returns the number of n, or -1.
func (x *index) id(n name) int {
	joined := n.String()
	if id, ok := x.ids[joined]; ok {
		return id
	}
	if id, ok := x.recent[joined]; ok {
		return id
	}
	return -1
}

// startsWith reports whether the entries have the first numbers, in their order.
func (x *index) startsWith(entries iter.Seq[format.Entry]) bool {
	id := 0
	for entry := range entries {
		if id == len(x.names) || x.names[id] != (name{entry.Context, entry.Key}) {
			return false
		}
		id++
	}
	return true
}

// An indexer makes the successor of an index.
type indexer struct {
	*index
	copied bool
}

// add returns the number of n, giving it one if it is new.
func (b *indexer) add(n name) int {
	if id := b.id(n); id >= 0 {
		return id
	}
	if !b.copied {
		recent := map[string]int{}
		maps.Copy(recent, b.recent)
		// names is shared: its readers never look past their own length.
		b.index, b.copied = &index{ids: b.ids, recent: recent, names: b.names}, true
	}
	b.recent[n.String()] = len(b.names)
	b.names = append(b.names, n)
	return len(b.names) - 1
}

// addAll numbers the new names in alphabetical order, which is then the order that they are listed in.
func (b *indexer) addAll(names iter.Seq[name]) {
	var fresh []name
	for n := range names {
		if b.id(n) < 0 {
			fresh = append(fresh, n)
		}
	}
	slices.SortFunc(fresh, name.compare)
	for _, n := range fresh {
		b.add(n)
	}
}

func (b *indexer) done() *index {
	if b.copied && len(b.recent) > len(b.ids)/8 {
		maps.Copy(b.recent, b.ids)
		b.ids, b.recent = b.recent, nil
	}
	return b.index
}

const chunkSize = 64

// An overlay holds a locale's edits by number. It is immutable; its successor shares every chunk that did not change.
type overlay []*[chunkSize]*edit

func (o overlay) at(id int) *edit {
	if i := uint(id) / chunkSize; i < uint(len(o)) && o[i] != nil {
		return o[i][uint(id)%chunkSize]
	}
	return nil
}

func (o overlay) chunk(i int) *[chunkSize]*edit {
	if i < len(o) {
		return o[i]
	}
	return nil
}

func (o overlay) with(changes map[int]*edit) overlay {
	next := slices.Clone(o)
	for id, e := range changes {
		i := id / chunkSize
		if i >= len(next) {
			next = append(next, make(overlay, i+1-len(next))...)
		}
		if next[i] == nil {
			next[i] = new([chunkSize]*edit)
		} else if i < len(o) && next[i] == o[i] {
			next[i] = new(*o[i])
		}
		next[i][id%chunkSize] = e
	}
	return next
}
