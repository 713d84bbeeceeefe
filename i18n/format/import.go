package format

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"path"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/weir/weir/i18n/message"
)

// ErrFileType means that nothing reads files of a type.
var ErrFileType = errors.New("unknown file type")

// ImportOptions tells [Import] what to expect. Every field may be left out.
type ImportOptions struct {
	// Locale is needed unless the file or its Name tells it.
	Locale string
	Name   string
	// Format is the dialect of a file that Export did not mark.
	Format Format

	// Offered returns the site's locale for a tag in the file, such as "de" for "de-DE", or "" if it has none.
	Offered func(tag string) string
	// Included returns the site's ICU text for a key that the file includes with $t but lacks, or "".
	Included func(locale, key string) string
	// Template returns the default locale's ARB file, which has the formats of the placeholders.
	Template func() []byte
}

// Import reads an exported file, or any catalog, whose messages it converts to ICU. The codec may also
// be another extension, or a file's name. A file that cannot be read gives a [*FileError].
func Import(r io.Reader, codec Codec, opts ImportOptions) (Document, error) {
	read, err := importReader(string(codec))
	if err = cmp.Or(err, opts.Format.check()); err != nil {
		return Document{}, err
	}
	if opts.Offered == nil {
		opts.Offered = func(tag string) string { return tag }
	}
	doc, err := importFile(r, read, opts)
	if err != nil {
		return Document{}, inFile("", err)
	}
	return doc, nil
}

func importReader(nameOrPath string) (reader, error) {
	extension := strings.ToLower(path.Ext("." + nameOrPath))
	if extension == ".csv" || extension == ".tsv" || extension == ".txt" {
		return readCSV, nil
	}
	if read := readerFor(extension); read != nil {
		return read, nil
	}
	return nil, fmt.Errorf("%w %q: use a spreadsheet or a catalog, such as csv, xliff, po or json", ErrFileType, nameOrPath)
}

func importFile(r io.Reader, read reader, opts ImportOptions) (doc Document, err error) {
	f := &file{name: opts.Name, locale: cmp.Or(canonical(opts.Locale), opts.Locale, opts.localeOfName()), format: opts.Format, importing: true}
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
		doc.SourceLocale, doc.Revision, doc.Exported = p.sourceLocale, p.revision, p.exported
		if p.locale == "" {
			continue
		}
		locale := cmp.Or(opts.Offered(p.locale), p.locale)
		if doc.Locale = cmp.Or(doc.Locale, locale); locale != doc.Locale {
			return doc, fmt.Errorf("the file is for the locale %s, not %s", p.locale, doc.Locale)
		}
	}
	if doc.Locale == "" {
		return doc, errors.New("the file does not name its locale: give one")
	}
	err = doc.addUnits(parts, opts)
	return doc, err
}

// localeOfName looks at the file's own name and then at its folder's. Those above say nothing about it.
func (opts ImportOptions) localeOfName() string {
	name := path.Base(opts.Name)
	for _, name := range []string{name, path.Base(path.Dir(opts.Name)) + "/" + name} {
		if tag := locate([]string{name}, "", nil)[0].hint(); tag != "" && opts.Offered(tag) != "" {
			return opts.Offered(tag)
		}
	}
	return ""
}

func (doc *Document) addUnits(parts []*part, opts ImportOptions) error {
	c := compiler{locale: doc.Locale, own: newIndex(parts), source: opts.siteIndex(parts, doc.Locale), borrowed: new(atomic.Int64)}
	lines := map[identity]int{}
	for _, p := range parts {
		p.namespace = Namespace(opts.Name)
		parser := c.parser(p)
		for _, r := range slices.Concat(p.records, p.blank) {
			u := Unit{Context: r.context, Key: r.key, Text: r.written(), Line: r.line, Baseline: p.baselines[hashName(r.context, r.key)]}
			if r.more != nil {
				u.Source, u.Withheld = r.more.note, r.more.withheld
			}
			if r.empty() {
				doc.Blank = append(doc.Blank, u)
				continue
			}
			if first, taken := lines[identity{r.context, r.key}]; taken {
				return errorAt(r.line, "the key %q is also on line %d: remove one of them", r.key, first)
			}
			lines[identity{r.context, r.key}] = r.line
			m, err := c.resolve(p, &r).parse(parser)
			if u.Err = err; err == nil && (p.format != ICU || r.text == "") {
				u.Text = m.ICU()
			}
			if err := c.check(p, &r); err != nil {
				return err
			}
			doc.Units = append(doc.Units, u)
		}
	}
	return nil
}

// siteIndex finds what the file's messages would take from the site's other files.
func (opts ImportOptions) siteIndex(parts []*part, locale string) index {
	if opts.Template != nil && slices.ContainsFunc(parts, func(p *part) bool { return p.format == ARB }) {
		template, _ := readARB(&file{data: opts.Template()}) // without one, the file's own formats have to do
		return newIndex(template)
	}
	return func(key string) *record {
		if opts.Included == nil {
			return nil
		}
		if text := opts.Included(locale, key); text != "" {
			return &record{key: key, text: text, more: &details{source: message.Source{ICU: true}}}
		}
		return nil
	}
}
