package i18n

import (
	"slices"

	"github.com/weir/weir/i18n/format"
	"github.com/weir/weir/i18n/message"
)

// renest brings up to date a locale's messages that include, with i18next's $t, one that has changed.
// It returns the numbers of those that now differ. The caller holds Catalog.mu.
func (t *Tables) renest(locale string, changed func(id int) bool) (differing []int) {
	next := *t.layers[locale]
	for _, n := range next.nestings {
		id := t.index.id(name{key: n.Key})
		if next.file(id) != n.Message || !t.includes(n, changed) {
			continue
		}
		m := n.With(t.editsOf(locale), t.editsOf(t.files.Default()))
		if m == next.shown[id] || m.ICU() == next.shown[id].ICU() {
			continue
		}
		if differing == nil {
			next.shown = slices.Clone(next.shown)
		}
		next.shown[id], differing = m, append(differing, id)
	}
	if differing != nil {
		t.layers[locale] = &next
	}
	return differing
}

func (t *Tables) includes(n *format.Nesting, changed func(id int) bool) bool {
	for key := range n.Includes() {
		if changed(t.index.id(name{key: key})) {
			return true
		}
	}
	return false
}

func (t *Tables) editsOf(locale string) func(key string) *message.Message {
	return func(key string) *message.Message {
		if e := t.layers[locale].edit(t.index.id(name{key: key})); e != nil {
			return e.message
		}
		return nil
	}
}

// renestAll follows changes that are laid already, and returns the numbers that each locale has a new message for.
func (t *Tables) renestAll(changes map[string]map[int]*edit) map[string][]int {
	touched, source := map[string][]int{}, changes[t.files.Default()]
	for locale := range t.layers {
		own, ok := changes[locale]
		if !ok && source == nil {
			continue
		}
		touched[locale] = t.renest(locale, func(id int) bool {
			_, inOwn := own[id]
			_, inSource := source[id]
			return inOwn || inSource
		})
		for id := range own {
			touched[locale] = append(touched[locale], id)
		}
	}
	return touched
}
