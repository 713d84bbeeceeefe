package format

import (
	"bytes"
	"fmt"
	"io"
	"path"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/weir/weir/i18n/message"
)

// file is what a reader is given.
type file struct {
	name   string
	data   []byte
	locale string // as the name tells it, if it does
	// rareLocale is what the name stands for unless the file declares something else.
	rareLocale string
	format     Format
	importing  bool
}

// part is what one file holds for one locale.
type part struct {
	file    string
	locale  string // as the content tells it, if it does
	format  Format // of the messages' syntax
	records []record

	namespace    string // as the path tells it
	sourceLocale string
	exported     bool // by Weir, at that revision
	revision     int64
	baselines    map[uint64]Baseline // by hashName
	blank        []record            // what an import should know of, though a catalog has no use for it
	mismatch     *mismatch
	native       bool // some message could only be in this format
}

// record is a message that is not yet parsed.
type record struct {
	context, key string
	text         string
	line         int
	more         *details // nil if text is all there is
}

type details struct {
	source message.Source
	// originalPlural is gettext's msgid_plural.
	originalPlural string
	// link is the key whose text this one shares, as a symbol does in Rails.
	link string
	// note is the source text that an exchange file shows to translators.
	note     string
	withheld Withheld
	// comment is the file's note for translators.
	comment string
	// otherKey also finds the message.
	otherKey string
	// arguments has the names of XLIFF's placeholders, by their ids.
	arguments map[string]string
	// counts is true for a plural that is given as ICU text.
	counts bool
	err    error
}

// details returns the record's, making them if it has none.
func (r *record) details() *details {
	if r.more == nil {
		r.more = &details{}
	}
	return r.more
}

func (r *record) setComment(text string) {
	if text = strings.TrimSpace(text); text != "" {
		r.details().comment = text
	}
}

// otherKey returns the key itself if there is no other.
func (r *record) otherKey() string {
	if r.more == nil || r.more.otherKey == "" {
		return r.key
	}
	return r.more.otherKey
}

func (r *record) counts() bool {
	return r.more != nil && (r.more.counts || r.more.source.Forms != nil || r.more.source.Ordinals != nil)
}

// detached returns what it takes to parse the record, with copies of its texts: slices would keep the whole file in memory.
func (r *record) detached() *record {
	kept := &record{text: strings.Clone(r.text), line: r.line}
	if r.more == nil {
		return kept
	}
	kept.more = &details{source: r.more.source, link: strings.Clone(r.more.link), arguments: r.more.arguments, err: r.more.err}
	for _, forms := range [][]message.Form{r.more.source.Forms, r.more.source.Ordinals} {
		for i, form := range forms {
			forms[i] = message.Form{Selector: strings.Clone(form.Selector), Text: strings.Clone(form.Text)}
		}
	}
	return kept
}

// keep is parse for a message that is to be stored. It returns former if that says the same.
func (r *record) keep(p *message.Parser, former *message.Message) (*message.Message, error) {
	if r.more == nil || r.more.err == nil && !r.counts() && !r.more.source.Verbatim && r.more.source.Delimiters == [2]string{} {
		return p.Keep(r.text, former)
	}
	m, err := r.detached().parse(p)
	return message.Unchanged(former, m), err
}

func (r *record) source() message.Source {
	if r.more == nil {
		return message.Source{Text: r.text}
	}
	src := r.more.source
	src.Text = r.text
	return src
}

func (r *record) empty() bool {
	return r.text == "" && (r.more == nil || r.more.err == nil && r.more.source.Forms == nil && r.more.source.Ordinals == nil)
}

// written returns the record's text, or that of its forms, for a report.
func (r *record) written() string {
	src := r.source()
	var texts []string
	if src.Text != "" {
		texts = append(texts, src.Text)
	}
	for _, forms := range [][]message.Form{src.Forms, src.Ordinals} {
		for _, form := range forms {
			texts = append(texts, form.Text)
		}
	}
	return strings.Join(texts, " | ")
}

func (r *record) parse(p *message.Parser) (*message.Message, error) {
	switch {
	case r.more == nil:
		return p.Parse(r.text)
	case r.more.err != nil:
		return nil, r.more.err
	}
	return p.Build(r.source())
}

type reader func(f *file) ([]*part, error)

// readerFor returns nil for a file that is not a catalog.
func readerFor(name string) reader {
	switch strings.ToLower(path.Ext(name)) {
	case ".json":
		return readJSON
	case ".arb":
		return readARB
	case ".yaml", ".yml":
		return readYAML
	case ".toml":
		return readTOML
	case ".po", ".pot":
		return readPO
	case ".mo":
		return readMO
	case ".xlf", ".xliff":
		return readXLIFF
	}
	return nil
}

// readAll reads up to MaxFileSize. size is a hint.
func readAll(r io.Reader, size int64) ([]byte, error) {
	if size > MaxFileSize {
		return nil, errLarge
	}
	buf := bytes.NewBuffer(make([]byte, 0, size+bytes.MinRead))
	n, err := buf.ReadFrom(io.LimitReader(r, MaxFileSize+1))
	if n > MaxFileSize {
		return nil, errLarge
	}
	return buf.Bytes(), err
}

// lineFeeds ends every line with a line feed, for formats in which a carriage return can only be written as an escape.
var lineFeeds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// decode returns the text of a file in the charset that it declares, or in UTF-8 if that is "".
func decode(data []byte, charset string) (string, error) {
	decoder := transform.Transformer(transform.Nop)
	if charset != "" && !strings.EqualFold(charset, "utf-8") {
		declared, err := htmlindex.Get(charset)
		if err != nil {
			return "", fmt.Errorf("unknown charset %q", charset)
		}
		decoder = declared.NewDecoder()
	}
	text, _, err := transform.String(unicode.BOMOverride(decoder), string(data))
	if err != nil || !utf8.ValidString(text) {
		valid, _, _ := transform.String(encoding.UTF8Validator, text)
		return "", errorAt(1+strings.Count(valid, "\n"), "the text is not valid UTF-8: save the file as UTF-8")
	}
	return text, nil
}
