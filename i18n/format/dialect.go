package format

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// chrome stands for browser extensions' messages.json, which is recognised only to be refused.
const chrome Format = "chrome"

var dialects = [...]Format{ICU, I18next, GoI18n, Rails, ARB, XLIFF, chrome}

// signs counts what in a file is particular to each dialect, because a catalog read in the wrong one would parse
// and then show placeholders to visitors.
type signs struct {
	counts [len(dialects)]int
	first  [len(dialects)]*node

	percentFirst bool // Turkish writes %{n} and means a percentage
	messages     int
	soleOthers   []*node
}

func survey(root *node, locale string) *signs {
	s := &signs{percentFirst: slices.Contains([]string{"tr", "eu", "ku"}, baseLanguage(locale))}
	s.visit(root)
	if 2*len(s.soleOthers) > s.messages {
		for _, n := range s.soleOthers {
			s.note(GoI18n, n)
		}
	}
	if isChrome(root) {
		s.counts = [len(dialects)]int{}
		s.note(chrome, &root.children[0])
	}
	return s
}

func (s *signs) note(format Format, n *node) {
	if i := slices.Index(dialects[:], format); i >= 0 {
		if s.counts[i]++; s.first[i] == nil {
			s.first[i] = n
		}
	}
}

func (s *signs) count(format Format) int { return s.counts[slices.Index(dialects[:], format)] }

func (s *signs) visit(parent *node) {
	plurals := false
	for i := range parent.children {
		n := &parent.children[i]
		switch {
		case n.isText():
			s.messages++
			s.note(s.placeholders(n.text), n)
			plurals = plurals || strings.HasSuffix(n.key, "_other")
		case strings.HasPrefix(n.key, "@") && n.kind == object && n.only("description", "placeholders", "type", "context"):
			s.note(ARB, n)
		case len(n.children) == 1 && n.child("other").isText():
			s.soleOthers = append(s.soleOthers, n)
			s.visit(n)
		case n.kind == object && isGoMessage(n) && (n.child("other").isText() || n.child("translation").kind != null):
			s.note(GoI18n, n)
			fallthrough
		default:
			s.visit(n)
		}
	}
	if plurals {
		s.suffixPairs(parent)
	}
}

func (s *signs) suffixPairs(parent *node) {
	ones := map[string]bool{}
	for i := range parent.children {
		if base, ok := strings.CutSuffix(parent.children[i].key, "_one"); ok {
			ones[base] = true
		}
	}
	for i := range parent.children {
		if base, ok := strings.CutSuffix(parent.children[i].key, "_other"); ok && ones[base] {
			s.note(I18next, &parent.children[i])
		}
	}
}

var templateKeyword = regexp.MustCompile(`^(?:if|with|range|printf) `)

// placeholders returns the dialect of a text's first placeholder, or "".
func (s *signs) placeholders(text string) Format {
	before, rest, found := strings.Cut(text, "{")
	if !found {
		return withoutBraces(text)
	}
	rest, double := strings.CutPrefix(rest, "{")
	rest = strings.TrimLeft(rest, "- ")
	end := strings.IndexAny(rest, "},")
	named := end > 0 && !strings.ContainsAny(strings.TrimSpace(rest[:end]), ` "':;{`)
	switch {
	case strings.HasSuffix(before, "'") && double:
		return ""
	case double && (strings.HasPrefix(rest, ".") || !named && templateKeyword.MatchString(rest)):
		return GoI18n
	case !named:
		return ""
	case double:
		return I18next
	case strings.HasSuffix(before, "%") && !s.percentFirst:
		return Rails
	}
	return ICU
}

var symfonyPlaceholder = regexp.MustCompile(`(?:^|[^%\w])%[a-z]\w+%`)

func withoutBraces(text string) Format {
	switch {
	case strings.Contains(text, "$t("):
		return I18next
	case strings.Count(text, "%") > 1 && symfonyPlaceholder.MatchString(text):
		return XLIFF
	}
	return ""
}

func isChrome(root *node) bool {
	described := false
	for i := range root.children {
		n := &root.children[i]
		if !n.child("message").isText() || !n.only("message", "description", "placeholders") {
			return false
		}
		described = described || len(n.children) > 1
	}
	return described
}

// best returns the dialect with the most signs, ICU if there are none.
func (s *signs) best() Format {
	if best := dialects[slices.Index(s.counts[:], slices.Max(s.counts[:]))]; best != chrome {
		return best
	}
	return ICU
}

// mismatch is the case against reading a file in the dialect that was set.
type mismatch struct {
	read, seems Format
	certain     bool // more than one message's slip of the pen
	line        int
}

// against returns nil unless another dialect has more signs.
func (s *signs) against(format Format) *mismatch {
	own, counts := s.count(format), s.counts
	switch format {
	case ARB, XLIFF: // their messages may be ICU
		own += s.count(ICU)
	case Rails: // its plurals are shaped like go-i18n's
		own += s.count(GoI18n)
	case ICU:
		if s.count(ARB) > 0 {
			return &mismatch{read: format, seems: ARB, certain: true, line: int(s.first[slices.Index(dialects[:], ARB)].line)}
		}
	}
	most := slices.Max(counts[:])
	if most <= own {
		return nil
	}
	i := slices.Index(counts[:], most)
	return &mismatch{read: format, seems: dialects[i], certain: most > 1 || dialects[i] == chrome, line: int(s.first[i].line)}
}

// checkDialect refuses a file in another dialect. One stray message among catalogs that are right is just broken.
func checkDialect(parts []*part) error {
	native := slices.ContainsFunc(parts, func(p *part) bool { return p.native })
	for _, p := range parts {
		m := p.mismatch
		if m == nil || native && !m.certain {
			continue
		}
		err := fmt.Errorf("this looks like a catalog for %s, but is being read as %s: set `format` to %[1]s (--format %[1]s)", m.seems, m.read)
		if m.seems == chrome {
			err = fmt.Errorf("this looks like a browser extension's catalog, which no `format` setting reads: convert it to %s", m.read)
		}
		return &FileError{File: p.file, Line: m.line, Err: err}
	}
	return nil
}
