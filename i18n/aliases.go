package i18n

import (
	"maps"
	"slices"
)

// A key may have several spellings, such as "title" and "files:title", and which of them the files list changes when a
// site gains a namespace. An edit keeps the spelling that it was stored under, and is laid over the message that this means.

// alias returns the listed name that n is another spelling of.
func (c *conventions) alias(n name) (name, bool) {
	if len(c.aliases) == 0 {
		return n, false
	}
	key, ok := c.aliases[n.String()]
	return name{n.context, key}, ok
}

// canonical returns the name that the files list a message by, so that an edit lands on the message that pages use.
func (t *Table) canonical(n name) name {
	listed, ok := t.alias(n)
	if !ok {
		return n
	}
	id := t.index.id(n)
	if slices.ContainsFunc(t.layers, func(l *layer) bool { return !l.builtin && l.inFiles(id) }) {
		return n
	}
	return listed
}

// homeOf returns the listed name of an edit's message. Where several namespaces have its key, the texts that it was made
// over can show that it belongs to another message than the key finds today.
func (t *Table) homeOf(e *edit) name {
	stored := nameOf(e.Edit)
	listed := t.canonical(stored)
	if e.SourceHash == "" || t.suffixContexts {
		return listed
	}
	fits := func(id int) (source, file bool) {
		return e.SourceHash == digest(t.sourceMessage(id)), e.FileHash == digest(t.layers[0].file(id))
	}
	for _, namespace := range t.files.site.Namespaces {
		other := name{stored.context, namespace + ":" + stored.key}
		if id := t.index.id(other); id >= 0 && other != listed {
			source, file := fits(id)
			if ownSource, ownFile := fits(t.index.id(listed)); source && file && !ownSource && (!ownFile || e.FileHash == "") {
				return other
			}
		}
	}
	return listed
}

// storedName returns the name under which the store keeps the edit of a listed message, or would keep one.
func (t *Table) storedName(listed name) name {
	own := t.layers[0]
	if e := own.edits.at(t.index.id(listed)); e != nil {
		return nameOf(e.Edit)
	}
	if _, taken := own.respelt[listed]; taken {
		for _, namespace := range t.files.site.Namespaces {
			if full := (name{listed.context, namespace + ":" + listed.key}); t.canonical(full) == listed {
				return full
			}
		}
	}
	return listed
}

// byListedName returns a locale's changes under the names that the files list, and what its layer's respelt is to be.
// Of two edits of one message, under two spellings, the later one is in force. The caller holds Catalog.mu.
func (t *Tables) byListedName(locale string, changes map[name]*edit) (listed map[name]*edit, respelt map[name]name) {
	files, respelt := t.files.editableTable(locale), t.layers[locale].respelt
	if len(files.aliases) == 0 {
		return changes, nil
	}
	listed, copied := make(map[name]*edit, len(changes)), false
	for n, e := range changes {
		home, known := respelt[n]
		if !known {
			if home = n; e != nil {
				home = files.homeOf(e)
			}
		}
		if listed[home] = nil; known || home == n {
			continue
		}
		if !copied {
			shared := respelt
			respelt, copied = map[name]name{}, true
			maps.Copy(respelt, shared)
		}
		respelt[n] = home
	}
	stored := t.catalog.edits[locale].byName
	for n := range listed {
		if _, elsewhere := respelt[n]; !elsewhere {
			listed[n] = stored[n]
		}
	}
	for n, home := range respelt {
		if held, changed := listed[home]; changed && stored[n].outranks(held) {
			listed[home] = stored[n]
		}
	}
	return listed, respelt
}

func (e *edit) outranks(other *edit) bool {
	switch {
	case e == nil || other == nil:
		return e != nil
	case e.reverted != other.reverted:
		return other.reverted
	}
	return e.Revision > other.Revision || e.Revision == other.Revision && len(e.Key) > len(other.Key)
}
