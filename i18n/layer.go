package i18n

import (
	"github.com/weir/weir/i18n/format"
	"github.com/weir/weir/i18n/message"
)

// A layer is what one locale has of its own, by the index's numbers. It is immutable.
type layer struct {
	files  []*message.Message
	broken map[int]format.Problem // messages in the files that do not parse
	edits  overlay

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

func newLayer(names *indexer, entries []format.Entry) *layer {
	files := make([]*message.Message, 0, len(entries))
	for i, entry := range entries {
		// Translations tend to keep the order of their source, which saves hashing the key.
		id, n := i, name{entry.Context, entry.Key}
		if id >= len(names.names) || names.names[id] != n {
			id = names.add(n)
		}
		if id >= len(files) {
			files = append(files, make([]*message.Message, id+1-len(files))...)
		}
		files[id] = entry.Message
	}
	return &layer{files: files, shown: files, soleFile: soleFile(entries), broken: map[int]format.Problem{}}
}

func soleFile(entries []format.Entry) string {
	if len(entries) == 0 || entries[0].File != entries[len(entries)-1].File {
		return ""
	}
	return entries[0].File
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
func (l *layer) has(id int) bool {
	if l.file(id) != nil || l.edit(id) != nil {
		return true
	}
	_, broken := l.broken[id]
	return broken
}

func (l *layer) with(changes map[int]*edit) *layer {
	next := *l
	next.edits = l.edits.with(changes)
	return &next
}
