package i18n

import (
	"regexp"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

var (
	lineBreakTag = regexp.MustCompile(`<br\s*/?>`)
	anyTag       = regexp.MustCompile(`</?[\pL\d][^<>]*>`)
)

// A search is text to find as a reader sees it. It is empty if it finds everything.
type search string

func newSearch(typed string) search { return search(plain(typed)) }

// in reports whether a message holds the text, read with its tags or across them.
func (s search) in(message string) bool {
	if strings.Contains(plain(message), string(s)) {
		return true
	}
	return strings.Contains(message, "<") && strings.Contains(plain(anyTag.ReplaceAllString(lineBreakTag.ReplaceAllString(message, " "), "")), string(s))
}

// plain evens out what people type differently from how a text is set: case, spaces, accents and
// vowel marks, invisible characters, and the shapes of quotes and dashes.
func plain(text string) string {
	var b strings.Builder
	b.Grow(len(text))
	last := ' '
	for _, r := range norm.NFKD.String(text) {
		// ICU doubles an apostrophe to keep it.
		if r = plainRune(r); r >= 0 && (r != last || r != ' ' && r != '\'') {
			b.WriteRune(r)
			last = r
		}
	}
	return strings.TrimSuffix(b.String(), " ")
}

// plainRune returns -1 for a character to leave out.
func plainRune(r rune) rune {
	const tatweel = 'ـ'
	switch {
	case unicode.IsSpace(r):
		return ' '
	case r <= unicode.MaxASCII:
		return unicode.ToLower(r)
	case r == tatweel || unicode.In(r, unicode.Mn, unicode.Cf):
		return -1
	case strings.ContainsRune("’‘‚ʼ‹›", r):
		return '\''
	case unicode.Is(unicode.Quotation_Mark, r):
		return '"'
	case unicode.Is(unicode.Dash, r):
		return '-'
	}
	return unicode.ToLower(unicode.ToUpper(r)) // by way of the capital, ς meets σ and ı meets i
}
