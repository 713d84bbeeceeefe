package i18n

import (
	"errors"
	"fmt"
	"sync"
	"sync/atomic"

	"github.com/weir/weir/i18n/message"
	"github.com/weir/weir/internal/provenance"
)

// ErrUnknownKey means that neither a locale nor its fallbacks have a message.
var ErrUnknownKey = errors.New("i18n: unknown key")

// generations numbers the tables of the process.
var generations atomic.Uint64

// conventions are the ways in which the files' own library finds a key.
type conventions struct {
	suffixContexts bool              // a context is a suffix of the key, as in i18next
	aliases        map[string]string // other names for keys, such as "common:save" for "save"
}

// A Table is one locale's messages, fallbacks included, at one revision. It never changes.
//
// To translate, call [Table.T], [Table.TC] or [Table.Format]. The methods that deal in parsed
// messages, generations and derived tables are for view engines and previews.
type Table struct {
	locale     string
	revision   int64 // the store's, when the table's edits last changed
	generation uint64

	files  *Files
	index  *index
	layers []*layer // in order of fallback
	native int      // how many of them are in the locale's own language
	source int      // which of them is the default locale's

	conventions
	misses    *misses           // nil if not counted
	origins   *provenance.Index // only in the editor's copy
	transform func(id int, m *message.Message) *message.Message
}

// Locale returns the table's language tag.
func (t *Table) Locale() string { return t.locale }

// Generation is a key for caching what was made from the table, such as a page. Within a process,
// tables have the same generation only if they have the same locale and the same messages.
func (t *Table) Generation() uint64 { return t.generation }

// T returns a message as plain text. The arguments are name, value pairs, or one map.
// An unknown key gives the key itself, and a missing argument shows as {name}.
func (t *Table) T(key string, args ...any) string { return t.TC("", key, args...) }

// TC is T for a message that has a context.
func (t *Table) TC(context, key string, args ...any) string {
	m := t.Lookup(t.ContextOf(context, args), key)
	if m == nil {
		return key
	}
	text, _ := m.Format(args...)
	return text
}

// Format is TC for a caller that wants to hear of an unknown key or a missing argument.
func (t *Table) Format(context, key string, args map[string]any) (string, error) {
	m := t.Lookup(t.ContextOf(context, []any{args}), key)
	if m == nil {
		return key, fmt.Errorf("%w %q", ErrUnknownKey, key)
	}
	return m.Format(args)
}

// TakesContextArgument tells a view engine whether the argument named "context" selects a message's
// context, as it does in i18next. [Table.T] sees to that by itself.
func (t *Table) TakesContextArgument() bool { return t.suffixContexts }

// ContextOf returns the context under which [Table.TC] looks a message up. i18next catalogs can take it
// as an argument, as in their own library.
func (t *Table) ContextOf(context string, args []any) string {
	if !t.suffixContexts || context != "" {
		return context
	}
	for i, arg := range args {
		switch arg := arg.(type) {
		case map[string]any:
			context = contextText(arg["context"])
		case map[string]string:
			context = arg["context"]
		case string:
			if arg == "context" && i%2 == 0 && i+1 < len(args) {
				context = contextText(args[i+1])
			}
		}
	}
	return context
}

func contextText(value any) string {
	if text, ok := value.(string); ok || value == nil {
		return text
	}
	return string(message.Of(value).Append(nil))
}

// Lookup returns a message, or nil, and counts a miss unless the locale's own language has it.
// A message keeps its pointer from table to table until it is edited or its file changes.
func (t *Table) Lookup(context, key string) *message.Message {
	m, miss := t.Peek(context, key)
	miss.Count()
	return m
}

// Peek is [Table.Lookup] for a view engine, which resolves a message once and uses it many times. It
// counts nothing, and returns the [Miss] to count at each use, which is nil if the message is not missing.
func (t *Table) Peek(context, key string) (*message.Message, *Miss) {
	m, id, depth := t.find(name{context, key})
	if m != nil && t.transform != nil {
		m = t.transform(id, m)
	}
	if depth < t.native || t.misses == nil {
		return m, nil
	}
	return m, t.misses.counter(t.locale, name{context, key}, m != nil && (context == "" || !t.suffixContexts))
}

// find returns a message, its number, and the place in the chain of the layer that has it.
func (t *Table) find(n name) (m *message.Message, id, depth int) {
	id = t.index.id(n)
	if m := t.layers[0].message(id); m != nil {
		return m, id, 0
	}
	ids := t.appendAlias(append(make([]int, 0, 6), id), n)
	if t.suffixContexts && n.context != "" {
		for _, n := range [...]name{{key: n.key + "_" + n.context}, {key: n.key}} {
			ids = t.appendAlias(append(ids, t.index.id(n)), n)
		}
	}
	for depth, l := range t.layers {
		for _, id := range ids {
			if m := l.message(id); m != nil {
				return m, id, depth
			}
		}
	}
	return nil, -1, len(t.layers)
}

// appendAlias adds the number of the name that n is another spelling of, if it is one.
func (t *Table) appendAlias(ids []int, n name) []int {
	if listed, ok := t.alias(n); ok {
		ids = append(ids, t.index.id(listed))
	}
	return ids
}

// Transform returns a table for a preview or a pseudo-locale, whose messages have been through
// change, each on its first use. It counts no misses.
func (t *Table) Transform(change func(context, key string, m *message.Message) *message.Message) *Table {
	var changed sync.Map
	next := t.As(t.locale)
	next.transform = func(id int, m *message.Message) *message.Message {
		result, ok := changed.Load(id)
		if !ok {
			if t.transform != nil {
				m = t.transform(id, m)
			}
			n := t.index.names[id]
			result, _ = changed.LoadOrStore(id, change(n.context, n.key, m))
		}
		return result.(*message.Message)
	}
	return next
}

// As returns the same messages under another tag, such as a pseudo-locale's. It counts no misses.
func (t *Table) As(locale string) *Table {
	next := *t
	next.locale, next.generation, next.misses = locale, generations.Add(1), nil
	return &next
}
