package view

import (
	"reflect"
	"slices"
	"strings"

	"github.com/weir/weir/i18n/message"
	"github.com/weir/weir/render/view/internal/escape"
	"github.com/weir/weir/render/view/internal/value"
)

// A messageCompiler compiles one message into a view: its literal runs become
// static text, escaped already, and only its values are left to each render.
// It must write what a messageWriter would.
type messageCompiler struct {
	*compiler
	messageStyle
	message  *message.Message
	chain    *escape.Chain
	rtl      bool
	names    []string
	args     []expr
	tags     map[string]func() (close string) // each emits its start tag
	inserted []bool                           // by argument, see onlyInserted
	first    int                              // of the frame's values
}

// printMessage compiles a call that prints a message, if its key, names and elements are known now.
func (c *compiler) printMessage(call *call, chain *escape.Chain) bool {
	w := *call.fn.style
	leading, pairs := call.args[:w.leading()], call.args[w.leading():]
	if !c.specialized() || w.untagged || w.rich && chain != htmlChain() || !allConstant(leading) || len(pairs)%2 != 0 {
		return false
	}
	s := &messageCompiler{compiler: c, messageStyle: w, chain: chain, tags: map[string]func() string{}}
	for i := 0; i < len(pairs); i += 2 {
		if !pairs[i].constant || slices.Contains(s.names, textOf(pairs[i].value)) {
			return false
		}
		s.names, s.args = append(s.names, textOf(pairs[i].value)), append(s.args, pairs[i+1])
	}
	context, key := "", textOf(leading[len(leading)-1].value)
	if w.context {
		context = textOf(leading[0].value)
	}
	if i := slices.Index(s.names, contextArg); i >= 0 && context == "" && c.folder.env.Table.TakesContextArgument() {
		if !s.args[i].constant {
			return false
		}
		context = textOf(s.args[i].value)
	}
	misses := c.misses
	if s.message = c.depend(context, key); s.message == nil || !s.plain() {
		c.misses = misses // the messageWriter will count it
		return false
	}
	s.rtl = c.folder.env.rightToLeft(s.message)
	if takesTime(s.message) {
		c.before(func(f *frame) { f.env.timed = true })
	}
	s.bind()
	if chain.Piecewise() {
		var start, end string
		if w.isolate {
			start, end = fallbackIsolates(s.message, s.rtl, c.folder.env.rtl)
		}
		s.text(start)
		s.nodes(s.message.Nodes())
		s.text(end)
		return true
	}
	// In a script or a URL, the message is written as it is and then escaped whole.
	s.chain = escape.For()
	body := c.block(func() { s.nodes(s.message.Nodes()) })
	c.print(call.at, textual(body.run), chain)
	return true
}

// plain reports whether every name that the message uses can be settled without the data.
func (s *messageCompiler) plain() bool {
	for _, arg := range s.message.Args() {
		i := slices.Index(s.names, arg.Name)
		if i < 0 && strings.Contains(arg.Name, ".") || i >= 0 && isTagCall(s.args[i]) {
			return false
		}
	}
	for _, name := range s.message.Tags() {
		i := slices.Index(s.names, name)
		if s.rich && (strings.Contains(name, ".") || i >= 0 && !s.args[i].constant && !isTagCall(s.args[i])) {
			return false
		}
	}
	return true
}

func isTagCall(e expr) bool { return e.call != nil && e.call.fn == functions["tag"] }

// bind emits the evaluation of every argument, in order, whether the message uses it or not.
func (s *messageCompiler) bind() {
	wanted := s.message.Args()
	s.first = s.temporary(len(wanted))
	for i, arg := range wanted {
		s.inserted = append(s.inserted, onlyInserted(s.message.Nodes(), i))
		if at := s.first + i; !slices.Contains(s.names, arg.Name) {
			s.before(func(f *frame) { f.values[at], f.strings[at] = message.Value{}, "" })
		}
	}
	for i, name := range s.names {
		arg := s.args[i]
		if isTagCall(arg) {
			s.tags[name] = s.tagCall(arg.call)
			continue
		}
		if v := value.Concrete(arg.value); v.IsValid() && v.Type() == tagType {
			s.tags[name] = s.knownTag(v.Interface().(tag))
		}
		eval := s.borrow(arg)
		if at := slices.IndexFunc(wanted, func(a message.Arg) bool { return a.Name == name }); at >= 0 {
			s.before(setValue(s.first+at, arg.field, eval, s.inserted[at]))
		} else if !arg.constant {
			s.before(func(f *frame) { eval(f) })
		}
	}
}

// onlyInserted reports whether all that the nodes do with an argument is to insert it as it is.
func onlyInserted(nodes []message.Node, arg int) bool {
	return !slices.ContainsFunc(nodes, func(n message.Node) bool {
		return (n.Kind == message.Insert || n.Kind == message.Choice) && int(n.Arg) == arg && !n.Plain() ||
			!onlyInserted(n.Attributes(), arg) || !onlyInserted(n.Children(), arg) ||
			slices.ContainsFunc(n.Cases(), func(c message.Case) bool { return !onlyInserted(c.Nodes, arg) })
	})
}

// setValue evaluates an argument into the frame's values, or into its strings if it is text that is only inserted.
func setValue(at int, field field, eval func(*frame) reflect.Value, inserted bool) func(*frame) {
	return func(f *frame) {
		var scalar value.Scalar
		if field.member != nil {
			scalar = field.scalar(f)
		}
		if inserted {
			if f.strings[at] = scalar.Text; scalar.Text != "" {
				return
			}
		}
		switch scalar.Kind {
		case reflect.String:
			f.values[at] = message.String(scalar.Text)
		case reflect.Int:
			f.values[at] = message.Int(scalar.Int())
		case reflect.Float64:
			f.values[at] = message.Float(scalar.Float())
		default:
			f.values[at] = messageValue(eval(f))
		}
	}
}

func (s *messageCompiler) knownTag(t tag) func() string {
	return func() string {
		s.text(t.open)
		return t.close
	}
}

// tagCall evaluates the attributes of a tag now, and returns what emits it later.
func (s *messageCompiler) tagCall(call *call) func() string {
	element, attributes := textOf(call.args[0].value), slices.Clone(call.args[1:])
	for i := 1; i < len(attributes); i += 2 {
		if !attributes[i].constant {
			attributes[i] = s.store(s.slot(), expr{eval: s.borrow(attributes[i])})
		}
	}
	return func() string {
		s.text("<" + element)
		for i := 0; i < len(attributes); i += 2 {
			name := textOf(attributes[i].value)
			s.text(" " + name + `="`)
			s.print(call.at, attributes[i+1], must(chainOf(element, name)))
			s.text(`"`)
		}
		s.text(">")
		return endTag(element)
	}
}

func (s *messageCompiler) literal(text string) {
	if s.chain.Piecewise() {
		s.pending = s.chain.Append(s.pending, text)
	} else { // static text must stay as it was written, and this will not
		s.emit(func(f *frame) { f.page.Bytes = append(f.page.Bytes, text...) })
	}
}

func (s *messageCompiler) nodes(nodes []message.Node) {
	for i := range nodes {
		switch n := &nodes[i]; n.Kind {
		case message.Text:
			s.literal(decodeEntities(n.Text))
		case message.Insert:
			s.insert(n)
		case message.Choice:
			s.choice(n)
		case message.Tag:
			s.tag(n)
		}
	}
}

func (s *messageCompiler) insert(n *message.Node) {
	m, first, chain, inserted := s.message, s.first, s.chain, s.inserted[n.Arg]
	isolated, rtl := s.isolate && !n.Numeric(), s.rtl
	s.emit(func(f *frame) {
		page, from := f.page.Bytes, len(f.page.Bytes)
		if text := f.strings[first+int(n.Arg)]; !inserted || text == "" {
			page = m.AppendValue(page, n, f.values[first:])
		} else if isolated && (rtl || reorders(text)) {
			page = append(page, text...)
		} else {
			f.page.Bytes = chain.Append(page, text)
			return
		}
		if isolated {
			page = isolate(page, from, rtl)
		}
		f.page.Bytes = chain.Rewrite(page, from)
	})
}

func (s *messageCompiler) choice(n *message.Node) {
	m, first := s.message, s.first
	s.branch(len(n.Cases()), func(i int) { s.nodes(n.Cases()[i].Nodes) }, func(f *frame) int { return m.Choose(n, f.values[first:]) })
}

func (s *messageCompiler) tag(n *message.Node) {
	open := s.tags[n.Text]
	if bare, ok := bareTag(n.Text); ok && open == nil {
		open = s.knownTag(bare)
	}
	if s.rich && open != nil {
		end := open()
		s.nodes(n.Children())
		s.text(end)
		return
	}
	s.literal("<" + n.Text)
	s.nodes(n.Attributes())
	s.literal(">")
	if !n.Void() {
		s.nodes(n.Children())
		s.literal("</" + n.Text + ">")
	}
}
