package format

import (
	"fmt"
	"io"
	"strings"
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
	write                func(Document) ([]byte, error)
}{
	JSON: {".json", "application/json", writeJSON},
	PO:   {".po", "text/x-gettext-translation; charset=utf-8", writePO},
	XLF:  {".xlf", "application/xliff+xml", writeXLIFF},
	CSV:  {".csv", "text/csv; charset=utf-8", writeCSV},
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
	// Revision is the catalog's when it was exported. Import sets Exported if the file tells it.
	Revision int64
	Exported bool
	Units    []Unit
	// Blank has the units in which Import found no text to take.
	Blank []Unit
	// Like is a JSON catalog whose nesting, order and indentation exported JSON keeps. Without one the keys are flat.
	Like []byte
}

// Unit is one message, in ICU syntax.
type Unit struct {
	Context, Key string
	// Source is the default locale's text, for translators to read.
	Source string
	// Note is the catalog's note for translators. Export writes it, except in JSON, and Import leaves it out.
	Note string
	// Text is empty if the message is not translated.
	Text     string
	Baseline Baseline
	Withheld Withheld
	// Line is where Import found the unit (in CSV, its row), and Err why its text does not parse, if it does not.
	Line int
	Err  error
}

// Withheld says why Import left out the text that a unit has.
type Withheld uint8

// The reasons.
const (
	Fuzzy        Withheld = iota + 1 // gettext's mark for a guess
	Untranslated                     // XLIFF's state says so, and the target is a copy of the source
)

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
