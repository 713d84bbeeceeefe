package i18n

import (
	"io/fs"
	"maps"
	"slices"
	"strings"

	"github.com/weir/weir/i18n/format"
)

// Files is the catalog files as they were read at one time. It never changes.
// Only a [Host] needs it: [New] and [Catalog.Reload] read the files by themselves.
type Files struct {
	folder        fs.FS
	format        format.Format
	site, builtin *format.Catalogs

	languages     map[string]bool // from the store; see languageStore
	locales       *localeSet      // those that are offered
	editable      *localeSet      // the same by the same numbers, and then the unpublished ones
	index         *index
	layers        map[string]*layer // of the editable locales, without edits
	builtinLayers map[string]*layer
	tables        []*Table // by the locale's number, without edits
}

// ReadFiles reads and parses the files that config names, and changes nothing. It asks config.Store
// for the locales that were added or unpublished in the editor. What has not changed
// since previous, which may be nil, is shared with it; if nothing has, the result is previous itself.
func ReadFiles(config Config, previous *Files) (*Files, error) {
	config, err := config.resolve()
	if err != nil {
		return nil, err
	}
	if previous == nil {
		previous = &Files{}
	}
	f := &Files{folder: config.Files, format: format.Format(config.Format)}
	options := format.Options{Format: f.format, Default: config.Default, Locales: config.Locales, Previous: previous.site}
	if f.site, err = format.Read(config.Files, options); err != nil {
		return nil, err
	}
	if f.builtin, err = format.Read(config.Builtin, format.Options{Previous: previous.builtin}); err != nil {
		return nil, err
	}
	if f.languages, err = readLanguages(config, previous); err != nil {
		return nil, err
	}
	f.setLocales(config.Default, slices.Concat(config.Locales, f.site.Tags()))
	if f.site == previous.site && f.builtin == previous.builtin && slices.Equal(f.Locales(), previous.Locales()) && maps.Equal(f.languages, previous.languages) {
		return previous, nil
	}
	f.makeLayers(previous)
	for _, l := range f.editable.all {
		f.tables = append(f.tables, f.newTable(l, f.index, f.layers))
	}
	return f, nil
}

// makeLayers keeps the previous numbers of the keys, and with them the layers of unchanged locales,
// unless the default locale's keys have changed: their numbers are the order in which they are listed.
func (f *Files) makeLayers(previous *Files) {
	f.layers, f.builtinLayers = map[string]*layer{}, map[string]*layer{}
	names, kept := indexer{index: &index{}}, map[string]*layer{}
	if previous.index != nil && previous.index.startsWith(f.site.Entries(f.Default())) {
		names.index, kept = previous.index, previous.layers
	}
	for _, locale := range f.editable.names {
		var l *layer
		if old := kept[locale]; old != nil && f.site.Unchanged(locale, previous.site) {
			l = new(*old)
		} else {
			l = newLayer(&names, f.site.Entries(locale), f.layers[f.Default()])
			if shared := f.site.Messages(locale); slices.Equal(shared, l.files) {
				l.files, l.shown = shared, shared
			}
		}
		l.nestings, l.broken = f.site.Nestings[locale], map[int]format.Problem{}
		f.layers[locale] = l
	}
	for _, problem := range f.site.Problems {
		if l := f.layers[problem.Locale]; l != nil && !problem.Warning {
			l.broken[names.add(name{problem.Context, problem.Key})] = problem
		}
	}
	for _, locale := range f.builtin.Tags() {
		l := previous.builtinLayers[locale]
		if len(kept) == 0 || f.builtin != previous.builtin {
			l = newLayer(&names, f.builtin.Entries(locale), nil)
			l.builtin = true
		}
		f.builtinLayers[locale] = l
	}
	f.index = new(*names.done())
	f.index.names = slices.Clip(f.index.names) // each Tables appends names of its own
}

// newTable only lists layers, so its cost does not depend on the number of messages.
func (f *Files) newTable(l *offeredLocale, index *index, layers map[string]*layer) *Table {
	t := &Table{
		locale: l.name, generation: generations.Add(1), files: f, index: index,
		conventions: conventions{f.site.SuffixContexts, f.site.Aliases},
	}
	if strings.Contains(l.name, "-u-") {
		t.transform = l.inOwnCalendar
	}
	add := func(locales []string) {
		for _, from := range []map[string]*layer{layers, f.builtinLayers} {
			for _, locale := range locales {
				if layer := from[locale]; layer != nil {
					t.layers = append(t.layers, layer)
				}
			}
		}
	}
	add(l.chain[:l.native])
	t.native = len(t.layers)
	add(l.chain[l.native:])
	if english := f.builtinLayers["en"]; english != nil && !slices.Contains(t.layers, english) {
		t.layers = append(t.layers, english)
	}
	t.source = slices.Index(t.layers, layers[f.Default()])
	return t
}

// Default returns the default locale.
func (f *Files) Default() string { return f.locales.names[0] }

// Locales returns the offered locales, the default first. Do not modify the result.
func (f *Files) Locales() []string { return f.locales.names }

// Offered returns the files' spelling of tag, ignoring case and taking "_" for "-".
func (f *Files) Offered(tag string) (canonical string, ok bool) {
	if l := f.locales.find(tag); l != nil {
		return l.name, true
	}
	return "", false
}

// Negotiate is [Catalog.Negotiate] among the locales of these files.
func (f *Files) Negotiate(acceptLanguage string) string { return f.locales.negotiate(acceptLanguage) }

// Problems returns what was left out, such as messages that do not parse. Do not modify the result.
func (f *Files) Problems() []format.Problem { return f.site.Problems }

// Catalogs returns the site's files as [format.Read] gave them. Do not modify the result.
func (f *Files) Catalogs() *format.Catalogs { return f.site }

// Table returns a locale's messages without edits. It counts no misses.
func (f *Files) Table(locale string) *Table { return f.tables[f.locales.nearest(locale).number] }

// editableTable is Table for a locale that need not be published.
func (f *Files) editableTable(locale string) *Table {
	return f.tables[f.editable.nearest(locale).number]
}
