package message

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"
)

var (
	icuInside          = regexp.MustCompile(`\{\s*` + namePattern + `\s*,\s*(?:plural|selectordinal|select|number|date|time)\s*[,}]`)
	symfonyPlaceholder = regexp.MustCompile(`%([\pL_][\pL\d_.-]*)%|\{\{\s*(` + namePattern + `)\s*\}\}|\{(` + namePattern + `)\}` +
		`|%(?:([1-9]\d?)\$)?((?:\.\d)?[sdf])\b`)
	interval = regexp.MustCompile(`^(?:\{\s*(\d+(?:\s*,\s*\d+)*)\s*\}|([\[\]])\s*(-Inf|\d+)\s*,\s*(\+?Inf|\*|\d+)\s*([\[\]]))\s*`)
)

// readXLIFF reads what XLIFF's users put in it, the format having no syntax of its own: ICU or Symfony's notation.
func readXLIFF(p *Parser, text string, src *Source) ([]Node, error) {
	if icuInside.MatchString(text) {
		return readLenientICU(p, text)
	}
	if src.single() && strings.Contains(text, "|") && (strings.Contains(text, "%count%") || interval.MatchString(text)) {
		plural, err := symfonyPlural(text)
		if err != nil {
			return nil, err
		}
		return p.plural(keywordPlural, plural.Forms, &plural)
	}
	var next positions
	return scan(text, symfonyPlaceholder, func(g []string) (Node, error) {
		if name := cmp.Or(g[1], g[2], g[3]); name != "" {
			return Node{Kind: Insert, Text: name}, nil
		}
		return p.printf(next.name(g[4]), "%"+g[5])
	})
}

var formLabel = regexp.MustCompile(`^\w+:\s+`)

// symfonyPlural splits "one apple|%count% apples" and "{0} none|]0,Inf[ some". A doubled bar is a literal one.
func symfonyPlural(text string) (src Source, err error) {
	var ranged []Form
	var rule string
	standard := 0
	for part := range strings.SplitSeq(strings.ReplaceAll(text, "||", "\x00"), "|") {
		part = strings.TrimSpace(strings.ReplaceAll(part, "\x00", "|"))
		m := interval.FindStringSubmatch(part)
		switch {
		case m == nil:
			standard++
			src.Forms = append(src.Forms, Form{Text: formLabel.ReplaceAllString(part, "")})
		case m[1] != "":
			for n := range strings.SplitSeq(m[1], ",") {
				src.Forms = append(src.Forms, Form{"=" + strings.TrimSpace(n), part[len(m[0]):]})
			}
		default:
			rule += fmt.Sprintf("%s?%d:", intervalTest(m[2], m[3], m[4], m[5]), len(ranged))
			ranged = append(ranged, Form{Text: part[len(m[0]):]})
		}
	}
	if ranged == nil {
		return src, nil
	}
	if standard > 0 {
		return src, &SyntaxError{Reason: "a plural cannot mix ranges with plain forms: give every form a range"}
	}
	src.Forms = append(src.Forms, ranged...)
	src.Rule, err = ParseRule(fmt.Sprint(rule, len(ranged)-1))
	return src, err
}

func intervalTest(left, low, high, right string) string {
	test := "1"
	if low != "-Inf" {
		test = map[string]string{"[": "n>=", "]": "n>"}[left] + low
	}
	if high[0] >= '0' && high[0] <= '9' {
		test += map[string]string{"]": "&&n<=", "[": "&&n<"}[right] + high
	}
	return test
}
