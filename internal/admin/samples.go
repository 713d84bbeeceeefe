package admin

import (
	"slices"
	"strings"
	"time"

	"github.com/weir/weir/i18n/cldr"
	"github.com/weir/weir/i18n/message"
)

const maxSamples = 24

// A sample is a message as it reads with example values.
type sample struct {
	Label string `json:"label"`
	Text  string `json:"text"`
}

// samples shows a message once for each plural form of its language and each case that it names,
// changing one argument at a time. A constant message needs no sample.
func samples(m *message.Message) []sample {
	if _, constant := m.Constant(); constant {
		return nil
	}
	s := sampler{message: m, locale: cldr.For(m.Locale())}
	var values []message.Value
	for _, arg := range m.Args() {
		values = append(values, exampleOf(arg))
	}
	s.walk(m.Nodes(), values, "")
	if len(s.found) == 0 {
		s.add("", values)
	}
	return s.found
}

func exampleOf(arg message.Arg) message.Value {
	switch arg.Kind {
	case message.ArgNumber, message.ArgPlural:
		return message.Int(12)
	case message.ArgTime:
		return message.Time(time.Now())
	case message.ArgList:
		return message.List([]string{"A", "B", "C"})
	}
	return message.String("‹" + arg.Name + "›")
}

type sampler struct {
	message *message.Message
	locale  *cldr.Locale
	found   []sample
}

func (s *sampler) add(label string, values []message.Value) {
	s.found = append(s.found, sample{label, string(s.message.Append(nil, values))})
}

// walk samples every choice among nodes, with values that lead to them, and reports whether it met one.
func (s *sampler) walk(nodes []message.Node, values []message.Value, label string) (met bool) {
	for i := range nodes {
		switch node := &nodes[i]; node.Kind {
		case message.Tag:
			met = s.walk(node.Children(), values, label) || met
		case message.Choice:
			s.vary(node, values, label)
			met = true
		}
	}
	return met
}

func (s *sampler) vary(choice *message.Node, values []message.Value, outer string) {
	values = slices.Clone(values)
	for _, option := range s.options(choice) {
		if len(s.found) >= maxSamples {
			return
		}
		values[choice.Arg] = option.value
		label := strings.TrimPrefix(outer+" · "+option.label, " · ")
		if !s.walk(choice.Cases()[s.message.Choose(choice, values)].Nodes, values, label) {
			s.add(label, values)
		}
	}
}

type option struct {
	label string
	value message.Value
}

// options returns a value for each case of a select, or for each exact case and form of a plural.
func (s *sampler) options(choice *message.Node) (options []option) {
	selects := s.message.Args()[choice.Arg].Kind == message.ArgSelect
	var taken []string
	for _, c := range choice.Cases() {
		if exact, ok := strings.CutPrefix(c.Selector, "="); ok || selects {
			options = append(options, option{c.Selector, message.String(exact)})
			taken = append(taken, exact)
		}
	}
	if selects {
		return options
	}
	forms := s.locale.CardinalForms()
	if choice.Ordinal() {
		forms = s.locale.OrdinalForms()
	}
	for _, form := range forms {
		var number string
		for _, n := range form.Numbers {
			if text := n.Sub(-choice.Offset()).String(); !slices.Contains(taken, text) {
				if number = text; n.Float64() != 0 { // zero reads oddly, so it is the last resort
					break
				}
			}
		}
		if number != "" {
			options = append(options, option{form.Form.String(), message.String(number)})
		}
	}
	return options
}
