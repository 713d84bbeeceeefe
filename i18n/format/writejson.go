package format

import (
	"bytes"
	"cmp"
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strings"
)

// writeJSON writes an ICU catalog in the shape of doc.Like, or flat if that shape cannot hold the messages.
func writeJSON(doc Document) ([]byte, error) {
	var members []node
	for _, u := range doc.Units {
		if u.Text != "" {
			members = append(members, node{kind: scalar, key: jsonKey(u), text: u.Text})
		}
	}
	if like, err := parseJSON(doc.Like); err == nil && like.kind == object {
		takeExportMember(like)
		if data := printCatalog(reshape(like, members, doc), doc); holds(data, members, doc) {
			return data, nil
		}
	}
	return printCatalog(node{kind: object, children: members}, doc), nil
}

func jsonKey(u Unit) string {
	if u.Context != "" || strings.Contains(u.Key, contextSeparator) || strings.HasPrefix(u.Key, "@@") {
		return u.Context + contextSeparator + u.Key
	}
	return u.Key
}

// holds reports whether importing data gives exactly the members.
func holds(data []byte, members []node, doc Document) bool {
	back, err := Import(bytes.NewReader(data), JSON, ImportOptions{Locale: doc.Locale, Format: doc.Format})
	texts := map[string]string{}
	for _, u := range back.Units {
		texts[jsonKey(u)] = u.Text
	}
	return err == nil && maps.Equal(texts, textsOf(members))
}

func textsOf(members []node) map[string]string {
	texts := make(map[string]string, len(members))
	for _, n := range members {
		texts[n.key] = n.text
	}
	return texts
}

func needsMark(root *node, doc Document) bool {
	return cmp.Or(doc.Format.dialect(), ICU) != ICU || survey(root, doc.Locale).against(ICU) != nil
}

var firstIndent = regexp.MustCompile(`(\r?\n)([ \t]+)"`)

func printCatalog(root node, doc Document) []byte {
	if !root.child(syntaxKey).isText() && needsMark(&root, doc) {
		root.children = append([]node{{kind: scalar, key: syntaxKey, text: string(ICU)}}, root.children...)
	}
	if packed := packBaselines(doc); packed != "" {
		root.children = append(slices.Clip(root.children), node{kind: scalar, key: exportKey, text: packed})
	}
	p := jsonPrinter{indent: "  "}
	newline := "\n"
	if m := firstIndent.FindSubmatch(doc.Like); m != nil {
		newline, p.indent = string(m[1]), string(m[2])
	}
	p.encoder = json.NewEncoder(&p.out)
	p.encoder.SetEscapeHTML(false)
	p.value(&root, newline)
	p.out.WriteString(newline)
	return p.out.Bytes()
}

// jsonPrinter keeps the order of members, which encoding/json does not.
type jsonPrinter struct {
	out     bytes.Buffer
	encoder *json.Encoder
	indent  string
}

func (p *jsonPrinter) string(text string) {
	_ = p.encoder.Encode(text) // a string into a buffer cannot fail
	p.out.Truncate(p.out.Len() - 1)
}

// value prints n, whose line starts with margin.
func (p *jsonPrinter) value(n *node, margin string) {
	switch n.kind {
	case null:
		p.out.WriteString("null")
	case object:
		p.members(n, "{", "}", margin)
	case array:
		p.members(n, "[", "]", margin)
	default:
		p.string(n.text)
	}
}

func (p *jsonPrinter) members(n *node, open, end, margin string) {
	p.out.WriteString(open)
	for i := range n.children {
		if i > 0 {
			p.out.WriteByte(',')
		}
		if p.out.WriteString(margin + p.indent); n.kind == object {
			p.string(n.children[i].key)
			p.out.WriteString(": ")
		}
		p.value(&n.children[i], margin+p.indent)
	}
	if len(n.children) > 0 {
		p.out.WriteString(margin)
	}
	p.out.WriteString(end)
}
