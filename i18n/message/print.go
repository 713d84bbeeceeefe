package message

import (
	"strconv"
	"strings"
)

// ICU returns the message in ICU syntax; parsing that gives a message with the same results.
// A message that was read from ICU returns its text as written.
func (m *Message) ICU() string {
	switch {
	case m.tree == nil && !hasAny(m.constant(), "{'"):
		return m.constant()
	case m.tree != nil && m.tree.icu != "":
		return m.tree.icu
	}
	return printICU(m.Nodes())
}

func printICU(nodes []Node) string {
	var p printer
	p.sequence(nodes, "{")
	return string(p.out)
}

// printer holds literal text back until the syntax that follows it is known, which decides how it is quoted.
type printer struct {
	out     []byte
	literal []byte
}

// sequence prints nodes in a place where the bytes of special are syntax.
func (p *printer) sequence(nodes []Node, special string) {
	p.nodes(nodes, special)
	p.flush(special, special != "{")
}

func (p *printer) nodes(nodes []Node, special string) {
	for i := range nodes {
		switch n := &nodes[i]; n.Kind {
		case Text:
			p.literal = append(p.literal, n.Text...)
		case Tag:
			p.literal = append(p.literal, "<"+n.Text...)
			p.nodes(n.tag().attributes, special)
			p.literal = append(p.literal, '>')
			if !n.tag().void {
				p.nodes(n.tag().children, special)
				p.literal = append(p.literal, "</"+n.Text+">"...)
			}
		case Insert:
			p.flush(special, true)
			p.insert(n)
		case Choice:
			p.flush(special, true)
			p.choice(n.Text, n.choice())
		}
	}
}

func (p *printer) insert(n *Node) {
	switch {
	case n.style() == nil:
		p.out = append(p.out, "{"+n.Text+"}"...)
	case n.style().kind == stylePound:
		p.out = append(p.out, '#')
	default:
		p.out = append(p.out, "{"+n.Text+", "+n.style().icu+"}"...)
	}
}

func (p *printer) choice(name string, c *choice) {
	p.out = append(p.out, "{"+name+", "+c.keyword+","...)
	if c.offset != 0 {
		p.out = strconv.AppendInt(append(p.out, " offset:"...), c.offset, 10)
	}
	if c.rule != nil {
		p.out = append(p.out, ` rule:"`+c.rule.expression+`"`...)
	}
	special := "{}"
	if c.counts() {
		special = "{}#"
	}
	for _, each := range c.cases {
		p.out = append(p.out, " "+each.Selector+" {"...)
		p.sequence(each.Nodes, special)
		p.out = append(p.out, '}')
	}
	p.out = append(p.out, '}')
}

// flush writes the held text. Apostrophes are doubled only where they would start quoting, to keep it readable.
func (p *printer) flush(special string, beforeSyntax bool) {
	text := string(p.literal)
	p.literal = p.literal[:0]
	if strings.Contains(text, "{") && special == "{" {
		special = "{}" // not needed outside a case, but easier to read in pairs
	}
	for text != "" {
		c, size := text[0], 1
		switch {
		case strings.IndexByte(special, c) >= 0:
			size = len(text) - len(strings.TrimLeft(text, special+"'"))
			p.out = append(p.out, "'"+strings.ReplaceAll(text[:size], "'", "''")+"'"...)
		case c == '\'' && (len(text) == 1 && beforeSyntax || len(text) > 1 && strings.IndexByte(special+"'}", text[1]) >= 0):
			p.out = append(p.out, "''"...)
		default:
			p.out = append(p.out, c)
		}
		text = text[size:]
	}
}
