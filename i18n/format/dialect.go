package format

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// chrome stands for browser extensions' messages.json, which is recognised only to be refused.
const chrome Format = "chrome"

var dialects = [...]Format{ICU, I18next, GoI18n, Rails, ARB, XLIFF, chrome}

// decideSyntax returns a part in the format that a JSON, YAML or TOML file is to be read in. That is, in this order:
// what its name or shape makes certain, the setting, the usual one for its extension, and the one that its messages suggest.
func decideSyntax(root *node, f *file, usual Format) *part {
	signs, declared := survey(root, f.locale), f.format.dialect()
	var certain Format
	switch {
	case strings.Contains(f.name, icuDomain):
		certain = ICU
	case root.kind == array && signs.count(GoI18n) > 0:
		certain = GoI18n
	case cmp.Or(declared, ICU) == ICU && isARB(root):
		certain = ARB
	case declared == "" && hasLocaleRoots(root, f) && signs.fitRails(usual == ""):
		certain = Rails
	}
	p := &part{format: cmp.Or(certain, declared, usual, signs.best())}
	if p.native = signs.count(p.format) > 0; certain == "" {
		if p.mismatch = signs.against(p.format); p.mismatch != nil {
			p.mismatch.assumed = declared == "" && (usual == ICU || p.mismatch.seems == chrome)
		}
	}
	return p
}

// isARB reports whether a flat file describes a message under its key with "@" in front.
func isARB(root *node) (described bool) {
	for i := range root.children {
		n := &root.children[i]
		if n.kind == object && !strings.HasPrefix(n.key, "@") || n.kind == array {
			return false
		}
		described = described || n.kind == object
	}
	return described
}

// fitRails reports whether the messages under a locale's key are Rails'. In YAML that is so unless they show otherwise.
// Texts for scripts may have double braces beside Rails' own placeholders.
func (s *signs) fitRails(yaml bool) bool {
	if s.count(Rails) > 0 {
		return s.count(Rails) >= s.count(ICU)
	}
	others := s.count(ICU) + s.count(I18next) + s.count(XLIFF) + s.templates
	return others <= s.percentages && (yaml || s.percentages > 0)
}

// signs counts what in a file is particular to each dialect, because a catalog read in the wrong one would parse
// and then show placeholders to visitors.
type signs struct {
	counts [len(dialects)]int
	first  [len(dialects)]*node

	percentFirst bool // Turkish writes %{n} and may mean a percentage
	percentages  int  // such texts, which are a sign of neither Rails nor ICU
	templates    int  // texts with go-i18n's placeholders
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
		s.templates++
		return GoI18n
	case !named:
		return ""
	case double:
		return I18next
	case strings.HasSuffix(before, "%") && s.percentFirst:
		s.percentages++
		return ""
	case strings.HasSuffix(before, "%"):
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
	assumed     bool // nothing but its extension speaks for reading it so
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

// mismatched returns the parts that seem to be in another dialect. One stray message among catalogs that are right is just broken.
func mismatched(parts []*part) []*part {
	native := slices.ContainsFunc(parts, func(p *part) bool { return p.native })
	return slices.DeleteFunc(slices.Clone(parts), func(p *part) bool { return p.mismatch == nil || native && !p.mismatch.certain })
}

func (m *mismatch) Error() string {
	if m.seems == chrome {
		return fmt.Sprintf("this looks like a browser extension's catalog, which no `format` setting reads: convert it to %s", m.read)
	}
	return fmt.Sprintf("this looks like a catalog for %s, but is being read as %s: set `format` to %[1]s (--format %[1]s)", m.seems, m.read)
}

// dialectWarnings returns a warning for each part that seems to be in another dialect, or an error if its own was only assumed.
func dialectWarnings(parts []*part) (warnings []Problem, err error) {
	for _, p := range mismatched(parts) {
		if p.mismatch.assumed {
			return nil, &FileError{File: p.file, Line: p.mismatch.line, Err: p.mismatch}
		}
		warnings = append(warnings, Problem{Locale: p.locale, File: p.file, Line: p.mismatch.line, Err: p.mismatch, Warning: true})
	}
	return warnings, nil
}

// checkDialect refuses an import in another dialect than the site's, since nothing declares the format of such a file.
func checkDialect(parts []*part) error {
	if others := mismatched(parts); len(others) > 0 {
		return &FileError{File: others[0].file, Line: others[0].mismatch.line, Err: others[0].mismatch}
	}
	return nil
}
