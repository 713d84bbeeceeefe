package message

import (
	"strconv"
	"strings"
	"unicode"
)

// icuReader parses ICU MessageFormat 1.
type icuReader struct {
	*Parser
	text string
	at   int
	// lenient makes an apostrophe quote nothing but a lone brace, as catalogs of Flutter and Angular expect.
	lenient bool
	depth   int
}

func readICU(p *Parser, text string, _ *Source) ([]Node, error) {
	r := icuReader{Parser: p, text: text}
	return r.sequence(nil)
}

func readLenientICU(p *Parser, text string) ([]Node, error) {
	r := icuReader{Parser: p, text: text, lenient: true}
	return r.sequence(nil)
}

func (r *icuReader) fail(at int, format string, args ...any) error {
	return syntaxError(r.text, at, format, args...)
}

// sequence reads up to the brace that ends a case, or to the end. number is what # means here, if anything.
func (r *icuReader) sequence(number *Node) ([]Node, error) {
	var s sequence
	for {
		rest := r.text[r.at:]
		run := strings.IndexAny(rest, "{}#'")
		if run < 0 {
			s.text(rest)
			r.at = len(r.text)
			return s.done(), nil
		}
		s.text(rest[:run])
		r.at += run
		switch c := rest[run]; {
		case c == '{':
			n, err := r.argument()
			if err != nil {
				return nil, err
			}
			s.add(n)
		case c == '}' && r.depth > 0:
			return s.done(), nil
		case c == '\'':
			r.apostrophe(&s, number != nil)
		case c == '#' && number != nil && !r.numberSign():
			s.add(*number)
			r.at++
		default:
			s.text(rest[run : run+1])
			r.at++
		}
	}
}

// numberSign reports a # that lenient catalogs mean literally, as in "order #{id}".
func (r *icuReader) numberSign() bool { return r.lenient && strings.HasPrefix(r.text[r.at:], "#{") }

// apostrophe starts quoting only before a character that would otherwise be syntax. "<" is not one: d'<a>aide</a>.
func (r *icuReader) apostrophe(s *sequence, inPlural bool) {
	r.at++
	if r.take("'") || r.at == len(r.text) {
		s.text("'")
		return
	}
	next := r.text[r.at]
	quotes := next == '{' || next == '}' || next == '#' && inPlural
	if !quotes || r.lenient && !strings.HasPrefix(r.text[r.at+1:], "'") || r.lenient && next == '#' {
		s.text("'")
		return
	}
	for {
		quoted, _, closed := strings.Cut(r.text[r.at:], "'")
		s.text(quoted)
		r.at += len(quoted)
		if !closed {
			return
		}
		if r.at++; !r.take("'") {
			return
		}
		s.text("'")
	}
}

func (r *icuReader) take(prefix string) bool {
	ok := strings.HasPrefix(r.text[r.at:], prefix)
	if ok {
		r.at += len(prefix)
	}
	return ok
}

// isSpace includes the direction marks, as ICU does: editors scatter them through right-to-left text.
func isSpace(c rune) bool { return unicode.IsSpace(c) || c == '\u200e' || c == '\u200f' }

func (r *icuReader) space() {
	r.at = len(r.text) - len(strings.TrimLeftFunc(r.text[r.at:], isSpace))
}

// word reads a name and the space around it.
func (r *icuReader) word() string {
	r.space()
	word := r.text[r.at : r.at+nameLength(r.text[r.at:])]
	r.at += len(word)
	r.space()
	return word
}

func (r *icuReader) expected(open int, what string) error {
	if r.at == len(r.text) {
		return r.fail(open, `this "{" is never closed`)
	}
	return r.fail(r.at, "expected %s", what)
}

func (r *icuReader) argument() (n Node, err error) {
	open := r.at
	r.at++
	n = Node{Kind: Insert, Text: r.word()}
	switch {
	case n.Text == "":
		return n, r.expected(open, `an argument's name; for a literal brace write '{'`)
	case r.take("}"):
		return n, nil
	case !r.take(","):
		return n, r.expected(open, `"}" or "," after the argument's name`)
	}
	r.space()
	at := r.at
	kind := r.word()
	switch kind {
	case "":
		return n, r.expected(open, "an argument type")
	case keywordPlural, keywordOrdinal, keywordSelect, keywordIf:
		n.Kind = Choice
		n.detail, err = r.choice(open, n.Text, kind)
		return n, err
	}
	var detail string
	if r.take(",") {
		detail = r.detail()
	}
	if !r.take("}") {
		return n, r.expected(open, `"}"`)
	}
	if n.detail, err = r.style(kind, detail); err != nil {
		return n, r.fail(at, "%v", err)
	}
	return n, nil
}

// detail reads a style, in which a date pattern may quote braces.
func (r *icuReader) detail() string {
	start, quoted := r.at, false
	for ; r.at < len(r.text) && (quoted || r.text[r.at] != '}' && r.text[r.at] != '{'); r.at++ {
		quoted = quoted != (r.text[r.at] == '\'')
	}
	return strings.TrimFunc(r.text[start:r.at], isSpace)
}

func (r *icuReader) choice(open int, name, keyword string) (*choice, error) {
	if !r.take(",") {
		return nil, r.expected(open, `"," and the cases`)
	}
	if r.depth++; r.depth > maxDepth {
		return nil, errDeep
	}
	c := &choice{keyword: keyword}
	var number *Node
	if c.counts() {
		if err := r.pluralOptions(c); err != nil {
			return nil, err
		}
		number = &Node{Kind: Insert, Text: name, detail: pound}
		if c.offset != 0 {
			number.detail = &style{kind: stylePound, offset: c.offset}
		}
	}
	for r.space(); !r.take("}"); r.space() {
		if err := r.oneCase(open, c, number); err != nil {
			return nil, err
		}
	}
	r.depth--
	if err := c.index(); err != nil {
		return nil, r.fail(open, "%v", err)
	}
	return c, nil
}

func (r *icuReader) pluralOptions(c *choice) (err error) {
	r.space()
	if at := r.at; r.take("offset:") {
		if c.offset, err = strconv.ParseInt(r.word(), 10, 32); err != nil {
			return r.fail(at, "the offset must be a whole number")
		}
	}
	if at := r.at; r.take(`rule:"`) {
		expression, _, _ := strings.Cut(r.text[r.at:], `"`)
		r.at += len(expression)
		r.take(`"`)
		if c.rule, err = ParseRule(expression); err != nil {
			return r.fail(at, "%v", err)
		}
	}
	return nil
}

func (r *icuReader) oneCase(open int, c *choice, number *Node) error {
	at := r.at
	exact := c.counts() && r.take("=")
	selector := r.word()
	if selector == "" {
		return r.expected(open, `a case, such as other {…}, or "}"`)
	}
	if exact {
		selector = "=" + selector
	}
	if c.find(selector, -1) >= 0 {
		return r.fail(at, "the case %q is given twice", selector)
	}
	if len(c.cases) == maxCases {
		return r.fail(at, "there are more than %d cases", maxCases)
	}
	brace := r.at
	if !r.take("{") {
		return r.expected(open, `"{" after the case `+strconv.Quote(selector))
	}
	nodes, err := r.sequence(number)
	if err != nil {
		return err
	}
	if !r.take("}") {
		return r.expected(brace, `"}"`)
	}
	c.cases = append(c.cases, Case{selector, nodes})
	return nil
}
