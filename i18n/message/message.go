package message

import "github.com/weir/weir/i18n/cldr"

// Message is one translated text. It is immutable and safe for concurrent use.
type Message struct {
	text   string // the whole result, if there are no arguments
	tree   *tree  // nil for text with no arguments, tags or quoting, which is most of any catalog
	origin *origin
}

// origin is what the messages of one parser share.
type origin struct {
	syntax Syntax
	tag    string
	locale *cldr.Locale
}

type tree struct {
	nodes []Node
	args  []Arg
	tags  []string
	icu   string // the text as written, if it was written in ICU
}

// Arg describes an argument. Positional arguments are named "0", "1" and so on.
type Arg struct {
	Name string
	Kind ArgKind
	// Optional is true if the message has a text for when the argument is left out.
	Optional bool
}

// ArgKind is the use that a message makes of an argument. Of several uses, the greatest counts.
type ArgKind uint8

// The kinds of argument.
const (
	ArgText ArgKind = iota
	ArgSelect
	ArgNumber
	ArgPlural
	ArgTime
	ArgList
)

// String returns the kind's name, such as "plural".
func (k ArgKind) String() string {
	return [...]string{"text", "select", "number", "plural", "time", "list"}[k]
}

// Literal returns a message whose result is exactly text.
func Literal(text, locale string) *Message {
	return &Message{text: text, origin: &origin{ICU, locale, cldr.For(locale)}}
}

// Locale returns the tag of the language that the message is written in.
func (m *Message) Locale() string { return m.origin.tag }

// Syntax returns the syntax that the message was read from.
func (m *Message) Syntax() Syntax { return m.origin.syntax }

// Equal reports whether two messages say the same in the same language, and were read from the same syntax.
func (m *Message) Equal(other *Message) bool {
	return m == other || m != nil && other != nil && *m.origin == *other.origin && m.ICU() == other.ICU()
}

// Constant returns the message's result if it has no arguments.
func (m *Message) Constant() (string, bool) {
	return m.text, m.tree == nil || len(m.tree.args) == 0
}

// Args returns the arguments in the order that [Message.Append] takes their values. The slice must not be changed.
func (m *Message) Args() []Arg {
	if m.tree == nil {
		return nil
	}
	return m.tree.args
}

// Tags returns the name of each tag once. The slice must not be changed.
func (m *Message) Tags() []string {
	if m.tree == nil {
		return nil
	}
	return m.tree.tags
}

// Nodes returns the parts of the message. They must not be changed.
func (m *Message) Nodes() []Node {
	if m.tree != nil {
		return m.tree.nodes
	}
	return appendText(nil, m.text)
}

// MapText returns a copy in which change has rewritten every literal run outside the tags' own brackets.
func (m *Message) MapText(change func(string) string) *Message {
	return m.derive(mapText(m.Nodes(), change))
}

// Wrap returns a copy with literal text before and after it.
func (m *Message) Wrap(prefix, suffix string) *Message {
	nodes := appendText(nil, prefix)
	nodes = appendNodes(nodes, m.Nodes())
	return m.derive(appendText(nodes, suffix))
}

// derive returns a message of other nodes that have the same arguments and tags.
func (m *Message) derive(nodes []Node) *Message {
	d := &Message{origin: m.origin, tree: &tree{nodes: nodes, args: m.Args(), tags: m.Tags()}}
	if len(d.tree.args) == 0 {
		d.text = string(d.Append(nil, nil))
	}
	return d
}

func mapText(nodes []Node, change func(string) string) []Node {
	out := make([]Node, len(nodes))
	for i, n := range nodes {
		switch n.Kind {
		case Text:
			n.Text = change(n.Text)
		case Choice:
			n.choice = n.choice.with(func(c []Node) []Node { return mapText(c, change) })
		case Tag:
			tag := *n.tag
			tag.children = mapText(tag.children, change)
			n.tag = &tag
		}
		out[i] = n
	}
	return out
}
