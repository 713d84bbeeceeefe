package message

import (
	"regexp"
	"slices"
	"strings"
)

// tagStart matches "<name" before what may follow a name in a start tag, or a whole end tag.
var tagStart = regexp.MustCompile(`<(?:([\pL\d][\pL\d_.:-]*)[\s/>]|/([\pL\d][\pL\d_.:-]*)>)`)

var voidElements = []string{"br", "hr", "img", "wbr", "input"}

// findTags turns the balanced tags in literal runs into Tag nodes, in every syntax alike. What is unbalanced stays
// text, and the plain result is the same either way.
func findTags(nodes []Node) []Node {
	marked := false
	for i := range nodes {
		if n := &nodes[i]; n.Kind == Text {
			marked = marked || strings.Contains(n.Text, "<")
		} else if n.Kind == Choice && containsBracket(nodes[i:i+1]) {
			nodes[i].detail = n.choice().with(func(c []Node) []Node { return findTags(slices.Clone(c)) })
		}
	}
	if !marked {
		return nodes
	}
	f := tagFinder{open: []openTag{{}}}
	for _, n := range nodes {
		if n.Kind != Text {
			f.current().add(n)
			continue
		}
		for text := n.Text; text != ""; {
			text = f.step(text)
		}
	}
	f.abandon(0)
	return f.open[0].content.done()
}

func containsBracket(nodes []Node) (found bool) {
	walk(nodes, func(n *Node) { found = found || n.Kind == Text && strings.Contains(n.Text, "<") })
	return found
}

type tagFinder struct {
	open []openTag // the first stands for the whole sequence
}

type openTag struct {
	name       string
	inBrackets bool
	quote      byte
	attributes sequence
	content    sequence
}

func (f *tagFinder) top() *openTag { return &f.open[len(f.open)-1] }

func (f *tagFinder) current() *sequence {
	if f.top().inBrackets {
		return &f.top().attributes
	}
	return &f.top().content
}

// step reads text up to the next change of state and returns the rest.
func (f *tagFinder) step(text string) string {
	if f.top().inBrackets {
		return f.attributes(text)
	}
	m := tagStart.FindStringSubmatchIndex(text)
	if m == nil {
		f.current().text(text)
		return ""
	}
	f.current().text(text[:m[0]])
	if m[2] >= 0 && len(f.open) <= maxDepth {
		f.open = append(f.open, openTag{name: text[m[2]:m[3]], inBrackets: true})
		return text[m[3]:]
	}
	if m[4] < 0 || !f.end(text[m[4]:m[5]]) {
		f.current().text(text[m[0]:m[1]])
	}
	return text[m[1]:]
}

func (f *tagFinder) attributes(text string) string {
	t := f.top()
	for i := range len(text) {
		switch c := text[i]; {
		case t.quote != 0:
			if c == t.quote {
				t.quote = 0
			}
		case (c == '"' || c == '\'') && i > 0 && text[i-1] == '=':
			t.quote = c
		case c == '<':
			t.attributes.text(text[:i])
			f.abandon(len(f.open) - 2)
			return text[i:]
		case c == '>':
			t.attributes.text(text[:i])
			t.inBrackets = false
			if strings.HasSuffix(text[:i], "/") || slices.Contains(voidElements, strings.ToLower(t.name)) {
				f.close(true)
			}
			return text[i+1:]
		}
	}
	t.attributes.text(text)
	return ""
}

// end closes the innermost open tag of that name, if there is one.
func (f *tagFinder) end(name string) bool {
	for i := len(f.open) - 1; i > 0; i-- {
		if f.open[i].name == name {
			f.abandon(i)
			f.close(false)
			return true
		}
	}
	return false
}

func (f *tagFinder) pop() openTag {
	t := *f.top()
	f.open = f.open[:len(f.open)-1]
	return t
}

func (f *tagFinder) close(void bool) {
	t := f.pop()
	f.current().add(Node{Kind: Tag, Text: t.name, detail: &element{t.attributes.done(), t.content.done(), void}})
}

// abandon turns the tags opened after the given one back into text.
func (f *tagFinder) abandon(keep int) {
	for len(f.open) > keep+1 {
		t := f.pop()
		s := f.current()
		s.text("<" + t.name)
		s.add(t.attributes.done()...)
		if !t.inBrackets {
			s.text(">")
			s.add(t.content.done()...)
		}
	}
}
