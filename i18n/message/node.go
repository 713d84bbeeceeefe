package message

import (
	"slices"
	"strings"
)

// Kind tells what a [Node] is.
type Kind uint8

// The kinds of node.
const (
	Text   Kind = iota // a literal run
	Insert             // an argument's value, or # in a plural
	Choice             // a plural, an ordinal or a select
	Tag                // <name>…</name>, or a tag with no content
)

// Node is one part of a message.
type Node struct {
	Kind Kind
	// Arg is the index in [Message.Args] of the argument of an Insert or a Choice.
	Arg int32
	// Text is the literal run, the argument's name or the tag's name.
	Text string

	// detail is a *style, a *choice or an *element; nil for text and for a plain Insert. One field keeps nodes small.
	detail interface{ isDetail() }
}

func (*style) isDetail()   {}
func (*choice) isDetail()  {}
func (*element) isDetail() {}

func (n *Node) style() *style {
	s, _ := n.detail.(*style)
	return s
}

func (n *Node) choice() *choice {
	c, _ := n.detail.(*choice)
	return c
}

func (n *Node) tag() *element {
	e, _ := n.detail.(*element)
	return e
}

// Case is one branch of a Choice.
type Case struct {
	Selector string // "one", "=0", "female", "other"
	Nodes    []Node
}

type element struct {
	attributes []Node
	children   []Node
	void       bool
}

// Plain reports whether an Insert writes a string unchanged.
func (n *Node) Plain() bool { return n.Kind == Insert && n.style() == nil }

// Numeric reports whether an Insert writes a number in the locale's format.
func (n *Node) Numeric() bool {
	return n.style() != nil && (n.style().kind == styleNumber || n.style().kind == stylePound)
}

// Cases returns the branches of a Choice.
func (n *Node) Cases() []Case {
	if n.choice() == nil {
		return nil
	}
	return n.choice().cases
}

// Ordinal reports whether a Choice picks by ordinal forms, as in 1st and 2nd.
func (n *Node) Ordinal() bool { return n.choice() != nil && n.choice().keyword == keywordOrdinal }

// Offset returns what a plural subtracts from its number before it picks a form.
func (n *Node) Offset() int64 {
	if n.choice() == nil {
		return 0
	}
	return n.choice().offset
}

// Children returns the content of a Tag.
func (n *Node) Children() []Node {
	if n.tag() == nil {
		return nil
	}
	return n.tag().children
}

// Attributes returns what was written between a Tag's name and its closing bracket, a final slash included.
func (n *Node) Attributes() []Node {
	if n.tag() == nil {
		return nil
	}
	return n.tag().attributes
}

// Void reports whether a Tag has no end tag, like <br> and <icon/>.
func (n *Node) Void() bool { return n.tag() != nil && n.tag().void }

var bareTags = strings.Fields("b strong i em u s small sub sup mark code kbd br wbr")

// BareTag reports whether a tag names an inline element that pages can show without a view's help, such as <sup>.
func BareTag(name string) bool { return slices.Contains(bareTags, strings.ToLower(name)) }

// appendText adds literal text, joining it to a run that it follows.
func appendText(nodes []Node, text string) []Node {
	if text == "" {
		return nodes
	}
	if last := len(nodes) - 1; last >= 0 && nodes[last].Kind == Text {
		nodes[last].Text += text
		return nodes
	}
	return append(nodes, Node{Text: text})
}

func appendNodes(nodes, more []Node) []Node {
	for _, n := range more {
		if n.Kind == Text {
			nodes = appendText(nodes, n.Text)
		} else {
			nodes = append(nodes, n)
		}
	}
	return nodes
}

// walk visits every node, parents first.
func walk(nodes []Node, visit func(*Node)) {
	for i := range nodes {
		n := &nodes[i]
		visit(n)
		for _, c := range n.Cases() {
			walk(c.Nodes, visit)
		}
		if n.tag() != nil {
			walk(n.tag().attributes, visit)
			walk(n.tag().children, visit)
		}
	}
}

// sequence collects nodes in time linear in their text, however many pieces a literal run comes in.
type sequence struct {
	nodes []Node
	first string // the pending run while it has one piece, which then needs no copy
	run   []byte
}

func (s *sequence) text(text string) {
	switch {
	case len(s.run) > 0:
		s.run = append(s.run, text...)
	case s.first == "":
		s.first = text
	case text != "":
		s.run = append(append(s.run, s.first...), text...)
	}
}

func (s *sequence) add(nodes ...Node) {
	for _, n := range nodes {
		if n.Kind == Text {
			s.text(n.Text)
			continue
		}
		if s.nodes == nil {
			s.nodes = make([]Node, 0, 3)
		}
		s.nodes = append(s.done(), n)
	}
}

func (s *sequence) done() []Node {
	if len(s.run) > 0 {
		s.first = string(s.run)
	}
	s.nodes = appendText(s.nodes, s.first)
	s.first, s.run = "", s.run[:0]
	return s.nodes
}
