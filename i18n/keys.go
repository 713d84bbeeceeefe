package i18n

import (
	"iter"
	"slices"
	"strings"
)

// Keys yields the context and key of each message whose key starts with prefix, in the locale or its
// fallbacks. A prefix also finds keys by their other spellings, such as those without a namespace.
// It reads every key of the catalog, so keep what you make of it by [Table.Generation].
func (t *Table) Keys(prefix string) iter.Seq2[string, string] {
	return func(yield func(context, key string) bool) {
		var spellings []name
		for spelling := range t.aliases {
			if strings.HasPrefix(spelling, prefix) && !strings.Contains(spelling, contextSeparator) && t.index.id(name{key: spelling}) < 0 && prefix != "" {
				spellings = append(spellings, name{key: spelling})
			}
		}
		slices.SortFunc(spellings, func(a, b name) int { return strings.Compare(a.key, b.key) })
		for _, n := range append(slices.Clip(t.index.names), spellings...) {
			if !strings.HasPrefix(n.key, prefix) {
				continue
			}
			if m, _, _ := t.find(n); m != nil && !yield(n.context, n.key) {
				return
			}
		}
	}
}
