package view

import (
	"encoding/binary"
	"slices"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/bidi"

	"github.com/weir/weir/i18n/message"
	"github.com/weir/weir/render/view/internal/value"
)

// The isolates of Unicode Standard Annex #9. Unlike <bdi>, they are text, and so also work inside <option>.
const (
	ltrIsolate   = '\u2066'
	rtlIsolate   = '\u2067'
	openIsolate  = '\u2068' // direction from the first strong character
	closeIsolate = '\u2069'
)

// fallbackIsolates returns what to put around a message that runs against the page's direction, as an
// English fallback does on a Hebrew page. Without them, its full stop would stand at its start.
func fallbackIsolates(m *message.Message, rtl, pageRTL bool) (start, end string) {
	if text, constant := m.Constant(); rtl == pageRTL || constant && text == "" {
		return "", ""
	}
	if rtl {
		return string(rtlIsolate), string(closeIsolate)
	}
	return string(ltrIsolate), string(closeIsolate)
}

// isolate wraps the value at buf[from:] so that it cannot reorder the sentence around it.
// In left-to-right text, most values cannot, and stay as they are.
func isolate(buf []byte, from int, rtl bool) []byte {
	if text := value.Borrow(buf[from:]); rtl && isNumeral(text) || !rtl && !reorders(text) {
		return buf
	}
	// The value's own isolates are balanced, or they would end ours early or leave it open.
	open := 1
	for at := from; at < len(buf); {
		r, size := utf8.DecodeRune(buf[at:])
		switch {
		case r == closeIsolate && open == 1:
			copy(buf[at:], "\u2060") // a word joiner: as long, and as invisible
		case r == closeIsolate:
			open--
		case ltrIsolate <= r && r <= openIsolate:
			open++
		}
		at += size
	}
	buf = slices.Insert(buf, from, []byte(string(openIsolate))...)
	for range open {
		buf = utf8.AppendRune(buf, closeIsolate)
	}
	return buf
}

func isNumeral(text string) bool {
	for _, r := range text {
		if !unicode.IsDigit(r) && r != '.' && r != ',' {
			return false
		}
	}
	return true
}

// reorders reports whether text has right-to-left characters or directional controls.
func reorders(text string) bool {
	const firstRTLByte = 0xd6 // starts U+0580 to U+05BF, where Hebrew begins
	if isASCII(text) {
		return false
	}
	for at := range len(text) {
		if text[at] < firstRTLByte {
			continue
		}
		properties, size := bidi.LookupString(text[at:])
		if class := properties.Class(); size > 1 && (class == bidi.R || class == bidi.AL || class >= bidi.Control) {
			return true
		}
	}
	return false
}

func isASCII(text string) bool {
	var all uint64
	if len(text) < 8 {
		for i := range len(text) {
			all |= uint64(text[i])
		}
		return all < utf8.RuneSelf
	}
	all = binary.LittleEndian.Uint64([]byte(text[len(text)-8:]))
	for ; len(text) > 8; text = text[8:] {
		all |= binary.LittleEndian.Uint64([]byte(text[:8]))
	}
	return all&0x8080808080808080 == 0
}
