package escape

import (
	"html/template"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/weir/weir/render/view/internal/value"
)

// A Chain is the escapers of one place in a page. It is immutable.
type Chain struct {
	first   string
	single  bool
	known   bool // every escaper goes by single bytes or characters
	std     *template.Template
	trusted func() *Chain // for a template.URL, if this chain is for URLs

	changes      [256]uint8  // 1 for a byte that may not stand as it is
	replacements [256]string // empty where the byte alone does not decide
	packed       [256]uint64 // what each byte becomes, below its length in the top byte; or undecided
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
	c.keepsNumbers = c.known && c.quote == "" && c.kept(numerals) == len(numerals)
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

// kept counts the bytes at the start of s that stand as they are.
func (c *Chain) kept(s string) int {
	t, n := &c.changes, 0
	for ; n+8 <= len(s); n += 8 {
		w := s[n : n+8]
		if t[w[0]]|t[w[1]]|t[w[2]]|t[w[3]]|t[w[4]]|t[w[5]]|t[w[6]]|t[w[7]] != 0 {
			break
		}
	}
	for n < len(s) && t[s[n]] == 0 {
		n++
	}
	return n
}

// Append appends the plain text s, escaped.
func (c *Chain) Append(dst []byte, s string) []byte {
	if uint(len(s)-1) < maxShort && cap(dst)-len(dst) >= Room && (c.guard == nil || c.guard(s)) {
		if out, ok := c.appendShort(dst, s); ok {
			return out
		}
	}
	if c.stands(s) {
		return append(dst, s...)
	}
	return c.appendChanged(dst, s)
}

// stands reports whether s needs no escaping.
func (c *Chain) stands(s string) bool {
	if s == "" || c.quote != "" {
		return false
	}
	t, changes := &c.changes, uint8(0)
	rest := s
	for ; len(rest) >= 4 && changes == 0; rest = rest[4:] {
		changes = t[rest[0]] | t[rest[1]] | t[rest[2]] | t[rest[3]]
	}
	if n := min(len(rest), 3); n > 0 {
		changes |= t[rest[0]] | t[rest[n/2]] | t[rest[n-1]]
	}
	return changes == 0 && (c.guard == nil || c.guard(s))
}

func (c *Chain) appendChanged(dst []byte, s string) []byte {
	if s == "" {
		return append(dst, c.empty...)
	}
	if c.guard != nil && !c.guard(s) {
		return append(dst, c.askBasic(s)...)
	}
	start := len(dst)
	if c.quote != "" {
		dst = append(dst, c.quote...)
	}
	const few = 12
	for rest := s; ; {
		// Escapes come close together or far apart: the first few bytes go one by one, the rest in bulk.
		n := 0
		for ; n < len(rest) && n < few && c.changes[rest[n]] == 0; n++ {
			dst = append(dst, rest[n])
		}
		if rest = rest[n:]; n == few {
			n = c.kept(rest)
			dst, rest = append(dst, rest[:n]...), rest[n:]
		}
		if rest == "" {
			break
		}
		if r := c.replacements[rest[0]]; len(r) == 3 { // such as %20
			dst, rest = append(dst, r[0], r[1], r[2]), rest[1:]
			continue
		}
		replacement, size := c.replace(rest)
		if size == 0 {
			return append(dst[:start], c.askBasic(s)...)
		}
		dst, rest = append(dst, replacement...), rest[size:]
	}
	if c.quote != "" {
		dst = append(dst, c.quote...)
	}
	return dst
}

// replace returns what stands for the first size bytes of s. size is 0 if the real escapers must decide.
func (c *Chain) replace(s string) (replacement string, size int) {
	const hex = "0123456789abcdefABCDEF"
	if replacement = c.replacements[s[0]]; replacement != "" {
		return replacement, 1
	}
	if !c.known {
		return "", 0
	}
	if c.normalizes && s[0] == '%' && len(s) > 2 && strings.IndexByte(hex, s[1]) >= 0 && strings.IndexByte(hex, s[2]) >= 0 {
		return "%", 1
	}
	// Escapers that go by characters touch only line separators, noncharacters and broken UTF-8.
	r, size := utf8.DecodeRuneInString(s)
	if r < utf8.RuneSelf || r == '\u2028' || r == '\u2029' || 0xfdd0 <= r && r <= 0xfdef || 0xfff0 <= r && r <= 0xffff {
		return "", 0
	}
	return s[:size], size
}

// Rewrite escapes the plain text buf[from:] where it stands.
func (c *Chain) Rewrite(buf []byte, from int) []byte {
	s := value.Borrow(buf[from:])
	if c.stands(s) {
		return buf
	}
	end := len(buf)
	buf = c.Append(buf, s)
	return append(buf[:from], buf[end:]...)
}
