package format

import (
	"encoding/xml"
	"errors"
	"io"
	"regexp"
	"strings"
)

// element is an XML element or, if it has no name, a run of text.
type element struct {
	name       string
	attributes []xml.Attr
	children   []*element
	text       string
	line       int
}

var declaredEncoding = regexp.MustCompile(`^\s*<\?xml[^>]*encoding=["']([^"']+)`)

func parseXML(data []byte) (*element, error) {
	var charset string
	if m := declaredEncoding.FindSubmatch(data); m != nil {
		charset = string(m[1])
	}
	text, err := decode(data, charset)
	if err != nil {
		return nil, err
	}
	d := xml.NewDecoder(strings.NewReader(text))
	d.Entity = xml.HTMLEntity
	d.CharsetReader = func(_ string, decoded io.Reader) (io.Reader, error) { return decoded, nil }
	for open := []*element{{}}; ; {
		line, _ := d.InputPos()
		token, err := d.Token()
		if errors.Is(err, io.EOF) {
			return open[0], nil
		} else if e, ok := errors.AsType[*xml.SyntaxError](err); ok {
			return nil, errorAt(e.Line, "invalid XML: %s", e.Msg)
		} else if err != nil {
			return nil, errorAt(line, "invalid XML: %w", err)
		}
		parent := open[len(open)-1]
		switch token := token.(type) {
		case xml.StartElement:
			if len(open) > maxDepth {
				return nil, &FileError{Line: line, Err: errDeep}
			}
			e := &element{name: token.Name.Local, attributes: token.Attr, line: line}
			parent.children, open = append(parent.children, e), append(open, e)
		case xml.EndElement:
			open = open[:len(open)-1]
		case xml.CharData:
			parent.children = append(parent.children, &element{text: string(token)})
		}
	}
}

func (e *element) attribute(name string) string {
	for _, a := range e.attributes {
		if a.Name.Local == name {
			return a.Value
		}
	}
	return ""
}

// child returns the first child of that name, or an element with no name.
func (e *element) child(name string) *element {
	for _, c := range e.children {
		if c.name == name {
			return c
		}
	}
	return &element{}
}

// content returns the text directly inside the element.
func (e *element) content() string {
	var b strings.Builder
	for _, c := range e.children {
		b.WriteString(c.text)
	}
	return b.String()
}
