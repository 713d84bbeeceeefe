package message

import (
	"slices"
	"strconv"
	"strings"

	"github.com/weir/weir/i18n/cldr"
)

// readARB reads ICU as Flutter does, where a placeholder's format is declared beside the message.
func readARB(p *Parser, text string, src *Source) ([]Node, error) {
	nodes, err := readLenientICU(p, text)
	walk(nodes, func(n *Node) {
		switch {
		case err != nil:
		case n.Plain() && src.Styles[n.Text] != "":
			kind, detail, _ := strings.Cut(src.Styles[n.Text], ", ")
			n.detail, err = p.style(kind, detail)
		case n.Kind == Choice && n.choice().keyword == keywordPlural:
			p.flutterForms(n.choice())
			n.choice().exact = nil
			err = n.choice().index()
		}
	})
	return nodes, err
}

// flutterForms restates a plural as Flutter reads it: =0, =1 and =2 are other names for zero, one and two, each of which
// answers both its own number and its category, and few stands in for a missing two.
func (p *Parser) flutterForms(c *choice) {
	samples := p.origin.locale.CardinalForms()
	for n, form := range slices.Backward([]cldr.Form{cldr.Zero, cldr.One, cldr.Two}) {
		exact := "=" + strconv.Itoa(n)
		if i, j := c.find(exact, -1), c.find(form.String(), -1); i >= 0 && j >= 0 {
			c.cases = slices.Delete(c.cases, min(i, j), min(i, j)+1) // the later one wins
		}
		if i := c.find(exact, -1); i >= 0 && c.offset == 0 && hasForm(samples, form) {
			c.cases[i].Selector = form.String()
		}
		p.exactly(c, form, int64(n))
	}
	// Sharing a case that has choices of its own would double the message at each level.
	if few := c.find(cldr.Few.String(), -1); few >= 0 && hasForm(samples, cldr.Two) && depth(c.cases[few].Nodes) == 0 {
		c.add(cldr.Two.String(), c.cases[few].Nodes)
	}
}
