package escape

import (
	"encoding/binary"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/weir/weir/render/view/internal/value"
)

const (
	// piece is how much text expand takes at a time. Each byte becomes at most seven, so an offset into the result fits a byte.
	piece = 32
	// undecided is the size of a byte that does not decide for itself, or becomes more than seven.
	undecided = 256
)

// An expansion is room for an escaped piece, and for the last store of a whole word.
type expansion = [undecided + 8]byte

// pack fills the tables of expand.
func (c *Chain) pack() {
	for b := range c.words {
		text := c.replacements[b]
		if c.changes[b] == 0 {
			text = string([]byte{byte(b)})
		}
		var word [8]byte
		copy(word[:], text)
		c.words[b], c.sizes[b] = binary.LittleEndian.Uint64(word[:]), uint32(len(text))
		if text == "" || len(text) >= len(word) {
			c.sizes[b] = undecided
		}
	}
}

// Append appends the plain text s, escaped.
func (c *Chain) Append(dst []byte, s string) []byte {
	if s == "" {
		return append(dst, c.empty...)
	}
	if c.guard != nil && !c.guard(s) {
		return append(dst, c.askBasic(s)...)
	}
	kept := 0
	if end := len(dst) + len(s); c.quote == "" && end <= cap(dst) {
		if kept = c.copyKept(dst[len(dst):end], s); kept == len(s) {
			return dst[:end]
		}
	}
	return c.appendChanged(dst, s, kept)
}

// Rewrite escapes the plain text buf[from:] where it stands.
func (c *Chain) Rewrite(buf []byte, from int) []byte {
	s := value.Borrow(buf[from:])
	if s != "" && c.quote == "" && c.copyKept(buf[from:], s) == len(s) && (c.guard == nil || c.guard(s)) {
		return buf
	}
	end := len(buf)
	buf = c.Append(buf, s)
	return append(buf[:from], buf[end:]...)
}

// copyKept copies s to dst, which is as long, up to about the first byte that may not stand as it is.
// It returns how much that was, and may have copied more.
func (c *Chain) copyKept(dst []byte, s string) int {
	changes, last := &c.changes, len(s)-8
	dst = dst[:len(s)]
	if last < 0 {
		for at := range len(s) {
			if changes[s[at]] != 0 {
				return at
			}
			dst[at] = s[at]
		}
		return len(s)
	}
	keeps := func(at int) bool {
		w := s[at : at+8]
		binary.LittleEndian.PutUint64(dst[at:at+8:at+8], binary.LittleEndian.Uint64([]byte(w)))
		return changes[w[0]]|changes[w[1]]|changes[w[2]]|changes[w[3]]|changes[w[4]]|changes[w[5]]|changes[w[6]]|changes[w[7]] == 0
	}
	at := 0
	for ; at < last; at += 8 {
		if !keeps(at) {
			return at
		}
	}
	if !keeps(last) { // it overlaps the word before
		return at
	}
	return len(s)
}

// appendChanged appends s, which any guard has passed. Its first kept bytes are in place already, just past the end of dst.
func (c *Chain) appendChanged(dst []byte, s string, kept int) []byte {
	out := appendFew(dst[:len(dst)+kept], c.quote)
	for rest := s[kept:]; rest != ""; {
		out = slices.Grow(out, len(rest)+len(expansion{}))
		n := min(len(rest), piece)
		if size := c.expand((*expansion)(out[len(out):cap(out)]), rest[:n]); size < undecided {
			out = out[:len(out)+size]
		} else if out, n = c.appendCharacters(out, rest, n); n == 0 {
			return append(dst, c.askBasic(s)...)
		}
		if rest = rest[n:]; len(rest) > piece && cap(out)-len(out) >= len(rest) { // in long text, escapes tend to be far apart
			n = c.copyKept(out[len(out):cap(out)], rest)
			out, rest = out[:len(out)+n], rest[n:]
		}
	}
	return appendFew(out, c.quote)
}

// expand escapes a piece with no branch on its bytes, and returns the size of the result, or at least undecided.
func (c *Chain) expand(out *expansion, s string) int {
	var at uint32
	put := func(b byte) {
		binary.LittleEndian.PutUint64((*[8]byte)(out[uint8(at):])[:], c.words[b])
		at += c.sizes[b]
	}
	for ; len(s) > 4; s = s[4:] {
		put(s[0])
		put(s[1])
		put(s[2])
		put(s[3])
	}
	for i := range len(s) {
		put(s[i])
	}
	return int(at)
}

// appendCharacters escapes at least n bytes of s, and returns how many: none if the real escapers must decide.
func (c *Chain) appendCharacters(dst []byte, s string, n int) ([]byte, int) {
	at := 0
	for at < n {
		replacement, size := c.replace(s[at:])
		if size == 0 {
			return dst, 0
		}
		dst, at = appendFew(dst, replacement), at+size
	}
	return dst, at
}

// replace returns what stands for the first size bytes of s. size is 0 if the real escapers must decide.
func (c *Chain) replace(s string) (replacement string, size int) {
	const hex = "0123456789abcdefABCDEF"
	switch {
	case c.changes[s[0]] == 0:
		return s[:1], 1
	case c.replacements[s[0]] != "":
		return c.replacements[s[0]], 1
	case !c.known:
		return "", 0
	case c.normalizes && s[0] == '%' && len(s) > 2 && strings.IndexByte(hex, s[1]) >= 0 && strings.IndexByte(hex, s[2]) >= 0:
		return "%", 1
	}
	// Escapers that go by characters touch only line separators, noncharacters and broken UTF-8.
	r, size := utf8.DecodeRuneInString(s)
	if r < utf8.RuneSelf || r == '\u2028' || r == '\u2029' || 0xfdd0 <= r && r <= 0xfdef || 0xfff0 <= r && r <= 0xffff {
		return "", 0
	}
	return s[:size], size
}

// appendFew is append for a byte or two, which it copies without a call.
func appendFew(dst []byte, s string) []byte {
	for i := range len(s) {
		dst = append(dst, s[i])
	}
	return dst
}
