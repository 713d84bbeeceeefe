package i18n

import (
	"iter"
	"slices"

	"github.com/weir/weir/i18n/format"
	"github.com/weir/weir/i18n/message"
)

// A layer is what one locale has of its own, by the index's numbers. It is immutable.
type layer struct {
	files   []*message.Message
	broken  map[int]format.Problem // messages in the files that do not parse
	notes   map[int]string         // for translators; a translation has only those that differ from its source's
	builtin bool

	edits   overlay
	respelt map[name]name // the listed names of the edits that are stored under another

	soleFile string // the name of the locale's file, if it has just one
	nestings []*format.Nesting
	shown    []*message.Message // files, with the edits of the keys that they include
}

// An edit is an [Edit] as the catalog holds it.
type edit struct {
	Edit
	message *message.Message // nil if reverted or broken
	err     error            // why it is broken: it does not parse, or does not fit the files
	// A reverted edit stays as a marker, so that an older event cannot bring it back.
	reverted bool
}

func parseEdit(e Edit) *edit {
	m, err := message.Parse(message.Syntax(e.Syntax), e.Text, e.Locale)
	if err != nil {
		return &edit{Edit: e, err: err}
	}
	return &edit{Edit: e, message: m}
}

func nameOf(e Edit) name { return name{e.Context, e.Key} }

// newLayer numbers a locale's entries. source is the default locale's layer, unless this is it.
func newLayer(names *indexer, entries iter.Seq[format.Entry], source *layer) *layer {
	l := &layer{notes: map[int]string{}}
	if source != nil {
		l.files = make([]*message.Message, 0, len(source.files))
	}
	id, count := -1, 0
	for entry := range entries {
		// Translations tend to keep the order of their source, which saves hashing the key.
		if n := (name{entry.Context, entry.Key}); id+1 < len(names.names) && names.names[id+1] == n {
			id++
		} else {
			id = names.add(n)
		}
		if id >= len(l.files) {
			l.files = append(l.files, make([]*message.Message, id+1-len(l.files))...)
		}
		l.files[id] = entry.Message
		if entry.Note != "" && (source == nil || source.notes[id] != entry.Note) {
			l.notes[id] = entry.Note
		}
		if count++; count == 1 {
			l.soleFile = entry.File
		} else if l.soleFile != entry.File {
			l.soleFile = ""
		}
	}
	l.shown = l.files
	return l
}

func (l *layer) file(id int) *message.Message {
	if uint(id) < uint(len(l.files)) {
		return l.files[id]
	}
	return nil
}

// edit returns the edit in force, if any.
func (l *layer) edit(id int) *edit {
	if e := l.edits.at(id); e != nil && !e.reverted {
		return e
	}
	return nil
}

// message returns what the layer shows: the edit, or else the file's text.
func (l *layer) message(id int) *message.Message {
	if e := l.edits.at(id); e != nil && e.message != nil {
		return e.message
	}
	if uint(id) < uint(len(l.shown)) {
		return l.shown[id]
	}
	return nil
}

// has reports whether the layer says anything about a message, even something broken.
func (l *layer) has(id int) bool { return l.inFiles(id) || l.edit(id) != nil }

func (l *layer) inFiles(id int) bool {
	if l.file(id) != nil {
		return true
	}
	_, broken := l.broken[id]
	return broken
}

// sameChunk reports whether two layers of the same files show and have edited the same in one chunk of numbers.
func (l *layer) sameChunk(other *layer, i int) bool {
	shown := func(l *layer) []*message.Message {
		return l.shown[min(i*chunkSize, len(l.shown)):min((i+1)*chunkSize, len(l.shown))]
	}
	return l == other || l.edits.chunk(i) == other.edits.chunk(i) && slices.Equal(shown(l), shown(other))
}

func (l *layer) with(changes map[int]*edit) *layer {
	next := *l
	next.edits = l.edits.with(changes)
	return &next
}
