package format

import (
	"cmp"
	"slices"
	"strings"

	"github.com/weir/weir/i18n/message"
)

var (
	pluralForms = []string{"zero", "one", "two", "few", "many", "other"}
	goFields    = append([]string{"id", "description", "hash", "leftdelim", "rightdelim", "translation"}, pluralForms...)
)

// isGoMessage reports whether an object is one message. One that mixes go-i18n's field names with others,
// like form.description beside form.title, is a group of ordinary keys.
func isGoMessage(n *node) bool {
	hasText := false
	for i := range n.children {
		field := &n.children[i]
		name := strings.ToLower(field.key)
		if !slices.Contains(goFields, name) || !field.isText() && field.kind != null && name != "translation" {
			return false
		}
		hasText = hasText || name == "translation" || name == "hash" || slices.Contains(pluralForms, name)
	}
	return hasText
}

func (p *part) readGoI18n(root *node) error {
	if root.kind != array {
		return p.flatten(root, "", func(key string, n *node) bool {
			ok := isGoMessage(n)
			if ok {
				p.addGoMessage(renamed(key, n), n)
			}
			return ok
		})
	}
	for i := range root.children {
		n := &root.children[i]
		id := cmp.Or(n.child("id").text, n.child("ID").text)
		if id == "" || !isGoMessage(n) {
			return errorAt(int(n.line), "each message in a list needs an id and a text, and no unknown fields")
		}
		p.addGoMessage(id, n)
	}
	return nil
}

// renamed lets a message's id field replace the last part of its key.
func renamed(key string, n *node) string {
	if id := n.child("id").text; id != "" {
		return strings.TrimSuffix(key, n.key) + id
	}
	return key
}

func (p *part) addGoMessage(key string, n *node) {
	var src message.Source
	fields := n.children
	if old := n.child("translation"); old.kind == object {
		fields = old.children
	}
	for _, name := range pluralForms {
		for i := range fields {
			if f := &fields[i]; f.text != "" && (strings.EqualFold(f.key, name) || f.key == "translation" && name == "other") {
				src.Forms = append(src.Forms, message.Form{Selector: name, Text: f.text})
			}
		}
	}
	for i := range fields {
		if f := &fields[i]; strings.EqualFold(f.key, "leftDelim") {
			src.Delimiters[0] = strings.Clone(f.text)
		} else if strings.EqualFold(f.key, "rightDelim") {
			src.Delimiters[1] = strings.Clone(f.text)
		}
	}
	r := p.add(key, n)
	if len(src.Forms) == 1 && src.Forms[0].Selector == "other" {
		r.text, src.Forms = src.Forms[0].Text, nil
	}
	if src.Forms != nil || src.Delimiters != [2]string{} {
		r.more = &details{source: src}
	}
	r.setComment(cmp.Or(n.child("description").text, n.child("Description").text))
}
