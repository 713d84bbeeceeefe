package release

import (
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/weir/weir/i18n"
	"github.com/weir/weir/i18n/message"
)

// pseudoLocale is the tag that Android and Chrome also use for accented English.
const pseudoLocale = "en-XA"

var (
	accents = strings.NewReplacer(
		"a", "á", "c", "ç", "d", "ð", "e", "é", "g", "ĝ", "i", "î", "l", "ļ", "n", "ñ", "o", "ö", "r", "ŕ", "s", "š", "t", "ţ", "u", "û", "y", "ý", "z", "ž",
		"A", "Å", "C", "Ç", "D", "Ð", "E", "É", "G", "Ĝ", "I", "Î", "L", "Ļ", "N", "Ñ", "O", "Ö", "R", "Ŕ", "S", "Š", "T", "Ţ", "U", "Û", "Y", "Ý", "Z", "Ž",
	)
	entityOrWord = regexp.MustCompile(`&#?\w+;|[A-Za-z]+`)
)

// PseudoTable returns the pseudo-locale of source: readable text that looks foreign and runs long, so that
// untranslated strings and tight layouts show before any translation exists.
func PseudoTable(source *i18n.Table) *i18n.Table {
	return source.Transform(func(_, _ string, m *message.Message) *message.Message {
		return m.MapText(accent).Wrap("[", "]")
	}).As(pseudoLocale)
}

// accent changes the letters of each word and lengthens it by a third, about what German adds.
func accent(text string) string {
	return entityOrWord.ReplaceAllStringFunc(text, func(word string) string {
		if word[0] == '&' {
			return word
		}
		return accents.Replace(word) + strings.Repeat("·", utf8.RuneCountInString(word)/3)
	})
}
