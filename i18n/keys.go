package i18n

import (
	"iter"
	"strings"
)

// Keys yields the context and key of each message whose key starts with prefix, in the locale or its
// fallbacks. It reads every key of the catalog, so keep what you make of it by [Table.Generation].
func (t *Table) Keys(prefix string) iter.Seq2[string, string] {
	return func(yield func(context, key string) bool) {
		for _, n := range t.index.names {
			if !strings.HasPrefix(n.key, prefix) {
				continue
			}
			if m, _, _ := t.find(n); m != nil && !yield(n.context, n.key) {
				return
			}
		}
	}
}
