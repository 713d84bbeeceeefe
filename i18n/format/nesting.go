package format

import (
	"iter"

	"github.com/weir/weir/i18n/message"
)

// A Nesting is an i18next message that includes others with $t, kept so that it can follow edits of those.
type Nesting struct {
	Key string
	// Message is what the files alone give.
	Message *message.Message

	source   message.Source
	included map[string]inclusion // by the name in $t, at any depth
}

type inclusion struct {
	key      string
	source   message.Source
	borrowed bool // from the default locale
}

// Includes yields the keys that the message includes, directly or through another.
func (n *Nesting) Includes() iter.Seq[string] {
	return func(yield func(string) bool) {
		for _, each := range n.included {
			if !yield(each.key) {
				return
			}
		}
	}
}

// With returns the message with the edits of its own locale and of the default one, which are nil for a key that has none.
// If they would take it past a message's limits, it returns the files' text.
func (n *Nesting) With(ownEdit, defaultEdit func(key string) *message.Message) *message.Message {
	edited := false
	parser, _ := message.NewParser(message.I18next, n.Message.Locale()) // the syntax is known
	parser.Nested = func(name string) (message.Source, bool) {
		each, ok := n.included[name]
		if !ok {
			return message.Source{}, false
		}
		edit := ownEdit(each.key)
		if edit == nil && each.borrowed {
			edit = defaultEdit(each.key)
		}
		if edit == nil {
			return each.source, true
		}
		edited = true
		return message.Source{Text: edit.ICU(), ICU: true}, true
	}
	if m, err := parser.Build(n.source); err == nil && edited {
		return m
	}
	return n.Message
}
