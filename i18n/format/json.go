package format

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"
)

func readJSON(f *file) ([]*part, error) {
	if len(f.data) == 0 && f.format == GoI18n {
		f.data = []byte("{}") // its guide starts a language with an empty file
	}
	root, err := parseJSON(f.data)
	if err != nil {
		return nil, err
	}
	packed := takeExportMember(root)
	parts, err := readTree(root, f, ICU)
	if err == nil && packed != "" && f.importing {
		err = parts[0].unpackBaselines(packed)
	}
	return parts, err
}

// jsonParser keeps the order and the lines that encoding/json drops, and copies no string that has no escapes.
type jsonParser struct {
	text  string
	at    int
	line  int32
	stack []node // members of the open objects
}

func parseJSON(data []byte) (*node, error) {
	text, err := decode(data, "")
	if err != nil {
		return nil, err
	}
	p := jsonParser{text: text, line: 1, stack: make([]node, 0, min(strings.Count(text, ":"), 1<<14))}
	var root node
	if p.peek(); p.at == len(text) {
		return nil, errEmpty
	}
	if err := p.value(&root, 0); err != nil {
		return nil, err
	}
	if p.peek(); p.at < len(text) {
		return nil, p.expected("the end of the file")
	}
	return &root, nil
}

// peek skips space and returns the next byte, or 0 at the end.
func (p *jsonParser) peek() byte {
	for ; p.at < len(p.text); p.at++ {
		switch c := p.text[p.at]; c {
		case '\n':
			p.line++
		case ' ', '\t', '\r':
		default:
			return c
		}
	}
	return 0
}

func (p *jsonParser) take(c byte) bool {
	ok := p.peek() == c
	if ok {
		p.at++
	}
	return ok
}

func (p *jsonParser) expected(what string) error {
	if p.at == len(p.text) {
		return errorAt(int(p.line), "invalid JSON: expected %s, but the file ends", what)
	}
	found, _, _ := strings.Cut(p.text[p.at:], "\n")
	switch before := strings.TrimSpace(p.text[:p.at]); {
	case strings.HasPrefix(found, "//") || strings.HasPrefix(found, "/*"):
		return errorAt(int(p.line), "invalid JSON: comments are not allowed")
	case strings.HasSuffix(before, ",") && (found[0] == '}' || found[0] == ']'):
		return errorAt(1+strings.Count(before, "\n"), "invalid JSON: no comma may follow the last item")
	}
	return errorAt(int(p.line), "invalid JSON: expected %s, found %.20q", what, strings.TrimSpace(found))
}

func (p *jsonParser) value(n *node, depth int) (err error) {
	c := p.peek()
	n.line = cmp.Or(n.line, p.line)
	switch c {
	case '"':
		n.kind = scalar
		n.text, err = p.string()
		return err
	case '{':
		n.kind = object
		return p.members(n, '}', depth)
	case '[':
		n.kind = array
		return p.members(n, ']', depth)
	}
	word := p.text[p.at:]
	if end := strings.IndexAny(word, ",]} \t\r\n\"[{"); end >= 0 {
		word = word[:end]
	}
	if !json.Valid([]byte(word)) {
		return p.expected("a value")
	}
	if p.at += len(word); word != "null" {
		n.kind, n.text = scalar, word
	}
	return nil
}

func (p *jsonParser) members(n *node, end byte, depth int) error {
	if depth == maxDepth {
		return &FileError{Line: int(p.line), Err: errDeep}
	}
	p.at++
	start := len(p.stack)
	for !p.take(end) {
		if len(p.stack) > start && !p.take(',') {
			return p.expected(`"," or "` + string(end) + `"`)
		}
		var child node
		if n.kind == object {
			if err := p.name(&child); err != nil {
				return err
			}
		}
		if err := p.value(&child, depth+1); err != nil {
			return err
		}
		p.stack = append(p.stack, child)
	}
	if n.children = p.stack[start:]; depth > 0 {
		n.children, p.stack = slices.Clone(n.children), p.stack[:start]
	}
	return nil
}

func (p *jsonParser) name(n *node) (err error) {
	if p.peek() != '"' {
		return p.expected("a key in double quotes")
	}
	n.line = p.line
	if n.key, err = p.string(); err == nil && !p.take(':') {
		return p.expected(`":"`)
	}
	return err
}

func (p *jsonParser) string() (string, error) {
	text, start, escaped := p.text, p.at, false
	for i := start + 1; i < len(text) && text[i] >= ' '; i++ {
		switch text[i] {
		case '\\':
			escaped = true
			i++
		case '"':
			if p.at = i + 1; escaped {
				return p.unescape(text[start:p.at])
			}
			return text[start+1 : i], nil
		}
	}
	return "", errorAt(int(p.line), "invalid JSON: a string is not closed on its line, or holds a raw tab or control character")
}

func (p *jsonParser) unescape(quoted string) (text string, err error) {
	if err := json.Unmarshal([]byte(quoted), &text); err != nil {
		return "", errorAt(int(p.line), "invalid JSON: %w", err)
	}
	return text, nil
}
