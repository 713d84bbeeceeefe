package escape

import (
	"html/template"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"
)

// A Chain is the escapers of one place in a page. It is immutable.
type Chain struct {
	first   string
	single  bool
	known   bool // every escaper goes by single bytes or characters
	std     *template.Template
	trusted func() *Chain // for a template.URL, if this chain is for URLs

	changes      [256]uint32 // 1 for a byte that may not stand as it is
	replacements [256]string // empty where the byte alone does not decide
	words        [256]uint64 // what each byte becomes
	sizes        [256]uint32 // how long that is, or undecided
	empty        string      // what the empty string becomes
	quote, pad   string      // around a string, and around a number, in a script
	normalizes   bool        // a percent sign stays if it starts an escape
	keepsNumbers bool        // digits, the point and the minus sign stand as they are
	guard        func(string) bool
}

// byCharacter are the escapers that replace one character at a time, once any guard has passed the text.
var byCharacter = []string{HTML, Attr, rcdata, unquoted, urlFilter, urlNormalizer, URLQuery, jsValue, jsString, jsTemplate, jsRegexp}

var chains sync.Map // by joined names; html/template has few combinations

// For returns the chain of the named escapers.
func For(escapers ...string) *Chain {
	key := strings.Join(escapers, " ")
	c, ok := chains.Load(key)
	if !ok {
		c, _ = chains.LoadOrStore(key, newChain(escapers))
	}
	return c.(*Chain)
}

func newChain(escapers []string) *Chain {
	c := &Chain{std: stdChain(escapers), single: len(escapers) == 1}
	has := func(names ...string) bool {
		return slices.ContainsFunc(escapers, func(name string) bool { return slices.Contains(names, name) })
	}
	if len(escapers) > 0 {
		c.first = escapers[0]
	}
	c.known = !slices.ContainsFunc(escapers, func(name string) bool { return !slices.Contains(byCharacter, name) })
	c.empty = c.askBasic("")
	switch c.first {
	case jsValue:
		c.quote = c.empty[:len(c.empty)/2]
		c.pad, _, _ = strings.Cut(c.askBasic(7), "7")
	case urlFilter:
		c.guard = hasPlainScheme
		if has(urlNormalizer) {
			c.trusted = sync.OnceValue(func() *Chain { return For(escapers[1:]...) })
		}
	case cssValue:
		c.guard = isPlainCSS
	}

	for b := range 256 {
		c.learn(byte(b), escapers)
	}
	if has(jsValue, jsString, jsTemplate, jsRegexp, unquoted) && !has(urlNormalizer, URLQuery) {
		for b := utf8.RuneSelf; b < 256; b++ {
			c.changes[b], c.replacements[b] = 1, ""
		}
	}
	if c.normalizes = has(urlNormalizer); c.normalizes {
		c.replacements['%'] = ""
	}
	c.pack()
	const numerals = "-0123456789."
	c.keepsNumbers = c.known && c.quote == "" && c.copyKept([]byte(numerals), numerals) == len(numerals)
	return c
}

// learn asks the escapers about one byte.
func (c *Chain) learn(b byte, escapers []string) {
	text := string([]byte{b})
	escaped := strings.TrimSuffix(strings.TrimPrefix(c.askBasic(text), c.quote), c.quote)
	if b == ':' && c.first == urlFilter {
		escaped = strings.TrimPrefix(c.askBasic("http:"), "http")
	}

	// Filters judge a value whole, so only the bytes that they never mind are kept.
	harmless := c.known || b < utf8.RuneSelf &&
		(slices.Contains(escapers, cssString) || c.first == cssValue || c.first == srcset && b > ' ' && b != ',' && b != ':')
	if escaped != text || !harmless {
		c.changes[b] = 1
	}
	if c.known {
		c.replacements[b] = escaped
	}
}

// hasPlainScheme reports whether the URL filter is sure to pass s.
func hasPlainScheme(s string) bool {
	if s[0] == '/' {
		return true
	}
	scheme, _, found := strings.Cut(s, ":")
	return !found || scheme == "https" || scheme == "http" || scheme == "mailto" || strings.Contains(scheme, "/")
}

// isPlainCSS reports whether s is free of what the CSS filter refuses beyond
// single bytes: a comment mark, and two ten-letter words with an i in them.
func isPlainCSS(s string) bool {
	return !strings.Contains(s, "--") && (len(s) < 10 || !strings.ContainsAny(s, "iI"))
}

// Piecewise reports whether escaping text in pieces gives the same as escaping it whole.
func (c *Chain) Piecewise() bool {
	return c.single && (c.first == HTML || c.first == Attr || c.first == rcdata)
}
