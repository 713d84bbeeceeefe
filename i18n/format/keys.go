package format

import (
	"strings"
	"sync"

	"github.com/weir/weir/i18n/message"
)

type identity struct{ context, key string }

// String joins the two as the keys of [Catalogs.Aliases] do.
func (id identity) String() string {
	if id.context == "" {
		return id.key
	}
	return id.context + contextSeparator + id.key
}

// A keyID is the place of a context and key in a keyTable. Zero is none.
type keyID = uint32

// A keyTable holds once what every locale's files repeat. Later readings of a folder share it, and only add to it.
type keyTable struct {
	mu        sync.Mutex
	ids       map[string]keyID
	names     []identity
	originals map[originalText]*original
}

func newKeyTable() *keyTable {
	return &keyTable{ids: map[string]keyID{}, names: make([]identity, 1), originals: map[originalText]*original{}}
}

// number returns the ids of the records' keys, as key gives them, within a namespace.
func (t *keyTable) number(records []record, namespace string, key func(*record) string) []keyID {
	prefix := ""
	if namespace != "" {
		prefix = namespace + ":"
	}
	ids := make([]keyID, len(records))
	t.mu.Lock()
	defer t.mu.Unlock()
	var id keyID
	for i := range records {
		context, key := records[i].context, key(&records[i])
		// Translations tend to keep the order of their source, which saves hashing the key.
		if id++; int(id) >= len(t.names) || !t.names[id].is(context, prefix, key) {
			id = t.add(identity{context, prefix + key})
		}
		ids[i] = id
	}
	return ids
}

func (id identity) is(context, prefix, key string) bool {
	rest, ok := strings.CutPrefix(id.key, prefix)
	return ok && rest == key && id.context == context
}

func (t *keyTable) add(name identity) keyID {
	id, ok := t.ids[name.String()]
	if !ok {
		joined := strings.Clone(name.String()) // not to hold on to the whole file
		id, t.names = keyID(len(t.names)), append(t.names, identity{joined[:len(name.context)], joined[len(joined)-len(name.key):]})
		t.ids[joined] = id
	}
	return id
}

// find returns the id of a key that has no context, or zero.
func (t *keyTable) find(key string) keyID {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.ids[key]
}

// snapshot returns the names so far, by id.
func (t *keyTable) snapshot() []identity {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.names
}

// originalText is a gettext entry's own text, which the default locale shows where it has no other.
type originalText struct {
	id, plural string
	verbatim   bool
}

type original struct {
	message *message.Message
	text    string // as written, if it does not parse
	err     error
}

// originalsOf parses the msgids of a gettext file, each only once for all the files that have it.
func (t *keyTable) originalsOf(records []record, locale string) []*original {
	parser, _ := message.NewParser(message.Gettext, locale) // the syntax is known
	originals := make([]*original, len(records))
	t.mu.Lock()
	defer t.mu.Unlock()
	for i, r := range records {
		text := originalText{r.key, r.more.originalPlural, r.more.source.Verbatim}
		if t.originals[text] == nil {
			e := gettextEntry{id: text.id, plural: text.plural, verbatim: text.verbatim, texts: []string{text.id, text.plural}}
			own, o := e.record(germanic), &original{}
			if o.message, o.err = own.parse(parser); o.err != nil {
				o.text = own.written()
			}
			t.originals[text] = o
		}
		originals[i] = t.originals[text]
	}
	return originals
}
