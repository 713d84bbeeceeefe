package message

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/weir/weir/i18n/cldr"
)

// countArg is the argument that picks the form in formats that keep a plural's forms apart.
const countArg = "count"

// Source is a message as a catalog file gives it.
type Source struct {
	// Text is the whole message or, beside forms, the text for when no count is given.
	Text string
	// Forms and Ordinals are chosen by the argument "count".
	Forms, Ordinals []Form
	// Rule, if set, picks among the Forms that have no Selector, by their order.
	Rule *Rule
	// Verbatim is true if the file says that the text has no placeholders.
	Verbatim bool
	// ICU is true if the text is in ICU syntax, whatever the parser's is.
	ICU bool
	// Delimiters replace go-i18n's {{ and }}.
	Delimiters [2]string
	// Styles gives ARB's placeholders an ICU type and style, such as "date, ::yMd".
	Styles map[string]string
}

// Form is one text of a plural.
type Form struct {
	Selector string // a CLDR form such as "one", or an exact number such as "=0"
	Text     string
}

// Len returns the length in bytes of all the source's texts.
func (s *Source) Len() int {
	n := len(s.Text)
	for _, form := range slices.Concat(s.Forms, s.Ordinals) {
		n += len(form.Text)
	}
	return n
}

func (s *Source) single() bool { return len(s.Forms) == 0 && len(s.Ordinals) == 0 }

// compose reads the parts of a source and joins them.
func (p *Parser) compose(src *Source) ([]Node, error) {
	base, err := p.read(src.Text, src)
	if err != nil || src.single() {
		return base, err
	}
	nodes, err := p.plural(keywordPlural, src.Forms, src)
	if err != nil {
		return nil, err
	}
	ordinal, err := p.plural(keywordOrdinal, src.Ordinals, src)
	switch {
	case err != nil:
		return nil, err
	case nodes == nil:
		nodes = ordinal
	case ordinal != nil:
		nodes = []Node{branch(keywordIf, "ordinal", "true", ordinal, nodes)}
	}
	if base != nil {
		nodes = []Node{branch(keywordSelect, countArg, undefined, base, nodes)}
	}
	return nodes, nil
}

func (p *Parser) plural(keyword string, forms []Form, src *Source) ([]Node, error) {
	if len(forms) == 0 {
		return nil, nil
	}
	if len(forms) > maxForms {
		return nil, fmt.Errorf("the plural has more than %d forms", maxForms)
	}
	// The last form stands in for a missing "other". It is read again, so that what it nests counts twice against the limit.
	if !slices.ContainsFunc(forms, func(f Form) bool { return f.Selector == other || f.Selector == "" }) {
		forms = append(slices.Clip(forms), Form{other, forms[len(forms)-1].Text})
	}
	c := &choice{keyword: keyword, cases: make([]Case, 0, len(forms))}
	var ordered [][]Node
	for _, form := range forms {
		nodes, err := p.read(form.Text, src)
		switch {
		case err != nil:
			return nil, err
		case form.Selector == "":
			ordered = append(ordered, nodes)
		default:
			c.add(form.Selector, nodes)
		}
	}
	if ordered != nil {
		if err := p.arrange(c, src.Rule, ordered); err != nil {
			return nil, err
		}
	}
	if (p.origin.syntax == I18next || p.origin.syntax == Rails) && keyword == keywordPlural {
		p.exactly(c, cldr.Zero, 0)
	}
	nodes := []Node{{Kind: Choice, Text: countArg, detail: c}}
	countSolePositional(nodes)
	c.countless = p.origin.syntax == GoI18n && !inserts(nodes)
	return nodes, c.index()
}

func inserts(nodes []Node) (found bool) {
	walk(nodes, func(n *Node) { found = found || n.Kind == Insert })
	return found
}

// add appends a case unless its selector is taken.
func (c *choice) add(selector string, nodes []Node) {
	if c.find(selector, -1) < 0 {
		c.cases = append(c.cases, Case{selector, nodes})
	}
}

// exactly makes a form answer its own number in any language, as "zero" does in i18next, Rails and Flutter.
func (p *Parser) exactly(c *choice, form cldr.Form, n int64) {
	i, selector := c.find(form.String(), -1), "="+strconv.FormatInt(n, 10)
	if i < 0 || c.find(selector, -1) >= 0 || p.origin.locale.Cardinal(cldr.Int(n)) == form {
		return
	}
	nodes := c.cases[i].Nodes
	if !hasForm(p.origin.locale.CardinalForms(), form) {
		c.cases = slices.Delete(c.cases, i, i+1)
	}
	c.cases = slices.Insert(c.cases, 0, Case{selector, nodes})
}

func hasForm(samples []cldr.Sample, form cldr.Form) bool {
	return slices.ContainsFunc(samples, func(s cldr.Sample) bool { return s.Form == form })
}

// countSolePositional lets the count fill a plural's only positional argument.
func countSolePositional(nodes []Node) {
	sole := true
	walk(nodes, func(n *Node) {
		if n.Kind == Insert && n.Text != "0" && strings.Trim(n.Text, "0123456789") == "" {
			sole = false
		}
	})
	walk(nodes, func(n *Node) {
		if sole && n.Kind != Text && (n.Text == "0" || n.Text == wholeData) {
			n.Text = countArg
		}
	})
}
