package message

import "github.com/weir/weir/i18n/cldr"

// Message is one translated text. It is immutable and safe for concurrent use.
type Message struct {
	// A site can have millions of messages, so plain ones share a body, and each is only a range of its text.
	*body
	from, to uint32
}

type body struct {
	text   string // of the messages that have no arguments, their whole results
	tree   *tree  // nil for text with no arguments, tags or quoting, which is most of any catalog
	origin *origin
}

// newMessage returns a message that has its body to itself, in one allocation.
func newMessage(b body) *Message {
	whole := &struct {
		Message
		own body
	}{own: b}
	whole.body, whole.to = &whole.own, uint32(len(b.text))
	return &whole.Message
}

func (m *Message) constant() string { return m.text[m.from:m.to] }

// origin is what the messages of one parser share.
type origin struct {
	syntax Syntax
	tag    string
	locale *cldr.Locale
}

type tree struct {
	nodes []Node
	*signature
	icu string // the text as written, if it was written in ICU
}

// A signature is what a message takes. Those of one parser that take the same share it.
type signature struct {
	args []Arg
	tags []string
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
	return newMessage(body{text: text, origin: &origin{ICU, locale, cldr.For(locale)}})
}

// Locale returns the tag of the language that the message is written in.
func (m *Message) Locale() string { return m.origin.tag }

// Syntax returns the syntax that the message was read from.
func (m *Message) Syntax() Syntax { return m.origin.syntax }

// Constant returns the message's result if it has no arguments.
func (m *Message) Constant() (string, bool) {
	return m.constant(), m.tree == nil || len(m.tree.args) == 0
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
	return appendText(nil, m.constant())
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
	d := newMessage(body{origin: m.origin, tree: &tree{nodes: nodes, signature: &signature{m.Args(), m.Tags()}}})
	d.settle()
	return d
}

// settle gives a new message that has a tree but no arguments its result.
func (m *Message) settle() {
	switch nodes := m.tree.nodes; {
	case len(m.tree.args) > 0:
	case len(nodes) == 1 && nodes[0].Kind == Text:
		m.text = nodes[0].Text
	default:
		m.text = string(m.Append(nil, nil))
	}
	m.to = uint32(len(m.text))
}

func mapText(nodes []Node, change func(string) string) []Node {
	out := make([]Node, len(nodes))
	for i, n := range nodes {
		switch n.Kind {
		case Text:
			n.Text = change(n.Text)
		case Choice:
			n.detail = n.choice().with(func(c []Node) []Node { return mapText(c, change) })
		case Tag:
			tag := *n.tag()
			tag.children = mapText(tag.children, change)
			n.detail = &tag
		}
		out[i] = n
	}
	return out
}
