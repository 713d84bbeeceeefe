package format

import (
	"errors"
	"slices"
	"strconv"
	"strings"
)

// node is a value of a JSON, YAML or TOML file, in the file's order.
type node struct {
	key      string
	text     string
	children []node
	line     int32
	kind     nodeKind
}

type nodeKind uint8

const (
	null nodeKind = iota
	scalar
	symbol // YAML's unquoted :name
	object
	array
)

func (n *node) isText() bool { return n.kind == scalar || n.kind == symbol }

// child returns the member of that name, or an empty node.
func (n *node) child(key string) *node {
	for i := range n.children {
		if n.children[i].key == key {
			return &n.children[i]
		}
	}
	return &absent
}

// texts counts the texts in and below n.
func (n *node) texts() (count int) {
	if n.isText() {
		return 1
	}
	for i := range n.children {
		count += n.children[i].texts()
	}
	return count
}

// absent is never written to.
var absent node

// flatten adds a record for each text below n, its keys joined by dots.
// whole, if not nil, is offered each object, and reports whether it has taken it as one message.
func (p *part) flatten(n *node, prefix string, whole func(key string, n *node) bool) error {
	if len(prefix) > maxPrefix {
		return errorAt(int(n.line), "the keys above this one are longer than %d bytes together", maxPrefix)
	}
	if p.records == nil {
		p.records = make([]record, 0, n.texts())
	}
	for i := range n.children {
		child := &n.children[i]
		key := child.key
		if n.kind == array {
			key = strconv.Itoa(i)
		}
		key = prefix + key
		switch {
		case child.kind == symbol && p.format == Rails && n.kind == object:
			p.add(key, child).more = &details{link: strings.Trim(child.text[1:], `"'`)}
		case child.isText():
			p.add(key, child)
		case child.kind == object && whole != nil && whole(key, child):
		default:
			if err := p.flatten(child, key+".", whole); err != nil {
				return err
			}
		}
	}
	return nil
}

func (p *part) add(key string, n *node) *record {
	p.records = append(p.records, record{key: key, text: n.text, line: int(n.line)})
	return &p.records[len(p.records)-1]
}

const (
	// syntaxKey marks an exported JSON file as ICU, whatever the site's format.
	syntaxKey = "@@syntax"
	// contextSeparator joins a context and a key in MO files and in exported JSON.
	contextSeparator = "\x04"
)

// readTree reads a parsed JSON, YAML or TOML file. usual is the format of its extension, if that has one.
func readTree(root *node, f *file, usual Format) ([]*part, error) {
	if root.kind == scalar || root.kind == symbol {
		return nil, errors.New("the file must hold keys and their messages")
	}
	if root.child(syntaxKey).text == string(ICU) {
		root.child(syntaxKey).kind = null
		p := &part{format: ICU}
		return []*part{p}, p.readICU(root)
	}
	p := decideSyntax(root, f, usual)
	if p.format == Rails && root.kind != array {
		return readRails(root, f, p.mismatch)
	}
	if len(root.children) == 1 && root.children[0].kind == object && f.isLocale(canonical(root.children[0].key)) {
		root = &root.children[0]
	}
	if root.kind == array && p.format != GoI18n && len(root.children) > 0 {
		return nil, errors.New("the file is a list, not keys and their messages: check the `format` setting")
	}
	switch p.format {
	case I18next:
		return []*part{p}, p.readI18next(root, f.locale)
	case GoI18n:
		return []*part{p}, p.readGoI18n(root)
	case ARB:
		return []*part{p}, p.readARB(root)
	}
	return []*part{p}, p.readICU(root)
}

func (f *file) isLocale(tag string) bool {
	return tag != "" && (tag == f.locale || tag == f.rareLocale)
}

// readICU also takes the {"defaultMessage": …} objects that FormatJS extracts.
func (p *part) readICU(root *node) error {
	if locale := root.child("@@locale"); locale.isText() {
		p.locale, locale.kind = canonical(locale.text), null
	}
	err := p.flatten(root, "", func(key string, n *node) bool {
		text := n.child("defaultMessage")
		if !text.isText() || !n.only("defaultMessage", "description", "id", "file", "start", "end", "line", "col", "meta") {
			return false
		}
		p.add(key, text).setComment(n.child("description").text)
		return true
	})
	for i := range p.records {
		if context, key, ok := strings.Cut(p.records[i].key, contextSeparator); ok {
			p.records[i].context, p.records[i].key = context, key
		}
	}
	return err
}

// only reports whether every member's name is one of keys, in any letter case.
func (n *node) only(keys ...string) bool {
	for i := range n.children {
		if !slices.ContainsFunc(keys, func(key string) bool { return strings.EqualFold(key, n.children[i].key) }) {
			return false
		}
	}
	return true
}
