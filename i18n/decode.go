package i18n

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"golang.org/x/text/language"

	"github.com/weir/weir/i18n/format"
)

// decode reads an imported file as the site would read it in its locales folder.
func (ed *Editor) decode(r io.Reader, options ImportOptions) (doc format.Document, err error) {
	if options.Locale != "" {
		if options.Locale, err = ed.catalog.editable(options.Locale); err != nil {
			return doc, err
		}
	}
	files := ed.catalog.files()
	source := files.Table(files.Default())
	doc, err = format.Import(r, format.Codec(cmp.Or(options.Format, options.Name)), format.ImportOptions{
		Locale: options.Locale, Name: options.Name, Format: files.format,
		Offered:  func(tag string) string { return files.editable.counterpart(tag, options.Locale) },
		Template: func() []byte { return source.readSoleFile(".arb", source.layers[0]) },
		Included: func(locale, key string) string {
			return text(files.tables[files.editable.nearest(locale).number].Lookup("", key))
		},
	})
	if err != nil {
		return doc, fmt.Errorf("%w: %w", ErrBadFile, err)
	}
	return doc, nil
}

// counterpart returns the locale that a translator's tool means by tag, or "". Tools insist on
// a region, and so send de-DE for de. If several would do, wanted is preferred.
func (s *localeSet) counterpart(tag, wanted string) string {
	if l := s.find(tag); l != nil {
		return l.name
	}
	for _, name := range slices.Concat([]string{wanted}, s.names) {
		if name != "" && likely(name) == likely(tag) {
			return name
		}
	}
	if l := s.nearest(tag); slices.Contains(ancestry(tag), l.name) {
		return l.name
	}
	if slices.Contains(ancestry(wanted), tag) {
		return wanted
	}
	return ""
}

// likely returns a tag with the script and region that it most likely stands for.
func likely(name string) string {
	tag := language.Make(name)
	base, _ := tag.Base()
	script, _ := tag.Script()
	region, _ := tag.Region()
	return fmt.Sprint(base, script, region)
}

// namespaceFor returns the prefix, such as "common:", that an imported file's keys lack. The file's
// name tells it if it can, and otherwise it is the one under which the site knows the most of them.
func (t *Table) namespaceFor(doc format.Document, fileName string) (string, error) {
	namespaces := t.files.site.Namespaces
	if named := format.Namespace(fileName); doc.Exported || len(namespaces) == 0 {
		return "", nil
	} else if named != "" && slices.Contains(namespaces, named) {
		return named + ":", nil
	}
	known := map[string]int{}
	for _, namespace := range slices.Concat([]string{""}, namespaces) {
		prefix := strings.TrimPrefix(namespace+":", ":")
		known[prefix] = 0
		for _, unit := range doc.Units {
			if t.knows(t.index.id(t.canonical(name{unit.Context, prefix + unit.Key}))) {
				known[prefix]++
			}
		}
	}
	most := slices.Max(slices.Collect(maps.Values(known)))
	best := slices.DeleteFunc(slices.Clone(namespaces), func(namespace string) bool { return namespace == "" || known[namespace+":"] < most })
	switch {
	case most > 0 && len(best) == 1:
		return best[0] + ":", nil
	case known[""] == most:
		return "", nil
	}
	return "", fmt.Errorf("%w: its keys fit the namespaces %s alike: give it the name of one, such as %s.json", ErrBadFile, strings.Join(best, " and "), best[0])
}
