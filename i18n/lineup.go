package i18n

import (
	"context"
	"io/fs"
	"maps"
	"slices"
	"strings"
	"sync/atomic"

	"golang.org/x/text/language"

	"github.com/weir/weir/i18n/format"
)

// maxTagLength is well above the longest language tag in use.
const maxTagLength = 64

// A lineup is the set of locales that one reading of the files gave.
type lineup struct {
	locales    []string
	slots      []*slot          // in the order of locales
	bySpelling map[string]*slot // canonical and folded
	matcher    language.Matcher
	builtin    map[string]*layer
	problems   []format.Problem
	conventions
}

// A slot is where requests find a locale's table.
type slot struct {
	locale  string
	tag     language.Tag
	chain   []string // the locale and its parents, then the default and its parents
	native  int      // the length of the first of those two parts
	shelves []*shelf // of the offered locales in chain
	table   atomic.Pointer[Table]

	coverage atomic.Pointer[tableCoverage]
}

func fold(tag string) string { return strings.ToLower(strings.ReplaceAll(tag, "_", "-")) }

func (l *lineup) find(tag string) *slot {
	if slot := l.bySpelling[tag]; slot != nil || len(tag) > maxTagLength {
		return slot
	}
	return l.bySpelling[fold(tag)]
}

func (l *lineup) nearest(tag string) *slot {
	if slot := l.find(tag); slot != nil {
		return slot
	}
	if len(tag) <= maxTagLength {
		for _, parent := range ancestry(tag) {
			if slot := l.bySpelling[parent]; slot != nil {
				return slot
			}
		}
	}
	return l.slots[0]
}

// ancestry returns a locale and its parents by CLDR: de-AT, de; but zh-TW, zh-Hant and not zh.
func ancestry(locale string) []string {
	chain := []string{locale}
	for tag := language.Make(locale); !tag.IsRoot(); tag = tag.Parent() {
		if !slices.Contains(chain, tag.String()) {
			chain = append(chain, tag.String())
		}
	}
	return chain
}

// Reload rereads the files on this server only. If it fails, the old messages stay.
func (c *Catalog) Reload(ctx context.Context) error {
	c.reloading.Lock()
	defer c.reloading.Unlock()
	if err := ctx.Err(); err != nil {
		return err
	}
	files, err := load(c.config.Files, format.Options{Format: format.Format(c.config.Format), Default: c.config.Default})
	if err != nil {
		return err
	}
	builtin, err := load(c.config.Builtin, format.Options{})
	if err != nil {
		return err
	}
	for _, problem := range files.Problems {
		c.config.Logger.Warn("part of a catalog file is left out", "problem", problem.Error())
	}
	c.stock(files, builtin)
	return nil
}

func load(files fs.FS, options format.Options) (*format.Catalogs, error) {
	if files == nil {
		return &format.Catalogs{}, nil
	}
	return format.Load(files, options)
}

// stock replaces the files' messages on every shelf, keeps the edits, and swaps in a new lineup.
func (c *Catalog) stock(files, builtin *format.Catalogs) {
	l := &lineup{
		locales: c.listLocales(files), bySpelling: map[string]*slot{}, builtin: map[string]*layer{},
		problems: files.Problems, conventions: conventions{files.SuffixContexts, files.Aliases},
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	names := indexer{index: c.index}
	shelves := map[string]*shelf{}
	for _, locale := range l.locales {
		s := c.shelves[locale]
		if s == nil {
			s = newShelf(locale, c.snapshots != nil)
		}
		next := newLayer(&names, files.Locales[locale])
		next.edits, next.nestings = s.layer.edits, files.Nestings[locale]
		s.layer, shelves[locale] = next, s
	}
	for _, problem := range files.Problems {
		if s := shelves[problem.Locale]; s != nil && !problem.Warning {
			s.layer.broken[names.add(name{problem.Context, problem.Key})] = problem
		}
	}
	for locale, entries := range builtin.Locales {
		l.builtin[locale] = newLayer(&names, entries)
	}
	c.index, c.shelves = names.done(), shelves
	for _, s := range shelves {
		c.renest(s, func(id int) bool { return s.layer.edit(id) != nil || shelves[c.config.Default].layer.edit(id) != nil })
	}
	c.arrange(l)
	c.lineup.Store(l)
}

func (c *Catalog) listLocales(files *format.Catalogs) []string {
	others := append(slices.Collect(maps.Keys(files.Locales)), c.config.Locales...)
	slices.Sort(others)
	others = slices.DeleteFunc(slices.Compact(others), func(locale string) bool { return locale == c.config.Default })
	return append([]string{c.config.Default}, others...)
}

// arrange gives each locale of l its fallback chain and first table.
func (c *Catalog) arrange(l *lineup) {
	var tags []language.Tag
	for _, locale := range l.locales {
		slot := &slot{locale: locale, tag: language.Make(locale), chain: ancestry(locale)}
		slot.native = len(slot.chain)
		for _, fallback := range ancestry(c.config.Default) {
			if !slices.Contains(slot.chain, fallback) {
				slot.chain = append(slot.chain, fallback)
			}
		}
		for _, link := range slot.chain {
			if s := c.shelves[link]; s != nil {
				slot.shelves = append(slot.shelves, s)
			}
		}
		slot.table.Store(c.newTable(l, slot))
		l.slots, tags = append(l.slots, slot), append(tags, slot.tag)
		l.bySpelling[locale], l.bySpelling[fold(locale)] = slot, slot
	}
	l.matcher = language.NewMatcher(tags)
}

// newTable only lists layers, so its cost does not depend on the number of messages. The caller holds mu.
func (c *Catalog) newTable(l *lineup, slot *slot) *Table {
	t := &Table{
		locale: slot.locale, revision: c.position().Revision, generation: generations.Add(1),
		index: c.index, conventions: l.conventions, misses: &c.misses,
	}
	c.addLayers(t, l, slot.chain[:slot.native])
	t.native = len(t.layers)
	c.addLayers(t, l, slot.chain[slot.native:])
	if english := l.builtin["en"]; english != nil && !slices.Contains(t.layers, english) {
		t.layers = append(t.layers, english)
	}
	t.source = slices.Index(t.layers, c.shelves[c.config.Default].layer)
	return t
}

// addLayers adds the site's layers for locales, and then the built-in ones.
func (c *Catalog) addLayers(t *Table, l *lineup, locales []string) {
	for _, locale := range locales {
		if s := c.shelves[locale]; s != nil {
			t.layers = append(t.layers, s.layer)
			if !s.loaded.Load() {
				t.revision = 0
			}
		}
	}
	for _, locale := range locales {
		if builtin := l.builtin[locale]; builtin != nil {
			t.layers = append(t.layers, builtin)
		}
	}
}

// publish lays changes on their shelves, and makes new tables for the locales that use those. The caller holds mu.
func (c *Catalog) publish(changes map[*shelf]map[int]*edit) {
	for s, edits := range changes {
		s.layer = s.layer.with(edits)
	}
	l, touched := c.lineup.Load(), c.renestAll(changes)
	for _, slot := range l.slots {
		if !slices.ContainsFunc(slot.shelves, func(s *shelf) bool { return changes[s] != nil }) {
			continue
		}
		old, next := slot.table.Load(), c.newTable(l, slot)
		// An edit of the default locale need not cost the locales that translate it their cached pages.
		if !slices.ContainsFunc(slot.shelves, func(s *shelf) bool { return differ(old, next, touched[s]) }) {
			next.generation = old.generation
		}
		slot.table.Store(next)
	}
}

// differ reports whether two tables show different messages where edits were made.
func differ(a, b *Table, ids []int) bool {
	for _, id := range ids {
		if firstMessage(a.layers, id) != firstMessage(b.layers, id) {
			return true
		}
	}
	return false
}
