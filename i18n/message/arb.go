package message

import (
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
			n.style, err = p.style(kind, detail)
		case n.Kind == Choice && n.choice.keyword == keywordPlural:
			p.exactly(n.choice, cldr.Two, 2)
			p.exactly(n.choice, cldr.Zero, 0)
			n.choice.exact = nil
			err = n.choice.index()
		}
	})
	return nodes, err
}
