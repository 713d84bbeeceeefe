package app

import (
	"sync/atomic"

	"github.com/weir/weir/internal/web/address"
	"github.com/weir/weir/render/view"
)

// linkMemo keeps the links of a page without parameters, which its view can then fold into its bytes.
type linkMemo struct {
	allowed bool
	slots   atomic.Pointer[[]atomic.Pointer[memoizedLinks]] // by origin and locale
}

type memoizedLinks struct {
	view.Links
	untranslated address.LocaleSet
}

// slot returns where the links for a request are kept, or nil if they are not.
func (m *linkMemo) slot(d *destination, origin, origins int) *atomic.Pointer[memoizedLinks] {
	if !m.allowed {
		return nil
	}
	locales := len(d.release.locales)
	if m.slots.Load() == nil {
		m.slots.CompareAndSwap(nil, new(make([]atomic.Pointer[memoizedLinks], origins*locales)))
	}
	return &(*m.slots.Load())[origin*locales+d.locale.Index]
}

// memoizeLinks picks the pages whose links are kept. Each costs a compiled view per locale, so
// pages that share a view are left out.
func (live *liveRelease) memoizeLinks() {
	users := map[*view.View]int{}
	for _, p := range live.pages {
		users[p.get.view]++
	}
	for _, p := range live.pages {
		p.links.allowed = p.Pattern.Fixed() && users[p.get.view] == 1
	}
}

// maxMemoizedLinks bounds the links that a release keeps, at about 200 bytes each. They grow with
// the square of the locales, and a crawler would otherwise fill them all.
const maxMemoizedLinks = 20_000

type linkBudget struct{ used atomic.Int64 }

func (b *linkBudget) take(links int) bool {
	return b.used.Load() < maxMemoizedLinks && b.used.Add(int64(links)) <= maxMemoizedLinks
}
