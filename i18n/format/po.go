package format

import (
	"bytes"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"
)

// notePrefix starts each comment line of an exported entry that shows the source text.
const notePrefix = "#. Source: "

// baselinePrefix starts the comment that holds an exported entry's [Baseline].
const baselinePrefix = "#. Baseline: "

func readPO(f *file) ([]*part, error) {
	_, header, _ := bytes.Cut(f.data, []byte("msgstr"))
	header, _, _ = bytes.Cut(header, []byte("\nmsgid"))
	var p poParser
	text, err := decode(f.data, charsetOf(header))
	if err != nil {
		return nil, err
	}
	for line := range strings.Lines(lineFeeds.Replace(text)) {
		p.line++
		if err := p.read(strings.TrimSpace(line)); err != nil {
			return nil, errorAt(p.line, "invalid PO: %w", err)
		}
	}
	if err := p.finish(); err != nil {
		return nil, errorAt(p.line, "invalid PO: %w", err)
	}
	return gettextPart(p.entries)
}

type poParser struct {
	line    int
	entries []gettextEntry

	entry    gettextEntry
	notes    []string
	comments []string // from the program's source, for translators
	keyword  string   // the entry's latest, whose value is being read
	value    []byte
}

func (p *poParser) read(line string) error {
	switch {
	case line == "":
		return nil
	case line[0] == '#':
		return p.comment(line)
	case line[0] == '"' && p.keyword != "":
		return p.quoted(line)
	}
	keyword, _, _ := strings.Cut(line, `"`)
	if err := p.start(strings.TrimSpace(keyword)); err != nil {
		return err
	}
	return p.quoted(line[len(keyword):])
}

func (p *poParser) complete() bool { return strings.HasPrefix(p.keyword, "msgstr") }

func (p *poParser) comment(line string) error {
	if p.complete() {
		if err := p.finish(); err != nil {
			return err
		}
	}
	switch {
	case strings.HasPrefix(line, "#~"): // obsolete, and so are the flags before it
		p.entry.fuzzy, p.entry.verbatim, p.entry.baseline, p.notes, p.comments = false, false, "", nil, nil
	case strings.HasPrefix(line+" ", notePrefix):
		p.notes = append(p.notes, line[min(len(notePrefix), len(line)):])
	case strings.HasPrefix(line, baselinePrefix):
		p.entry.baseline = line[len(baselinePrefix):]
	case strings.HasPrefix(line, "#."):
		p.comments = append(p.comments, strings.TrimSpace(line[2:]))
	case strings.HasPrefix(line, "#,"):
		formatted, unformatted := false, false
		for flag := range strings.SplitSeq(line[2:], ",") {
			flag = strings.TrimSpace(flag)
			p.entry.fuzzy = p.entry.fuzzy || flag == "fuzzy"
			if strings.HasSuffix(flag, "-format") {
				denied := strings.HasPrefix(flag, "no-")
				formatted, unformatted = formatted || !denied, unformatted || denied
			}
		}
		p.entry.verbatim = (p.entry.verbatim || unformatted) && !formatted
	}
	return nil
}

// start checks that keyword may follow the one before it.
func (p *poParser) start(keyword string) error {
	if p.complete() && (keyword == "msgctxt" || keyword == "msgid") {
		if err := p.finish(); err != nil {
			return err
		}
	}
	previous := p.keyword
	if err := p.store(); err != nil {
		return err
	}
	var ok bool
	switch keyword {
	case "msgctxt":
		ok = previous == ""
	case "msgid":
		ok, p.entry.line = previous == "" || previous == "msgctxt", p.line
	case "msgid_plural", "msgstr":
		ok = previous == "msgid"
	case "msgstr[" + strconv.Itoa(len(p.entry.texts)) + "]":
		ok = previous == "msgid_plural" || strings.HasPrefix(previous, "msgstr[")
	}
	if p.keyword = keyword; !ok {
		return fmt.Errorf("unexpected %.30q: an entry is msgid and msgstr, or msgid, msgid_plural and msgstr[0], msgstr[1]…", keyword)
	}
	return nil
}

// store gives the value that has been read to its field.
func (p *poParser) store() error {
	if !utf8.Valid(p.value) {
		return errors.New("the escaped bytes before this line are not valid UTF-8")
	}
	value := string(p.value)
	switch p.value = p.value[:0]; {
	case p.keyword == "msgctxt":
		p.entry.context = value
	case p.keyword == "msgid":
		p.entry.id = value
	case p.keyword == "msgid_plural":
		p.entry.plural = value
	case p.complete():
		p.entry.texts = append(p.entry.texts, value)
	}
	return nil
}

func (p *poParser) finish() error {
	if p.keyword == "" {
		return nil
	}
	if !p.complete() {
		return errors.New("the last entry has no msgstr")
	}
	err := p.store()
	p.entry.note, p.entry.comment = strings.Join(p.notes, "\n"), strings.Join(p.comments, "\n")
	p.entries = append(p.entries, p.entry)
	p.entry, p.keyword, p.notes, p.comments = gettextEntry{}, "", nil, nil
	return err
}

// quoted adds the C strings of a line to the value.
func (p *poParser) quoted(text string) error {
	for {
		if !strings.HasPrefix(text, `"`) {
			return errors.New(`expected a string in double quotes; write a quote inside one as \"`)
		}
		for text = text[1:]; !strings.HasPrefix(text, `"`); {
			end := strings.IndexAny(text, `"\`)
			if end < 0 {
				return errors.New("a string is not closed on its line")
			}
			p.value, text = append(p.value, text[:end]...), text[end:]
			if text[0] == '\\' {
				c, length := unescapeC(text[1:])
				if length == 0 {
					return fmt.Errorf("unknown escape %.2s", text)
				}
				p.value, text = append(p.value, c), text[1+length:]
			}
		}
		if text = strings.TrimSpace(text[1:]); text == "" || text[0] == '#' {
			return nil
		}
	}
}

// unescapeC reads what follows a backslash. The length is 0 if that is no escape.
func unescapeC(text string) (c byte, length int) {
	if text == "" {
		return 0, 0
	}
	if i := strings.IndexByte(`ntrabfv"'\?`, text[0]); i >= 0 {
		return "\n\t\r\a\b\f\v\"'\\?"[i], 1
	}
	start, base := 0, 8
	if text[0] == 'x' {
		start, base = 1, 16
	}
	for length = min(3, len(text)); length > start; length-- {
		if n, err := strconv.ParseUint(text[start:length], base, 8); err == nil {
			return byte(n), length
		}
	}
	return 0, 0
}
