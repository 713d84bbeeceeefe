package view

import (
	"hash/maphash"
	"iter"
	"maps"
	"slices"
	"strings"
	"unique"

	"github.com/weir/weir/i18n"
)

// Messages records which messages a page was made from, and what they said. It is small, keeps no table
// alive and is safe to share. The zero value records none.
//
// It may include a message that the view names in a branch that the page did not take.
type Messages struct {
	folded, lookedUp keyList
	digest           uint64
}

// Messages returns those of the page in o, whether the view names their keys or computes them.
func (o *Output) Messages() Messages {
	r := &o.frame.env.report
	if r.table == nil {
		return Messages{}
	}
	return Messages{folded: r.folded, lookedUp: newKeyList(string(r.keys))}.in(r.table)
}

// MessagesOf records messages that no view has shown, such as those that a loader read. Each is a context and a key.
func MessagesOf(table *i18n.Table, names iter.Seq[[2]string]) Messages {
	var keys []byte
	for name := range names {
		keys = appendKey(keys, name[0], name[1])
	}
	return Messages{lookedUp: newKeyList(string(keys))}.in(table)
}

// Same reports whether another table of the locale gives the same messages, so that the page is still right.
// It looks each of them up: keep the answer for as long as [i18n.Table.Generation] stays the same.
func (m Messages) Same(table *i18n.Table) bool { return m.in(table).digest == m.digest }

var digestSeed = maphash.MakeSeed()

// in returns m with the digest of what its keys give in a table.
func (m Messages) in(table *i18n.Table) Messages {
	type entry struct {
		before       uint64
		locale, text string
	}
	m.digest = 0
	for context, key := range m.all() {
		next := entry{before: m.digest}
		if context == prefixContext {
			next.text = bundle(table, key)
		} else if found, _ := table.Peek(context, key); found != nil {
			next.locale, next.text = found.Locale(), found.ICU()
		}
		m.digest = maphash.Comparable(digestSeed, next)
	}
	return m
}

// all yields each context and key.
func (m Messages) all() iter.Seq2[string, string] {
	return func(yield func(context, key string) bool) {
		for _, list := range [...]keyList{m.folded, m.lookedUp} {
			for entry := range strings.SplitSeq(list.text(), keyEnd) {
				if context, key, ok := strings.Cut(entry, contextEnd); ok && !yield(context, key) {
					return
				}
			}
		}
	}
}

// A keyList is a sorted set of contexts and keys in one interned string, so that all the pages that use
// the same messages, in whatever locale, share it. The zero value is empty.
type keyList struct{ handle unique.Handle[string] }

const (
	contextEnd, keyEnd = "\x04", "\x00"
	// prefixContext marks a key as the prefix given to the view function messages.
	prefixContext = "\x01"
)

func appendKey(dst []byte, context, key string) []byte {
	return append(append(append(append(dst, context...), contextEnd...), key...), keyEnd...)
}

// newKeyList takes what appendKey wrote, in any order and with repeats.
func newKeyList(keys string) keyList {
	if keys == "" {
		return keyList{}
	}
	distinct := map[string]bool{}
	for entry := range strings.SplitAfterSeq(keys, keyEnd) {
		distinct[entry] = true
	}
	return keyList{unique.Make(strings.Join(slices.Sorted(maps.Keys(distinct)), ""))}
}

func (l keyList) text() string {
	if l == (keyList{}) {
		return ""
	}
	return l.handle.Value()
}
