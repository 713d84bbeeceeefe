package message

import (
	"cmp"
	"errors"
	"regexp"
	"strconv"
	"strings"
)

// scan reads text whose placeholders a pattern finds. convert gets each match with its groups.
func scan(text string, pattern *regexp.Regexp, convert func(groups []string) (Node, error)) ([]Node, error) {
	var s sequence
	groups := make([]string, pattern.NumSubexp()+1)
	at := 0
	for _, m := range pattern.FindAllStringSubmatchIndex(text, -1) {
		for i := range groups {
			groups[i] = ""
			if m[2*i] >= 0 {
				groups[i] = text[m[2*i]:m[2*i+1]]
			}
		}
		n, err := convert(groups)
		if err != nil {
			return nil, syntaxError(text, m[0], "%v", err)
		}
		s.text(text[at:m[0]])
		s.add(n)
		at = m[1]
	}
	s.text(text[at:])
	return s.done(), nil
}

// scanNames is the quick way for the usual text, whose only placeholders are {{name}}, each after the given prefix.
func scanNames(text, prefix string, rename func(string) string) ([]Node, bool) {
	var s sequence
	for {
		before, rest, found := strings.Cut(text, "{{")
		if s.text(before); !found {
			return s.done(), true
		}
		inside, after, closed := strings.Cut(rest, "}}")
		name, prefixed := strings.CutPrefix(strings.Trim(inside, " "), prefix)
		if !closed || !prefixed || !isIdentifier(name) {
			return nil, false
		}
		s.add(Node{Kind: Insert, Text: rename(name)})
		text = after
	}
}

func isIdentifier(name string) bool {
	for i := range len(name) {
		if c := name[i]; c != '_' && (c|0x20 < 'a' || c|0x20 > 'z') && (i == 0 || c < '0' || c > '9') {
			return false
		}
	}
	return name != ""
}

const namePattern = `[\pL\d_][\pL\d_.-]*`

var railsPlaceholder = regexp.MustCompile(`%%|%\{(` + namePattern + `)\}|%<(` + namePattern + `)>(` + verbPattern + `)`)

// readRails leaves "%%" alone in a text with no placeholders, which Ruby's i18n does not interpolate.
func readRails(p *Parser, text string, src *Source) ([]Node, error) {
	if src.single() && !strings.Contains(text, "%{") && !strings.Contains(text, "%<") {
		return appendText(nil, text), nil
	}
	return scan(text, railsPlaceholder, func(g []string) (Node, error) {
		switch {
		case g[1] != "":
			return Node{Kind: Insert, Text: g[1]}, nil
		case g[2] != "":
			return p.printf(g[2], "%"+g[3])
		}
		return Node{Text: "%"}, nil
	})
}

// positions numbers the placeholders that have no name.
type positions int

// name returns the argument for "%2$s" if explicit is "2", and the next in turn if it is empty.
func (p *positions) name(explicit string) string {
	if n, err := strconv.Atoi(explicit); err == nil {
		return strconv.Itoa(n - 1)
	}
	*p++
	return strconv.Itoa(int(*p) - 1)
}

var (
	gettextPlaceholder = regexp.MustCompile(`%%|\{\{|\}\}|\d%-?[a-z]\pL` + // the last is a word, as in "100%ige"
		`|%(?:\((` + namePattern + `)\)|([1-9]\d?)\$)?I?(` + verbPattern + `)` +
		`|%?\{(` + namePattern + `)?(?:![rs])?(?::([^{}]*))?\}`)
	bracePlaceholder = regexp.MustCompile(`(?:^|[^{])\{(?:` + namePattern + `)?(?:![rs])?(?::[^{} ]*)?\}`)
	integerMacro     = regexp.MustCompile(`(%[\d$]*)<PRI([diuxXo])\w+>`)
	// notPrintf finds strftime patterns and percent-encoding, whose "%d" and "%20s" are not arguments.
	notPrintf = regexp.MustCompile(`(?:^|[^%])%-?[YymbBHIM](?:[^\pL]|[\p{Han}\p{Hangul}]|$)|://\S*%[0-9A-F]{2}`)
)

// readGettext reads the placeholders of C, Python, PHP and Ruby, and the ICU that Lingui writes, since gettext itself has none.
func readGettext(p *Parser, text string, src *Source) ([]Node, error) {
	if hasAny(text, "{") && icuInside.MatchString(text) {
		return readICU(p, text, src)
	}
	if strings.Contains(text, "<PRI") {
		text = integerMacro.ReplaceAllString(text, "$1$2")
	}
	var next positions
	literalPercent := strings.Contains(text, "%") && notPrintf.MatchString(text)
	braces := hasAny(text, "{") && bracePlaceholder.MatchString(text)
	return scan(text, gettextPlaceholder, func(g []string) (Node, error) {
		name, position, conversion, braced, spec := g[1], g[2], g[3], g[7], g[8]
		switch {
		case g[0] == "%%", braces && (g[0] == "{{" || g[0] == "}}"):
			return Node{Text: g[0][:1]}, nil
		case name != "":
			return p.printf(name, "%"+conversion)
		case conversion != "" && !literalPercent:
			return p.printf(next.name(position), "%"+conversion)
		case !braces, g[0] == "{{", g[0] == "}}", !strings.HasSuffix(g[0], "}"), strings.HasPrefix(spec, " "):
			return Node{Text: g[0]}, nil
		case braced == "":
			braced = next.name("")
		}
		if strings.Contains(g[0], "!r") {
			return p.printf(braced, "%r")
		}
		return p.pythonField(braced, spec)
	})
}

var pythonSpec = regexp.MustCompile(`^([+]?0?\d{0,2})(,?)(?:\.(\d))?([dfsnx]?)$`)

// pythonField reads a field of Python's str.format.
func (p *Parser) pythonField(name, spec string) (Node, error) {
	m := pythonSpec.FindStringSubmatch(spec)
	if m == nil {
		return Node{}, errors.New("unsupported format " + strconv.Quote(spec))
	}
	width, grouped, precision, letter := m[1], m[2] != "" || m[4] == "n", m[3], cmp.Or(m[4], "s")
	if grouped && precision == "" {
		return p.styled(name, "number", "")
	}
	if grouped {
		digits, _ := strconv.Atoi(precision)
		return p.styled(name, "number", "::"+precisionStem(digits, digits))
	}
	if precision != "" {
		width += "." + precision
	}
	return p.printf(name, "%"+width+letter)
}

func (p *Parser) styled(name, kind, detail string) (Node, error) {
	s, err := p.style(kind, detail)
	return Node{Kind: Insert, Text: name, detail: s}, err
}

// precisionStem returns the part of an ICU skeleton that gives a range of fraction digits.
func precisionStem(least, most int) string {
	if most == 0 {
		return "precision-integer"
	}
	return "." + strings.Repeat("0", least) + strings.Repeat("#", most-least)
}
