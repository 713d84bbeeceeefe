package message

import (
	"slices"
	"strings"
)

// Plain messages are packed in blocks that double in size up to these bounds. A larger block saves little more,
// and one message in use keeps all of its block in memory.
const (
	maxBlockText     = 8 << 10
	maxBlockMessages = 256
)

// A packer is the memory that a parser's messages share.
type packer struct {
	block      *body
	text       *strings.Builder // of block
	spare      []Message
	packed     int
	signatures map[string]*signature
	scratch    signature
}

// Keep is [Parser.Parse] for the many messages of a catalog. The result takes as little memory as it can, and does not
// refer to text, which may be a slice of a whole file. It is former, which may be nil, if that says the same.
// Do not hand a result to another goroutine before the parser's last call.
func (p *Parser) Keep(text string, former *Message) (*Message, error) {
	if !p.isLiteral(text) {
		m, err := p.Build(Source{Text: strings.Clone(text)})
		if err != nil || m.tree != nil {
			return Unchanged(former, m), err
		}
		text = m.constant()
	}
	if former != nil && former.tree == nil && former.constant() == text && *former.origin == *p.origin {
		return former, nil
	}
	if p.block == nil || p.text.Cap()-p.text.Len() < len(text) {
		size := max(min(64*p.packed, maxBlockText), len(text))
		p.block, p.text = &body{origin: p.origin}, new(strings.Builder)
		p.text.Grow(size)
	}
	if len(p.spare) == 0 {
		p.spare = make([]Message, min(p.packed+1, maxBlockMessages))
	}
	m, from := &p.spare[0], p.text.Len()
	p.text.WriteString(text)
	*m = Message{p.block, uint32(from), uint32(p.text.Len())}
	p.block.text, p.spare, p.packed = p.text.String(), p.spare[1:], p.packed+1
	return m, nil
}

// Unchanged returns former if it equals m, and otherwise m. Views and caches tell messages apart by their pointers.
func Unchanged(former, m *Message) *Message {
	if m != nil && former != nil && *m.origin == *former.origin && m.ICU() == former.ICU() {
		return former
	}
	return m
}

// signatureOf numbers the arguments of nodes, and returns what they take.
func (p *packer) signatureOf(nodes []Node) (*signature, error) {
	s := &p.scratch
	s.args, s.tags = s.args[:0], s.tags[:0]
	if err := s.collect(nodes); err != nil {
		return nil, err
	}
	key := make([]byte, 0, 64)
	for _, arg := range s.args {
		if key = append(append(key, arg.Name...), 0, byte(arg.Kind)); arg.Optional {
			key = append(key, 1)
		}
	}
	for _, tag := range s.tags {
		key = append(append(key, '<'), tag...)
	}
	shared := p.signatures[string(key)]
	if shared == nil {
		if p.signatures == nil {
			p.signatures = map[string]*signature{}
		}
		shared = &signature{append([]Arg(nil), s.args...), append([]string(nil), s.tags...)}
		p.signatures[string(key)] = shared
	}
	return shared, nil
}

// trimmed gives back the spare room of a finished tree's slices.
func trimmed(nodes []Node) []Node {
	for i := range nodes {
		cases := nodes[i].Cases()
		for j := range cases {
			cases[j].Nodes = trimmed(cases[j].Nodes)
		}
	}
	if cap(nodes) > len(nodes) {
		return slices.Clip(slices.Clone(nodes))
	}
	return nodes
}
