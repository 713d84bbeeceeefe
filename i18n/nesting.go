package i18n

import (
	"slices"

	"github.com/weir/weir/i18n/format"
	"github.com/weir/weir/i18n/message"
)

// renest brings up to date a shelf's messages that include, with i18next's $t, one that has changed.
// It returns the numbers of those that now differ. The caller holds mu.
func (c *Catalog) renest(s *shelf, changed func(id int) bool) (differing []int) {
	next := *s.layer
	for _, n := range next.nestings {
		id := c.index.id(name{key: n.Key})
		if next.file(id) != n.Message || !c.includes(n, changed) {
			continue
		}
		m := n.With(c.editsOf(s), c.editsOf(c.shelves[c.config.Default]))
		if m == next.shown[id] || m.ICU() == next.shown[id].ICU() {
			continue
		}
		if differing == nil {
			next.shown = slices.Clone(next.shown)
		}
		next.shown[id], differing = m, append(differing, id)
	}
	if differing != nil {
		s.layer = &next
	}
	return differing
}

func (c *Catalog) includes(n *format.Nesting, changed func(id int) bool) bool {
	for key := range n.Includes() {
		if changed(c.index.id(name{key: key})) {
			return true
		}
	}
	return false
}

func (c *Catalog) editsOf(s *shelf) func(key string) *message.Message {
	return func(key string) *message.Message {
		if e := s.layer.edit(c.index.id(name{key: key})); e != nil {
			return e.message
		}
		return nil
	}
}

// renestAll follows changes that are laid already, and returns the numbers that each shelf has a new message for.
func (c *Catalog) renestAll(changes map[*shelf]map[int]*edit) map[*shelf][]int {
	touched, source := map[*shelf][]int{}, changes[c.shelves[c.config.Default]]
	for _, s := range c.shelves {
		own, ok := changes[s]
		if !ok && source == nil {
			continue
		}
		touched[s] = c.renest(s, func(id int) bool {
			_, inOwn := own[id]
			_, inSource := source[id]
			return inOwn || inSource
		})
		for id := range own {
			touched[s] = append(touched[s], id)
		}
	}
	return touched
}
