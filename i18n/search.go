package i18n

import (
	"bytes"
	"regexp"
	"strings"
	"sync/atomic"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

var anyTag = regexp.MustCompile(`</?[\pL\d][^<>]*>`)

// A search finds text as a reader sees it. It is not safe for concurrent use.
type search struct {
	wanted []byte // folded; empty if it finds everything
	folded []byte // room for the text in hand
}

func newSearch(typed string) *search { return &search{wanted: appendFolded(nil, typed)} }

// in reports whether a message holds the text, read with its tags or across them.
func (s *search) in(message string) bool {
	return s.inText(message) || strings.Contains(message, "<") && s.inText(anyTag.ReplaceAllStringFunc(message, textOfTag))
}

func (s *search) inText(text string) bool {
	s.folded = appendFolded(s.folded[:0], text)
	return bytes.Contains(s.folded, s.wanted)
}

func textOfTag(tag string) string {
	if strings.TrimRight(tag, " \t\n/>") == "<br" {
		return " "
	}
	return ""
}

// appendFolded evens out what people type differently from how a text is set: case, spaces, accents and
// vowel marks, invisible characters, and the shapes of quotes and dashes.
func appendFolded(folded []byte, text string) []byte {
	last, start, block := byte(' '), rune(-blockSize), (*foldedBlock)(nil)
	for _, r := range text {
		if uint32(r-start) >= blockSize {
			start, block = r&^(blockSize-1), foldedBlockOf(r)
		}
		for _, c := range []byte(block[r&(blockSize-1)]) {
			// ICU doubles an apostrophe to keep it.
			if c != last || c != ' ' && c != '\'' {
				folded, last = append(folded, c), c
			}
		}
	}
	return bytes.TrimSuffix(folded, []byte(" "))
}

// A foldedBlock has the folded forms of consecutive characters. Looking one up is several times as fast as working it out.
type foldedBlock [blockSize]string

const blockSize = 256

// foldedBlocks are made on first use, since a site's languages need few of them.
var foldedBlocks [(utf8.MaxRune + 1) / blockSize]atomic.Pointer[foldedBlock]

func foldedBlockOf(r rune) *foldedBlock {
	block := foldedBlocks[r/blockSize].Load()
	if block == nil {
		block = new(foldedBlock)
		for i := range block {
			block[i] = strings.Map(foldRune, norm.NFKD.String(string(r&^(blockSize-1)+rune(i))))
		}
		foldedBlocks[r/blockSize].Store(block)
	}
	return block
}

// foldRune returns -1 for a character to leave out.
func foldRune(r rune) rune {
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
