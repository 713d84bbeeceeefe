package i18n

import (
	"context"
	"slices"
)

// Coverage counts a locale's messages by status. Translated are those that are not missing.
type Coverage struct {
	Locale     string `json:"locale"`
	Total      int    `json:"total"`
	Translated int    `json:"translated"`
	Missing    int    `json:"missing"`
	Edited     int    `json:"edited"`
	Outdated   int    `json:"outdated"`
	Invalid    int    `json:"invalid"`
	Merged     int    `json:"merged"`
	Conflict   int    `json:"conflict"`
}

// Coverage returns the counts of every locale, the unpublished ones last, of the last good tables if edits cannot be read.
func (ed *Editor) Coverage(ctx context.Context) []Coverage {
	_, _ = ed.latestTables(ctx, "")
	current := ed.catalog.current.Load()
	tables := make([]*Table, len(current.locales))
	for i := range tables {
		tables[i] = current.locales[i].table.Load()
	}
	var all []Coverage
	for _, t := range ed.withOrigins(ctx, tables...) {
		all = append(all, ed.statusesOf(t).coverage())
	}
	return all
}

// A statusSet has a bit for each of allStatuses, and one that says that the message is listed.
type statusSet uint8

const listedBit statusSet = 1 << len(allStatuses)

func bitOf(status Status) statusSet {
	if i := slices.Index(allStatuses[:], status); i >= 0 {
		return 1 << i
	}
	return 0
}

// tableStatuses has the statuses of a table's listed messages, by number. It is immutable.
// Working them out validates and hashes every message, so a successor takes over those that no edit has touched.
type tableStatuses struct {
	table *Table
	sets  []statusSet
}

// statusesOf takes a table that knows its origins.
func (ed *Editor) statusesOf(t *Table) *tableStatuses {
	kept := &ed.catalog.current.Load().editable(t.locale).statuses
	old, next := kept.Load(), &tableStatuses{t, make([]statusSet, len(t.index.names))}
	reusable := old != nil && old.table.files == t.files && old.table.locale == t.locale && old.table.origins == t.origins
	for start := 0; start < len(next.sets); start += chunkSize {
		end := min(start+chunkSize, len(next.sets))
		if reusable && end <= len(old.sets) && slices.EqualFunc(old.table.layers, t.layers, func(a, b *layer) bool { return a.sameChunk(b, start/chunkSize) }) {
			copy(next.sets[start:end], old.sets[start:end])
			continue
		}
		for id := start; id < end; id++ {
			next.sets[id] = t.statusSet(id)
		}
	}
	kept.Store(next)
	return next
}

func (t *Table) statusSet(id int) statusSet {
	if !t.listed(id) {
		return 0
	}
	set := listedBit
	for i, status := range allStatuses {
		if t.is(id, status) {
			set |= 1 << i
		}
	}
	return set
}

// is answers as [Table.is] does.
func (s *tableStatuses) is(id int, status Status) bool {
	if id < 0 || s.sets[id] == 0 {
		return s.table.is(id, status)
	}
	return s.sets[id]&bitOf(status) != 0
}

func (s *tableStatuses) coverage() Coverage {
	var messages [2 * int(listedBit)]int // by their set
	for _, set := range s.sets {
		messages[set]++
	}
	count := func(bit statusSet) (n int) {
		for set, those := range messages {
			if statusSet(set)&bit != 0 {
				n += those
			}
		}
		return n
	}
	c := Coverage{
		Locale: s.table.locale, Total: count(listedBit), Missing: count(bitOf(Missing)), Edited: count(bitOf(Edited)),
		Outdated: count(bitOf(Outdated)), Invalid: count(bitOf(Invalid)), Merged: count(bitOf(Merged)), Conflict: count(bitOf(Conflict)),
	}
	c.Translated = c.Total - c.Missing
	return c
}
