package i18n

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
)

var (
	// formulaError matches what spreadsheets show, in their many languages, for a cell that they took for a formula.
	formulaError = regexp.MustCompile(`^\s*(#[¿¡]?[\p{Lu}/0]{3,} ?[!?]|#N/[AD]|#NV|#{3,}|Err:\d{3})\s*$`)
	// questionMarks matches them where letters belong: as a word of their own, or inside one.
	questionMarks = regexp.MustCompile(`(^|[\s>{])\?{2,}\s*[^\s?!]|(^|[>{])\s*\?{2,}|\?{5}|(^|\s)[a-zA-Z]+\?+[a-z]+([\s.,!]|$)|[a-z]\?{2,}[a-z]`)
	nonASCII      = regexp.MustCompile(`[^\x00-\x7f]+`)
)

// damageTo says how a spreadsheet or a wrong encoding has spoilt an imported text, or returns "".
// What the current translation or the source has too is taken to be meant.
func damageTo(imported, current, source string) string {
	isNew := func(has func(string) bool) bool { return has(imported) && !has(current) && !has(source) }
	const advice = `; send the .xlsx file, or save as "CSV UTF-8"`
	switch {
	case isNew(formulaError.MatchString):
		return fmt.Sprintf("the text is damaged: a spreadsheet took it for a formula, and left %s", strings.TrimSpace(imported))
	case isNew(questionMarks.MatchString) || lostLetters(imported, current):
		return "the text is damaged: letters became question marks when it was saved" + advice
	case isNew(misdecoded):
		return "the text is damaged: it was opened or saved in the wrong encoding" + advice
	}
	return ""
}

// lostLetters reports whether text is original with question marks for some of its letters beyond ASCII.
func lostLetters(text, original string) bool {
	return text != original && slices.EqualFunc([]rune(text), []rune(original), func(c, was rune) bool {
		return c == was || c == '?' && was >= utf8.RuneSelf && was != '？' && was != '؟'
	})
}

// misdecoded reports whether text has UTF-8 that was read in one of the usual code pages, as "Ã¼" for "ü".
func misdecoded(text string) bool {
	if strings.ContainsRune(text, utf8.RuneError) {
		return true
	}
	for _, at := range nonASCII.FindAllStringIndex(text, -1) {
		before, _ := utf8.DecodeLastRuneInString(text[:at[0]])
		after, _ := utf8.DecodeRuneInString(text[at[1]:])
		for _, page := range []*charmap.Charmap{charmap.Windows1252, charmap.Windows1250, charmap.Windows1251, charmap.Macintosh} {
			meant := reread(text[at[0]:at[1]], page)
			// A few real pairs of letters are UTF-8 by chance, such as "ÄŤ" in capitals or the Ukrainian "Ні".
			if len(meant) >= 3 || len(meant) > 0 && all(meant, commonInLatinText) && (unicode.IsLower(before) || unicode.IsLower(after) || meant[0] > 0x2000) {
				return true
			}
		}
	}
	return false
}

// reread returns what run says if its bytes in the code page are read as UTF-8, or nil if they are not UTF-8.
func reread(run string, page *charmap.Charmap) []rune {
	var data []byte
	for _, c := range run {
		b, ok := page.EncodeRune(c)
		if !ok && c >= 0xa0 {
			return nil
		} else if !ok {
			b = byte(c) // Windows passes on the bytes that its code page leaves undefined
		}
		data = append(data, b)
	}
	if !utf8.Valid(data) {
		return nil
	}
	return []rune(string(data))
}

// commonInLatinText reports accented letters, typographic punctuation and currency signs.
func commonInLatinText(c rune) bool { return c >= 0xa0 && c < 0x180 || c > 0x2000 && c < 0x2150 }

func all(runes []rune, test func(rune) bool) bool {
	return !slices.ContainsFunc(runes, func(c rune) bool { return !test(c) })
}
