package format

import (
	"regexp"
	"slices"
	"strings"

	"github.com/weir/weir/i18n/message"
)

// The header fields of an exported PO file.
const (
	syntaxField   = "X-Message-Syntax"
	sourceField   = "X-Source-Language"
	revisionField = "X-Weir-Revision"
)

var (
	declaredCharset = regexp.MustCompile(`(?i)Content-Type:[^\n]*?charset=([\w.:-]+)`)
	pluralHeader    = regexp.MustCompile(`(?i)\bplural\s*=([^;]*)`)
	// germanic is gettext's rule where a file gives none, and for untranslated text.
	germanic, _ = message.ParseRule("n != 1")
)

// gettextEntry is an entry of a PO or MO file.
type gettextEntry struct {
	context, id, plural string
	texts               []string
	note, comment       string
	baseline            string
	line                int
	fuzzy, verbatim     bool
}

// charsetOf returns the charset that a header declares. A template has the placeholder CHARSET.
func charsetOf(header []byte) string {
	if m := declaredCharset.FindSubmatch(header); m != nil && string(m[1]) != "CHARSET" {
		return string(m[1])
	}
	return ""
}

func gettextPart(entries []gettextEntry) ([]*part, error) {
	p, rule := &part{format: Gettext, records: make([]record, 0, len(entries))}, germanic
	isHeader := func(e gettextEntry) bool { return e.id == "" && e.context == "" }
	if i := slices.IndexFunc(entries, isHeader); i >= 0 {
		var err error
		if rule, err = p.readHeader(entries[i].texts[0]); err != nil {
			return nil, &FileError{Line: entries[i].line, Err: err}
		}
	}
	for _, e := range entries {
		if !isHeader(e) {
			p.records = append(p.records, e.record(rule))
			p.setBaseline(e.context, e.id, e.baseline)
		}
	}
	return []*part{p}, nil
}

func (p *part) readHeader(header string) (*message.Rule, error) {
	fields := map[string]string{}
	for line := range strings.Lines(header) {
		name, value, _ := strings.Cut(line, ":")
		fields[strings.ToLower(strings.TrimSpace(name))] = strings.TrimSpace(value)
	}
	field := func(name string) string { return fields[strings.ToLower(name)] }
	p.locale, p.sourceLocale = canonical(field("Language")), canonical(field(sourceField))
	p.setRevision(field(revisionField))
	if field(syntaxField) == string(ICU) {
		p.format = ICU
	}
	m := pluralHeader.FindStringSubmatch(field("Plural-Forms"))
	if m == nil || m[1] == "EXPRESSION" {
		return germanic, nil
	}
	return message.ParseRule(m[1])
}

func (e *gettextEntry) record(rule *message.Rule) record {
	r := record{context: e.context, key: e.id, line: e.line, more: &details{note: e.note, comment: e.comment, originalPlural: e.plural}}
	r.more.source.Verbatim = e.verbatim
	switch {
	case e.texts[0] == "":
	case e.fuzzy:
		r.more.withheld = Fuzzy
	case e.plural == "":
		r.text = e.texts[0]
	default:
		r.more.source.Rule = rule
		for _, text := range e.texts {
			r.more.source.Forms = append(r.more.source.Forms, message.Form{Text: text})
		}
	}
	return r
}
