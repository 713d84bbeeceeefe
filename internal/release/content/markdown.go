package content

import (
	"bytes"
	"strconv"
	"strings"
	"sync"
	"unicode"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/renderer"
	"github.com/yuin/goldmark/renderer/html"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// The two converters parse alike, and differ in what they make of raw HTML.
var (
	htmlAsText = converter(renderer.WithNodeRenderers(util.Prioritized(rawAsText{}, 0)))
	htmlAsIs   = converter(html.WithUnsafe())
)

func converter(rawHTML renderer.Option) func() goldmark.Markdown {
	return sync.OnceValue(func() goldmark.Markdown {
		return goldmark.New(
			goldmark.WithExtensions(
				// An align attribute passes a content security policy, and a style does not.
				extension.NewTable(extension.WithTableCellAlignMethod(extension.TableCellAlignAttribute)),
				extension.Strikethrough, extension.Linkify, extension.TaskList, extension.Footnote,
				extension.NewCJK(extension.WithEastAsianLineBreaks(extension.EastAsianLineBreaksCSS3Draft)),
			),
			goldmark.WithParserOptions(parser.WithHeadingAttribute()),
			goldmark.WithRendererOptions(rawHTML),
		)
	})
}

func parse(source []byte) ast.Node { return htmlAsText().Parser().Parse(text.NewReader(source)) }

// walk calls visit for every node below root, in the order of the text.
func walk(root ast.Node, visit func(ast.Node)) {
	_ = ast.Walk(root, func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		if entering {
			visit(node)
		}
		return ast.WalkContinue, nil
	})
}

// plainText returns the words of a node without their markup.
func plainText(root ast.Node, source []byte) string {
	var words []byte
	walk(root, func(node ast.Node) {
		switch node := node.(type) {
		case *ast.Text:
			if node.Parent().Kind() == ast.KindImage {
				return
			}
			value := node.Value(source)
			if !node.IsRaw() {
				value = unescape(value)
			}
			if words = append(words, value...); node.SoftLineBreak() || node.HardLineBreak() {
				words = append(words, ' ')
			}
		case *ast.AutoLink:
			words = append(words, node.Label(source)...)
		}
	})
	return string(bytes.TrimSpace(words))
}

func unescape(value []byte) []byte {
	return util.ResolveEntityNames(util.ResolveNumericReferences(util.UnescapePunctuations(value)))
}

// Heading is an entry for a table of contents.
type Heading struct {
	Level    int
	ID, Text string
}

// anchorHeadings gives each heading an id, and returns them all. goldmark's own ids keep only ASCII.
func anchorHeadings(root ast.Node, source []byte) (headings []Heading) {
	uses := map[string]int{}
	walk(root, func(node ast.Node) {
		heading, ok := node.(*ast.Heading)
		if !ok {
			return
		}
		words := plainText(heading, source)
		base := anchorOf(words)
		given, _ := heading.AttributeString("id")
		if given, ok := given.([]byte); ok && len(given) > 0 {
			base = string(given)
		}
		id := base
		for uses[id] > 0 {
			id = base + "-" + strconv.Itoa(uses[base])
			uses[base]++
		}
		uses[id]++
		heading.RemoveAttributes() // any other would be raw HTML by another door
		heading.SetAttributeString("id", []byte(id))
		headings = append(headings, Heading{heading.Level, id, words})
	})
	return headings
}

// anchorOf spells an id as GitHub does, so that links written there keep working.
func anchorOf(words string) string {
	id := strings.Map(func(r rune) rune {
		switch {
		case unicode.IsSpace(r):
			return '-'
		case r == '-' || r == '_' || unicode.In(r, unicode.Letter, unicode.Number, unicode.Mark):
			return unicode.ToLower(r)
		}
		return -1
	}, words)
	if id == "" {
		return "section"
	}
	return id
}

// rawHTML returns the HTML that a node holds, unless that is only a comment.
func rawHTML(node ast.Node, source []byte) []byte {
	var raw []byte
	switch node := node.(type) {
	case *ast.RawHTML:
		raw = node.Segments.Value(source)
	case *ast.HTMLBlock:
		if raw = node.Lines().Value(source); node.HasClosure() {
			raw = append(raw, node.ClosureLine.Value(source)...)
		}
	}
	if raw = bytes.TrimSpace(raw); bytes.HasPrefix(raw, []byte("<!--")) {
		_, raw, _ = bytes.Cut(raw, []byte("-->"))
	}
	return raw
}

// rawAsText shows raw HTML as the text that it is. goldmark would drop it, and the words in it too.
type rawAsText struct{}

func (rawAsText) RegisterFuncs(registry renderer.NodeRendererFuncRegisterer) {
	show := func(before, after string) renderer.NodeRendererFunc {
		return func(w util.BufWriter, source []byte, node ast.Node, entering bool) (_ ast.WalkStatus, err error) {
			if raw := rawHTML(node, source); entering && len(raw) > 0 {
				_, err = w.WriteString(before + string(util.EscapeHTML(raw)) + after)
			}
			return ast.WalkSkipChildren, err
		}
	}
	registry.Register(ast.KindRawHTML, show("", ""))
	registry.Register(ast.KindHTMLBlock, show("<p>", "</p>\n"))
}
