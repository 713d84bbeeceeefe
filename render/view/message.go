package view

import (
	"html"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/weir/weir/i18n/cldr"
	"github.com/weir/weir/i18n/message"
	"github.com/weir/weir/render/view/internal/escape"
	"github.com/weir/weir/render/view/internal/value"
)

// contextArg is the argument that selects a context in i18next catalogs.
const contextArg = "context"

// A messageStyle is a way to show a message.
type messageStyle struct {
	context  bool // the first argument is a context
	rich     bool // the result is HTML, with tags as elements
	untagged bool // tags are left out, and what they enclose stays
	isolate  bool // inserted values get bidi isolation, and so does a fallback in the other direction
}

func messageFunction(usage string, w messageStyle) *function {
	return &function{usage: usage, min: w.leading(), max: -1, text: w.append, markup: w.rich, style: &w}
}

// leading counts the arguments before the names and values.
func (w messageStyle) leading() int {
	if w.context {
		return 2
	}
	return 1
}

var htmlChain = sync.OnceValue(func() *escape.Chain { return escape.For(escape.HTML) })

// append interprets a message. The compiler has a faster way for most calls with a constant key.
func (w messageStyle) append(e *env, dst []byte, args []reflect.Value) ([]byte, error) {
	context, key := "", textOf(args[w.leading()-1])
	if w.context {
		context = textOf(args[0])
	}
	if context == "" && e.Table.TakesContextArgument() {
		context = textOf(argument(args[w.leading():], contextArg))
	}
	r := messageWriter{messageStyle: w, message: e.lookup(context, key), pairs: args[w.leading():]}
	if r.message == nil {
		return r.text(dst, key), nil
	}
	var start, end string
	if w.isolate {
		r.rtl = e.rightToLeft(r.message)
		start, end = fallbackIsolates(r.message, r.rtl, e.rtl)
	}
	dst = append(dst, start...)
	if text, ok := r.message.Constant(); ok && len(r.message.Tags()) == 0 {
		return append(r.text(dst, decodeEntities(text)), end...), nil
	}
	e.timed = e.timed || takesTime(r.message)
	values := make([]message.Value, 0, 4)
	for _, arg := range r.message.Args() {
		values = append(values, messageValue(argument(r.pairs, arg.Name)))
	}
	return append(r.nodes(dst, r.message.Nodes(), values), end...), nil
}

// takesTime reports whether a message has a time among its arguments, which it may show relative to now.
func takesTime(m *message.Message) bool {
	return slices.ContainsFunc(m.Args(), func(arg message.Arg) bool { return arg.Kind == message.ArgTime })
}

// rightToLeft reports whether the message, which may be a fallback, is written right to left.
func (e *env) rightToLeft(m *message.Message) bool {
	if m.Locale() == e.Table.Locale() {
		return e.rtl
	}
	return cldr.For(m.Locale()).Direction() == "rtl"
}

// argument finds a name among names and values, or in one map. A dotted name reaches into maps.
func argument(pairs []reflect.Value, name string) (found reflect.Value) {
	if len(pairs) == 1 {
		return entry(pairs[0], name)
	}
	for i := 0; i+1 < len(pairs); i += 2 {
		if rest, ok := strings.CutPrefix(name, textOf(pairs[i])); ok && rest == "" {
			found = pairs[i+1]
		} else if ok && rest[0] == '.' && !found.IsValid() {
			found = entry(pairs[i+1], rest[1:])
		}
	}
	return found
}

func entry(m reflect.Value, name string) reflect.Value {
	if m = value.Indirect(m); m.Kind() != reflect.Map || m.Type().Key() != reflect.TypeFor[string]() {
		return reflect.Value{}
	}
	found := m.MapIndex(reflect.ValueOf(name))
	if first, rest, dotted := strings.Cut(name, "."); dotted && !found.IsValid() {
		return entry(m.MapIndex(reflect.ValueOf(first)), rest)
	}
	return found
}

// messageValue is message.Of, without boxing the commonest types.
func messageValue(v reflect.Value) message.Value {
	switch v = value.Concrete(v); {
	case v.Kind() == reflect.String && value.Plain(v):
		return message.String(v.String())
	case v.CanInt() && value.Plain(v):
		return message.Int(v.Int())
	case v.Kind() == reflect.Float64 && value.Plain(v):
		return message.Float(v.Float())
	case v.Kind() == reflect.Struct && v.Type() == timeType:
		t, _ := reflect.TypeAssert[time.Time](v)
		return message.Time(t)
	}
	return message.Of(value.Any(v))
}

// entity needs the semicolon, so that an address with "&copy=1" in it stays as it is.
var entity = regexp.MustCompile(`&#?\w{1,32};`)

// decodeEntities undoes the escaping that catalogs made for HTML carry, since a view escapes text itself.
func decodeEntities(text string) string {
	if !strings.Contains(text, "&") || !strings.Contains(text, ";") {
		return text
	}
	return entity.ReplaceAllStringFunc(text, func(reference string) string {
		// UnescapeString would also read "&copycat;" as "©cat;".
		if decoded := html.UnescapeString(reference); decoded == ";" || !strings.HasSuffix(decoded, ";") {
			return decoded
		}
		return reference
	})
}

// A messageWriter writes out one message for one call.
type messageWriter struct {
	messageStyle
	message *message.Message
	pairs   []reflect.Value
	rtl     bool
}

func (r *messageWriter) text(dst []byte, text string) []byte {
	if r.rich {
		return htmlChain().Append(dst, text)
	}
	return append(dst, text...)
}

func (r *messageWriter) nodes(dst []byte, nodes []message.Node, values []message.Value) []byte {
	for i := range nodes {
		switch n := &nodes[i]; n.Kind {
		case message.Text:
			dst = r.text(dst, decodeEntities(n.Text))
		case message.Choice:
			dst = r.nodes(dst, n.Cases()[r.message.Choose(n, values)].Nodes, values)
		case message.Tag:
			dst = r.tag(dst, n, values)
		case message.Insert:
			from := len(dst)
			if dst = r.message.AppendValue(dst, n, values); r.isolate && !n.Numeric() {
				dst = isolate(dst, from, r.rtl)
			}
			if r.rich {
				dst = htmlChain().Rewrite(dst, from)
			}
		}
	}
	return dst
}

// tag writes an element if there is one for the tag, and else the tag as text.
func (r *messageWriter) tag(dst []byte, n *message.Node, values []message.Value) []byte {
	if element, ok := r.element(n.Text); ok {
		return append(r.nodes(append(dst, element.open...), n.Children(), values), element.close...)
	}
	dst = r.text(r.nodes(r.text(dst, "<"+n.Text), n.Attributes(), values), ">")
	if n.Void() {
		return dst
	}
	return r.text(r.nodes(dst, n.Children(), values), "</"+n.Text+">")
}

func (r *messageWriter) element(name string) (element tag, ok bool) {
	if r.untagged && strings.EqualFold(name, "br") {
		return tag{open: "\n"}, true
	}
	if !r.rich && !r.untagged {
		return tag{}, false
	}
	if v := value.Concrete(argument(r.pairs, name)); v.IsValid() && v.Type() == tagType {
		element, ok = reflect.TypeAssert[tag](v)
	} else {
		element, ok = bareTag(name)
	}
	if r.untagged {
		element = tag{}
	}
	return element, ok
}
