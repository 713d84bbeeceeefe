package format

import (
	"slices"
	"sync"
	"unique"

	"github.com/weir/weir/i18n/message"
)

// A section is a part whose messages are parsed, stored by column. It holds nothing of the file's bytes, and never
// changes, so that later readings of the folder can share it.
type section struct {
	*part // without its records

	keys      []keyID // as the file spells them
	qualified []keyID // with the namespace
	lines     []uint32
	messages  []*message.Message // nil where untranslated, broken or pending

	// Each of these is nil if no record has one.
	otherKeys []keyID
	notes     []unique.Handle[string]
	originals []*original
	broken    map[int]*original
	pending   map[int]*record // those that need other records, which may be in other files
}

// newSection parses a part. It takes over each message of previous, the file's former sections, that has not changed.
func (l *loader) newSection(p *part, previous []*section) *section {
	// Translation tools write "" for what is not translated yet; Rails uses it for "no separator".
	untranslated := func(r record) bool {
		return r.empty() && p.format != Rails && (p.locale != l.source || p.format == Gettext)
	}
	records := p.records
	if p.records = nil; p.format != Gettext {
		records = slices.DeleteFunc(records, untranslated)
	}
	s := &section{part: p, lines: make([]uint32, len(records)), messages: make([]*message.Message, len(records))}
	s.numberKeys(l.keys, records)
	if p.format == Gettext {
		s.originals = l.keys.originalsOf(records, l.source)
	}
	former := formerMessages(previous, p.locale)
	parser, _ := message.NewParser(message.Syntax(p.format), p.locale) // every Format is a Syntax
	for i := range records {
		r := &records[i]
		s.lines[i] = uint32(r.line)
		if r.more != nil && r.more.comment != "" {
			s.setNote(i, r.more.comment)
		}
		if untranslated(*r) {
			continue
		}
		if r.needsOthers(p.format) {
			put(&s.pending, i, r.detached())
		} else if m, err := r.keep(parser, former(i, s.keys[i])); err != nil {
			put(&s.broken, i, &original{text: r.detached().written(), err: err})
		} else {
			s.messages[i] = m
		}
	}
	s.keys, s.qualified, s.lines = l.columns.share(s.keys), l.columns.share(s.qualified), l.columns.share(s.lines)
	return s
}

// A columnSet lets sections share equal columns, since translations often have their source's keys on the same lines.
type columnSet struct{ byEnds sync.Map }

func (c *columnSet) share(column []uint32) []uint32 {
	if len(column) == 0 {
		return nil
	}
	first, _ := c.byEnds.LoadOrStore([3]uint32{uint32(len(column)), column[0], column[len(column)-1]}, column)
	if slices.Equal(first.([]uint32), column) {
		return first.([]uint32)
	}
	return column
}

func put[K comparable, V any](m *map[K]V, key K, value V) {
	if *m == nil {
		*m = map[K]V{}
	}
	(*m)[key] = value
}

func (s *section) numberKeys(table *keyTable, records []record) {
	key := func(r *record) string { return r.key }
	s.keys = table.number(records, "", key)
	if s.qualified = s.keys; s.namespace != "" {
		s.qualified = table.number(records, s.namespace, key)
	}
	if slices.ContainsFunc(records, func(r record) bool { return r.otherKey() != r.key }) {
		s.otherKeys = table.number(records, "", (*record).otherKey)
	}
}

// formerMessages finds what a key had in the sections of one locale, trying its present place first.
func formerMessages(sections []*section, locale string) func(i int, key keyID) *message.Message {
	sections = slices.DeleteFunc(slices.Clone(sections), func(s *section) bool { return s.locale != locale })
	var moved map[keyID]*message.Message
	return func(i int, key keyID) *message.Message {
		if len(sections) == 0 {
			return nil
		}
		if s := sections[0]; i < len(s.keys) && s.keys[i] == key {
			return s.messages[i]
		}
		if moved == nil {
			moved = make(map[keyID]*message.Message, len(sections[0].keys))
			for _, s := range sections {
				for i, key := range s.keys {
					moved[key] = s.messages[i]
				}
			}
		}
		return moved[key]
	}
}

func (s *section) otherKey(i int) keyID {
	if s.otherKeys == nil {
		return s.keys[i]
	}
	return s.otherKeys[i]
}

func (s *section) setNote(i int, note string) {
	if s.notes == nil {
		s.notes = make([]unique.Handle[string], len(s.lines))
	}
	s.notes[i] = unique.Make(note)
}

func (s *section) note(i int) string {
	if s.notes == nil || s.notes[i] == (unique.Handle[string]{}) {
		return ""
	}
	return s.notes[i].Value()
}
