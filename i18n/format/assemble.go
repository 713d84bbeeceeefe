package format

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/weir/weir/i18n/message"
)

// A placement is a section as one reading of the folder uses it. Its columns are the section's own unless they differ.
type placement struct {
	*section
	names []keyID
	shown []*message.Message // with the pending messages, and without those that another record overrides
}

func (p placement) equal(other placement) bool {
	return p.file == other.file && slices.Equal(p.names, other.names) && slices.Equal(p.shown, other.shown) && slices.Equal(p.notes, other.notes)
}

func (p *placement) show(i int, m *message.Message) {
	if &p.shown[0] == &p.messages[0] {
		p.shown = slices.Clone(p.shown)
	}
	p.shown[i] = m
}

// A catalog is one locale's messages. It never changes once it is assembled.
type catalog struct {
	sections   []*section
	placements []placement // of the sections and, for the default locale, of gettext's msgids
	problems   []Problem
	nestings   []*Nesting
	borrowed   int64

	spots []spot // by name, only while records are parsed that may refer to it
}

// A spot is a record among a catalog's placements, which are counted from 1.
type spot struct{ placement, record int32 }

// An assembler puts the sections of a folder together.
type assembler struct {
	*namer
	*loader
	aliases  map[string]string
	borrowed atomic.Int64
	scratch  sync.Pool // of *[]spot, by name, which one locale leaves to the next
}

// assemble names every locale's messages, parses those that need others, and settles keys that are defined twice.
// A locale whose files are unchanged is taken over, unless the default locale's have changed.
func (l *loader) assemble(c *Catalogs, byLocale map[string][]*section) error {
	a := assembler{loader: l, namer: newNamer(c.names, byLocale[l.source], byLocale)}
	a.scratch.New = func() any { return new(make([]spot, len(a.names))) }
	tags := slices.DeleteFunc(slices.Sorted(maps.Keys(byLocale)), func(tag string) bool { return tag == l.source })
	tags = slices.Insert(tags, 0, l.source)
	sameSource := len(byLocale[l.source]) > 0 && slices.Equal(l.previous.catalog(l.source).sections, byLocale[l.source])
	catalogs, fresh := make([]*catalog, len(tags)), make([]bool, len(tags))
	inParallel(len(tags), func(i int) {
		catalogs[i] = l.previous.catalog(tags[i])
		if fresh[i] = i == 0 || !sameSource || !slices.Equal(catalogs[i].sections, byLocale[tags[i]]); fresh[i] {
			catalogs[i] = a.place(byLocale[tags[i]])
		}
		a.borrowed.Add(catalogs[i].borrowed)
	})
	placements := make([][]placement, len(tags))
	for i := range catalogs {
		placements[i] = catalogs[i].placements
	}
	source := catalogs[0]
	source.placements = append(source.placements, a.standIns(placements)...)
	a.aliases = a.namer.aliases(placements)

	errs := make([]error, len(tags))
	errs[0] = a.finish(source, tags[0], source)
	inParallel(len(tags), func(i int) {
		if i > 0 && fresh[i] {
			errs[i], catalogs[i].spots = a.finish(catalogs[i], tags[i], source), nil
		}
	})
	c.Aliases, source.spots = a.aliases, nil
	c.Namespaces = slices.DeleteFunc(slices.Sorted(maps.Keys(a.namespaces)), func(namespace string) bool { return namespace == "" })
	for i, tag := range tags {
		if len(catalogs[i].placements) > 0 {
			c.catalogs[tag], c.Nestings[tag] = catalogs[i], catalogs[i].nestings
		}
	}
	return cmp.Or(errs...)
}

func (a *assembler) place(sections []*section) *catalog {
	c := &catalog{sections: sections}
	for i, names := range a.name(sections) {
		c.placements = append(c.placements, placement{sections[i], names, sections[i].messages})
	}
	return c
}

// standIns returns the msgids that the default locale, which comes first, has no text for: gettext shows those as they are.
func (a *assembler) standIns(locales [][]placement) (standIns []placement) {
	known := make([]bool, len(a.names))
	for _, p := range locales[0] {
		for i, name := range p.names {
			known[name] = known[name] || p.messages[i] != nil || p.pending[i] != nil || p.broken[i] != nil
		}
	}
	for _, p := range slices.Concat(locales...) {
		s := &section{part: &part{file: p.file, locale: a.source, format: Gettext}}
		for i, o := range p.originals {
			if known[p.names[i]] {
				continue
			}
			if known[p.names[i]] = true; o.err != nil {
				put(&s.broken, len(s.keys), o)
			}
			s.keys, s.lines, s.messages = append(s.keys, p.names[i]), append(s.lines, p.lines[i]), append(s.messages, o.message)
			if p.notes != nil {
				s.notes = append(s.notes, p.notes[i])
			}
		}
		if s.keys != nil {
			standIns = append(standIns, placement{s, s.keys, s.messages})
		}
	}
	return standIns
}

// finish parses a catalog's pending records and reports its problems, in the order of its files.
func (a *assembler) finish(c *catalog, locale string, source *catalog) error {
	if c == source || slices.ContainsFunc(c.placements, func(p placement) bool { return p.pending != nil }) {
		c.findSpots(len(a.names))
	}
	compiler := compiler{locale: locale, own: a.index(c), source: a.index(source), borrowed: &a.borrowed}
	scratch := a.scratch.Get().(*[]spot)
	defer a.scratch.Put(scratch)
	former, first := a.formerPending(locale), *scratch
	clear(first)
	for j := range c.placements {
		p := &c.placements[j]
		parser := compiler.parser(p.part)
		for i, id := range p.names {
			name, failed := a.names[id], p.broken[i]
			if r := p.pending[i]; r != nil {
				named := *r
				named.key = name.key
				if m, err := compiler.compile(p.part, &named, parser, former[id]); err != nil {
					failed = &original{text: r.written(), err: err}
				} else {
					p.show(i, m)
				}
				if err := compiler.check(p.part, r); err != nil {
					return err
				}
			}
			if failed != nil {
				c.problems = append(c.problems, Problem{locale, name.context, name.key, failed.text, p.file, int(p.lines[i]), failed.err, false})
			} else if here := (spot{int32(j + 1), int32(i)}); p.shown[i] != nil && first[id].placement == 0 {
				first[id] = here
			} else if p.shown[i] != nil {
				first[id] = c.override(locale, name, first[id], here)
			}
		}
	}
	c.nestings, c.borrowed = compiler.nestings, compiler.charged
	return nil
}

func (c *catalog) findSpots(names int) {
	c.spots = make([]spot, names)
	for j, p := range c.placements {
		for i, name := range p.names {
			if p.shown[i] != nil || p.pending[i] != nil {
				c.spots[name] = spot{int32(j + 1), int32(i)}
			}
		}
	}
}

// override settles a key that is defined twice, and returns the record that is used.
// gettext takes the first catalog that has a message; the other libraries let later ones override.
func (c *catalog) override(locale string, name identity, earlier, later spot) spot {
	kept, lost := later, earlier
	if c.placements[later.placement-1].format == Gettext {
		kept, lost = earlier, later
	}
	k, l := &c.placements[kept.placement-1], &c.placements[lost.placement-1]
	if text := l.shown[lost.record].ICU(); text != k.shown[kept.record].ICU() {
		err := fmt.Errorf("the key is also defined at %s, whose text is used", place(k.file, int(k.lines[kept.record])))
		c.problems = append(c.problems, Problem{locale, name.context, name.key, text, l.file, int(l.lines[lost.record]), err, true})
	}
	l.show(int(lost.record), nil)
	return kept
}

// index finds a catalog's records by any spelling of their keys. One that is parsed already comes as its ICU text.
func (a *assembler) index(c *catalog) index {
	return func(key string) *record {
		id := a.keys.find(key)
		if int(id) >= len(c.spots) || c.spots[id].placement == 0 {
			id = a.keys.find(a.aliases[key])
		}
		if int(id) >= len(c.spots) || c.spots[id].placement == 0 {
			return nil
		}
		s, i := c.placements[c.spots[id].placement-1].section, int(c.spots[id].record)
		if r := s.pending[i]; r != nil {
			return &record{key: a.names[id].key, text: r.text, more: r.more}
		}
		m := s.messages[i]
		counts := slices.ContainsFunc(m.Args(), func(arg message.Arg) bool { return arg.Kind == message.ArgPlural })
		return &record{key: a.names[id].key, text: m.ICU(), more: &details{source: message.Source{ICU: true}, counts: counts}}
	}
}

// formerPending returns what the locale's pending records gave in the previous reading.
func (a *assembler) formerPending(locale string) (former map[keyID]*message.Message) {
	for _, p := range a.previous.catalog(locale).placements {
		for i := range p.pending {
			put(&former, p.names[i], p.shown[i])
		}
	}
	return former
}
