package message

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/weir/weir/i18n/cldr"
)

// Syntax is a way of writing messages.
type Syntax string

// The syntaxes. The empty Syntax is ICU.
const (
	ICU     Syntax = "icu"     // {name}, {n, plural, …}
	I18next Syntax = "i18next" // {{name}}, $t(key)
	GoI18n  Syntax = "go-i18n" // {{.Name}}
	Rails   Syntax = "rails"   // %{name}
	Gettext Syntax = "gettext" // %s, %(name)s, {}
	XLIFF   Syntax = "xliff"   // %name%, as Symfony writes it, or ICU
	ARB     Syntax = "arb"     // ICU in which an apostrophe is an apostrophe
)

// MaxLength is the size in bytes of the longest text that parses.
const MaxLength = 64 << 10

const (
	maxDepth = 32 // choices within choices
	maxArgs  = 100
	maxCases = 1000
)

var (
	errLong = &SyntaxError{Reason: fmt.Sprintf("the message is longer than %d bytes", MaxLength)}
	errDeep = &SyntaxError{Reason: fmt.Sprintf("the message is nested more than %d deep", maxDepth)}
)

// SyntaxError tells why a text is not a message.
type SyntaxError struct {
	Offset int // in characters, from 0
	Reason string
}

func (e *SyntaxError) Error() string {
	return fmt.Sprintf("%s (at character %d)", e.Reason, e.Offset+1)
}

func syntaxError(text string, at int, format string, args ...any) error {
	return &SyntaxError{Offset: utf8.RuneCountInString(text[:at]), Reason: fmt.Sprintf(format, args...)}
}

// Parse reads one message written in the language of locale. Bad text gives a [*SyntaxError].
func Parse(syntax Syntax, text, locale string) (*Message, error) {
	p, err := NewParser(syntax, locale)
	if err != nil {
		return nil, err
	}
	return p.Parse(text)
}

// Parser reads many messages of one syntax and locale. It is not safe for concurrent use.
type Parser struct {
	// Nested finds the message that i18next's $t(key) names. Without it, nesting is an error.
	Nested func(key string) (Source, bool)

	origin  *origin
	dialect dialect
	styles  map[[2]string]*style
	layouts map[string]*layout
	nesting nesting
	packer
}

type dialect struct {
	marks string // text with none of these bytes is literal
	read  func(p *Parser, text string, src *Source) ([]Node, error)
}

// NewParser returns a parser, or an error if the syntax is unknown.
func NewParser(syntax Syntax, locale string) (*Parser, error) {
	var d dialect
	switch syntax {
	case "", ICU:
		syntax, d = ICU, dialect{"{'<", readICU}
	case ARB:
		d = dialect{"{'<", readARB}
	case I18next:
		d = dialect{"{$<", readI18next}
	case GoI18n:
		d = dialect{"{<", readTemplate}
	case Rails:
		d = dialect{"%<", readRails}
	case Gettext:
		d = dialect{"%{<", readGettext}
	case XLIFF:
		d = dialect{"%{<[]", readXLIFF}
	default:
		return nil, fmt.Errorf("unknown syntax %q: use icu, i18next, go-i18n, rails, gettext, xliff or arb", syntax)
	}
	return &Parser{origin: &origin{syntax, locale, cldr.For(locale)}, dialect: d}, nil
}

// Parse reads a message that is one text.
func (p *Parser) Parse(text string) (*Message, error) {
	if p.isLiteral(text) {
		return newMessage(body{text: text, origin: p.origin}), nil
	}
	return p.Build(Source{Text: text})
}

func (p *Parser) isLiteral(text string) bool {
	return len(text) <= MaxLength && !hasAny(text, p.dialect.marks)
}

// hasAny is strings.ContainsAny for a few ASCII bytes, where a vector scan for each is quicker.
func hasAny(text, marks string) bool {
	for i := range len(marks) {
		if strings.IndexByte(text, marks[i]) >= 0 {
			return true
		}
	}
	return false
}

// Build reads a message that its file gives in several parts.
func (p *Parser) Build(src Source) (*Message, error) {
	p.nesting = nesting{}
	nodes, err := p.compose(&src)
	if err != nil {
		return nil, err
	}
	if depth(nodes) > maxDepth {
		return nil, errDeep
	}
	nodes = findTags(nodes)
	takes, err := p.signatureOf(nodes)
	if err != nil {
		return nil, err
	}
	// One allocation holds the message, its body and its tree.
	whole := &struct {
		Message
		own     body
		ownTree tree
	}{ownTree: tree{nodes: trimmed(nodes), signature: takes}}
	m, t := &whole.Message, &whole.ownTree
	m.body, whole.own = &whole.own, body{tree: t, origin: p.origin}
	if p.origin.syntax == ICU && src.single() {
		t.icu = src.Text
	}
	if m.settle(); len(t.args)+len(t.tags) == 0 && (t.icu == "" || t.icu == printICU(t.nodes)) {
		return newMessage(body{text: m.text, origin: p.origin}), nil
	}
	return m, nil
}

func (p *Parser) read(text string, src *Source) ([]Node, error) {
	switch {
	case len(text) > MaxLength:
		return nil, errLong
	case src.Verbatim:
		return appendText(nil, text), nil
	case src.ICU:
		return readICU(p, text, src)
	}
	return p.dialect.read(p, text, src)
}

func depth(nodes []Node) (deepest int) {
	for i := range nodes {
		for _, c := range nodes[i].Cases() {
			deepest = max(deepest, 1+depth(c.Nodes))
		}
	}
	return deepest
}

// collect lists the tags and the arguments, and gives each node its argument's index.
func (s *signature) collect(nodes []Node) (err error) {
	walk(nodes, func(n *Node) {
		switch {
		case len(s.args)+len(s.tags) > maxArgs:
			err = &SyntaxError{Reason: fmt.Sprintf("the message has more than %d arguments and tags", maxArgs)}
		case n.Kind == Insert:
			n.Arg = s.use(Arg{Name: n.Text, Kind: n.style().argKind()})
		case n.Kind == Choice && n.choice().counts():
			n.Arg = s.use(Arg{Name: n.Text, Kind: ArgPlural, Optional: n.choice().optional()})
		case n.Kind == Choice:
			n.Arg = s.use(Arg{Name: n.Text, Kind: ArgSelect, Optional: n.choice().optional()})
		case n.Kind == Tag && !slices.Contains(s.tags, n.Text):
			s.tags = append(s.tags, n.Text)
		}
	})
	return err
}

// use records an argument. Its first use decides whether it is optional, since that one guards those inside it.
func (s *signature) use(arg Arg) int32 {
	for i := range s.args {
		if s.args[i].Name == arg.Name {
			s.args[i].Kind = max(s.args[i].Kind, arg.Kind)
			return int32(i)
		}
	}
	s.args = append(s.args, arg)
	return int32(len(s.args) - 1)
}

func isNameRune(r rune) bool {
	return 'a' <= r && r <= 'z' || r == '_' || r == '.' || r == '-' || r == '$' || unicode.In(r, unicode.L, unicode.N, unicode.M)
}

// nameLength returns the length of the argument name or selector that text starts with.
func nameLength(text string) int {
	return len(text) - len(strings.TrimLeftFunc(text, isNameRune))
}

func isName(text string) bool { return text != "" && nameLength(text) == len(text) }
