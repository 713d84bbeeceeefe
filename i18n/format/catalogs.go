package format

import (
	"cmp"
	"iter"
	"maps"
	"slices"

	"github.com/weir/weir/i18n/message"
)

// Catalogs is the content of a folder. Do not modify it.
type Catalogs struct {
	// Locales has each locale's entries under its BCP 47 tag. No context and key occur twice in one locale.
	// [Read] leaves it nil: use [Catalogs.Entries].
	Locales  map[string][]Entry
	Problems []Problem
	// SuffixContexts is true for i18next, where a key in a context is "key_context" or, failing that, "key".
	SuffixContexts bool
	// Aliases maps other spellings of keys to the listed ones: "common:save" to "save", or "title" to "files:title".
	// A spelling that has a context starts with that and U+0004.
	Aliases map[string]string
	// Namespaces lists those of the default locale's files, in order.
	Namespaces []string
	// Nestings has each locale's messages that include others.
	Nestings map[string][]*Nesting

	settings
	keys     *keyTable
	names    []identity // by id
	files    map[string]*parsedFile
	catalogs map[string]*catalog
}

// Tags returns the locales that have a file, in order.
func (c *Catalogs) Tags() []string { return slices.Sorted(maps.Keys(c.catalogs)) }

// Entries yields a locale's messages in the order of its files.
func (c *Catalogs) Entries(locale string) iter.Seq[Entry] {
	return func(yield func(Entry) bool) {
		for _, p := range c.catalog(locale).placements {
			for i, m := range p.shown {
				name := c.names[p.names[i]]
				if m != nil && !yield(Entry{Context: name.context, Key: name.key, Message: m, Note: p.note(i), File: p.file, Line: int(p.lines[i])}) {
					return
				}
			}
		}
	}
}

// Messages returns a locale's messages in the order of its entries if it has them in one slice, and otherwise nil.
// A caller that would keep an equal slice can share this one, and must not modify it.
func (c *Catalogs) Messages(locale string) []*message.Message {
	if placements := c.catalog(locale).placements; len(placements) == 1 {
		return placements[0].shown
	}
	return nil
}

// ListedKey returns the key of the entries that any spelling of a key finds.
func (c *Catalogs) ListedKey(context, key string) string {
	return cmp.Or(c.Aliases[identity{context, key}.String()], key)
}

// Unchanged reports whether a locale has the entries that it had in an earlier result, lines aside.
func (c *Catalogs) Unchanged(locale string, earlier *Catalogs) bool {
	now, then := c.catalog(locale), earlier.catalog(locale)
	return now == then || c.keys == earlier.keys && slices.EqualFunc(now.placements, then.placements, placement.equal)
}

var noCatalog catalog

func (c *Catalogs) catalog(locale string) *catalog { return cmp.Or(c.catalogs[locale], &noCatalog) }
