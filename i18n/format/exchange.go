package format

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"strings"
	"sync/atomic"
	"unicode/utf8"
)

// Codec is a kind of file for exchanging one locale's messages.
type Codec string

// The codecs.
const (
	JSON Codec = "json"
	PO   Codec = "po"
	XLF  Codec = "xliff"
	CSV  Codec = "csv"
)

var codecs = map[Codec]struct {
	extension, mediaType string
	read                 reader
	write                func(Document) ([]byte, error)
}{
	JSON: {".json", "application/json", readJSON, writeJSON},
	PO:   {".po", "text/x-gettext-translation; charset=utf-8", readPO, writePO},
	XLF:  {".xlf", "application/xliff+xml", readXLIFF, writeXLIFF},
	CSV:  {".csv", "text/csv; charset=utf-8", readCSV, writeCSV},
}

// CodecFor returns the codec with that name, or the one for a file name's extension.
func CodecFor(nameOrPath string) (Codec, error) {
	name := strings.ToLower(nameOrPath[strings.LastIndexByte(nameOrPath, '.')+1:])
	for codec, c := range codecs {
		if name == string(codec) || name == c.extension[1:] {
			return codec, nil
		}
	}
	return "", fmt.Errorf("unknown file type %q: use json, po, xliff or csv", nameOrPath)
}

// Extension returns the usual ending of the codec's files, with its dot.
func (c Codec) Extension() string { return codecs[c].extension }

// MediaType returns the Content-Type of the codec's files.
func (c Codec) MediaType() string { return codecs[c].mediaType }

// Document is one locale's messages on their way to or from a file.
type Document struct {
	Locale, SourceLocale string
	// Format is the site's setting. JSON that is exported for another dialect is marked as ICU, so that the site can load it.
	Format Format
	// Revision is the catalog's when it was exported, or 0. JSON does not carry it.
	Revision int64
	Units    []Unit
	// Like is a JSON catalog whose nesting, order and indentation exported JSON keeps. Without one the keys are flat.
	Like []byte
}

// Unit is one message, in ICU syntax.
type Unit struct {
	Context, Key string
	// Source is the default locale's text, for translators to read.
	Source string
	// Text is empty if the message is not translated.
	Text string
	// Line is where Import found the unit, and Err why its text does not parse, if it does not.
	Line int
	Err  error
}

// Export writes a document, or nothing if it fails. Importing the result gives the same contexts, keys and texts.
func Export(w io.Writer, codec Codec, doc Document) error {
	codec, err := CodecFor(string(codec))
	if err != nil {
		return err
	}
	for _, u := range doc.Units {
		if u.Key == "" || strings.Contains(u.Context, contextSeparator) || !utf8.ValidString(u.Context+" "+u.Key+" "+u.Text) {
			return fmt.Errorf("the message %q cannot be exported: it has no key, or is not valid text", u.Key)
		}
	}
	data, err := codecs[codec].write(doc)
	if err != nil {
		return err
	}
	_, err = w.Write(data)
	return err
}

// ImportOptions tells [Import] what to expect.
type ImportOptions struct {
	// Locale may be empty if the file names its own.
	Locale string
	// Format is the dialect of a JSON file that Export did not mark.
	Format Format
}

// Import reads an exported file, or a catalog in that codec, whose messages it converts to ICU.
// It leaves out untranslated and fuzzy units. A file that cannot be read gives a [*FileError].
func Import(r io.Reader, codec Codec, opts ImportOptions) (Document, error) {
	codec, err := CodecFor(string(codec))
	if err = cmp.Or(err, opts.Format.check()); err != nil {
		return Document{}, err
	}
	f := &file{locale: cmp.Or(canonical(opts.Locale), opts.Locale), format: opts.Format}
	doc, err := importFile(r, codecs[codec].read, f)
	if err != nil {
		return Document{}, inFile("", err)
	}
	return doc, nil
}

func importFile(r io.Reader, read reader, f *file) (doc Document, err error) {
	if f.data, err = readAll(r, 0); err != nil {
		return doc, err
	}
	if len(f.data) == 0 {
		return doc, errEmpty
	}
	parts, err := read(f)
	if err = cmp.Or(err, checkDialect(parts)); err != nil {
		return doc, err
	}
	doc = Document{Locale: f.locale, Format: f.format}
	for _, p := range parts {
		doc.Locale, doc.SourceLocale, doc.Revision = cmp.Or(doc.Locale, p.locale), p.sourceLocale, p.revision
		if p.locale != "" && p.locale != doc.Locale {
			return doc, fmt.Errorf("the file is for the locale %s, not %s", p.locale, doc.Locale)
		}
	}
	if doc.Locale == "" {
		return doc, errors.New("the file does not name its locale: give one")
	}
	doc.Units, err = units(parts, doc.Locale)
	return doc, err
}

func units(parts []*part, locale string) (list []Unit, err error) {
	c := compiler{locale: locale, own: newIndex(parts), source: newIndex(nil), borrowed: new(atomic.Int64)}
	lines := map[identity]int{}
	for _, p := range parts {
		parser := c.parser(p)
		for i := range p.records {
			r := &p.records[i]
			if r.empty() {
				continue
			}
			if first, taken := lines[identity{r.context, r.key}]; taken {
				return nil, errorAt(r.line, "the key %q is also on line %d: remove one of them", r.key, first)
			}
			lines[identity{r.context, r.key}] = r.line
			u := Unit{Context: r.context, Key: r.key, Text: r.written(), Line: r.line}
			if r.more != nil {
				u.Source = r.more.note
			}
			m, err := c.resolve(p, r).parse(parser)
			if u.Err = err; err == nil && (p.format != ICU || r.text == "") {
				u.Text = m.ICU()
			}
			if err := c.check(p, r); err != nil {
				return nil, err
			}
			list = append(list, u)
		}
	}
	return list, nil
}
