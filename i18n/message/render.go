package message

import (
	"errors"
	"fmt"
	"strings"
)

// ArgumentError reports an argument that was left out, or whose value does not suit the message's use of it.
type ArgumentError struct {
	Arg     Arg
	Missing bool
}

func (e *ArgumentError) Error() string {
	switch {
	case e.Missing:
		return fmt.Sprintf("argument %q is missing", e.Arg.Name)
	case e.Arg.Kind == ArgTime:
		return fmt.Sprintf("argument %q must be a time", e.Arg.Name)
	}
	return fmt.Sprintf("argument %q must be a number", e.Arg.Name)
}

var errPairs = errors.New("arguments must be pairs of a name and a value, or one map")

// Format renders the message with name and value pairs, or with one map[string]any or map[string]string.
// The text is usable even beside an error: a missing argument shows as {name}.
func (m *Message) Format(args ...any) (string, error) {
	if text, ok := m.Constant(); ok {
		return text, nil
	}
	var few [4]Value
	values := few[:]
	if len(m.tree.args) > len(few) {
		values = make([]Value, len(m.tree.args))
	}
	err := m.bind(values, args)

	var buf [256]byte
	fault := -1
	text := string(m.render(buf[:0], m.tree.nodes, values, &fault))
	if err == nil && fault >= 0 {
		err = &ArgumentError{Arg: m.tree.args[fault], Missing: values[fault].kind == missing}
	}
	return text, err
}

func (m *Message) bind(values []Value, args []any) error {
	if len(args) == 1 {
		return m.bindOne(values, args[0])
	}
	for ; len(args) >= 2; args = args[2:] {
		name, ok := args[0].(string)
		if !ok {
			return errPairs
		}
		for i := range m.tree.args {
			if want := m.tree.args[i].Name; want == name {
				values[i] = Of(args[1])
			} else if len(want) > len(name) && want[len(name)] == '.' && want[:len(name)] == name {
				values[i] = field(args[1], want[len(name)+1:])
			}
		}
	}
	if len(args) > 0 {
		return errPairs
	}
	return nil
}

func (m *Message) bindOne(values []Value, data any) (err error) {
	for i, arg := range m.tree.args {
		if values[i] = field(data, arg.Name); values[i].kind == missing && arg.Name == wholeData {
			values[i] = Of(data)
		} else if !isMap(data) {
			err = errPairs
		}
	}
	return err
}

func isMap(data any) bool {
	switch data.(type) {
	case nil, map[string]any, map[string]string:
		return true
	}
	return false
}

// field finds a name in a map, following its dots through maps within.
func field(data any, name string) Value {
	switch data := data.(type) {
	case map[string]string:
		if text, ok := data[name]; ok {
			return String(text)
		}
	case map[string]any:
		if v, ok := data[name]; ok {
			return Of(v)
		}
		if first, rest, ok := strings.Cut(name, "."); ok {
			return field(data[first], rest)
		}
	}
	return Value{}
}

// Append renders the message with values in the order of [Message.Args]. A missing value shows as {name}.
func (m *Message) Append(dst []byte, values []Value) []byte {
	if m.tree == nil {
		return append(dst, m.constant()...)
	}
	var fault int
	return m.render(dst, m.tree.nodes, values, &fault)
}

// AppendValue renders one of the message's Insert nodes.
func (m *Message) AppendValue(dst []byte, n *Node, values []Value) []byte {
	dst, _ = m.insert(dst, n, valueOf(n, values))
	return dst
}

// Choose returns the index of the case that one of the message's Choice nodes takes.
func (m *Message) Choose(n *Node, values []Value) int {
	index, _ := n.choice().choose(m.origin.locale, valueOf(n, values))
	return index
}

var absent Value

func valueOf(n *Node, values []Value) *Value {
	if int(n.Arg) < len(values) {
		return &values[n.Arg]
	}
	return &absent
}

// render sets fault, if it is negative, to the first argument that was missing or unsuitable.
func (m *Message) render(dst []byte, nodes []Node, values []Value, fault *int) []byte {
	for i := range nodes {
		n, ok := &nodes[i], true
		switch n.Kind {
		case Text:
			dst = append(dst, n.Text...)
		case Insert:
			dst, ok = m.insert(dst, n, valueOf(n, values))
		case Choice:
			var index int
			index, ok = n.choice().choose(m.origin.locale, valueOf(n, values))
			dst = m.render(dst, n.choice().cases[index].Nodes, values, fault)
		case Tag:
			dst = append(append(dst, '<'), n.Text...)
			dst = append(m.render(dst, n.tag().attributes, values, fault), '>')
			if !n.tag().void {
				dst = append(m.render(dst, n.tag().children, values, fault), "</"...)
				dst = append(append(dst, n.Text...), '>')
			}
		}
		if !ok && *fault < 0 {
			*fault = int(n.Arg)
		}
	}
	return dst
}

func (m *Message) insert(dst []byte, n *Node, v *Value) ([]byte, bool) {
	switch {
	case v.kind == missing:
		return append(append(append(dst, '{'), n.Text...), '}'), false
	case n.detail == nil && v.kind == isString:
		return append(dst, v.text...), true
	case n.detail == nil:
		return v.Append(dst), true
	}
	dst, ok := n.style().append(dst, m.origin.locale, v)
	if !ok {
		dst = v.Append(dst)
	}
	return dst, ok
}
