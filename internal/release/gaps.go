package release

import (
	"context"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/weir/weir/i18n"
	"github.com/weir/weir/internal/web/address"
	"github.com/weir/weir/render/view"
)

// gaps finds the locales that translate none of a view's messages. The files settle it for most
// locales, once. Only the rest depend on live edits, so a request need not look at every table.
type gaps struct {
	view *view.View

	once    sync.Once
	uses    []view.Use
	inFiles []*address.Locale
	live    atomic.Pointer[liveGaps]
}

// A page waits for the edits of other locales once, and for firstWait in all. After that it only
// starts their loads, or a stalled database would hold it up once for each locale.
const firstWait = time.Second

var noWaiting = func() context.Context {
	ctx, cancel := context.WithCancel(context.Background())
	cancel()
	return ctx
}()

type liveGaps struct {
	generations uint64 // the sum of those of the tables, which grows with every change
	locales     address.LocaleSet
}

// Untranslated returns the locales in which a page would show none of its messages in that language.
// For a view that names no message, they are the locales that have no translation at all.
func (r *Release) Untranslated(p *Page, tables *i18n.Tables) address.LocaleSet {
	if p.gaps == nil {
		return ""
	}
	return p.gaps.locales(r, tables)
}

// AllUntranslated returns a text that changes whenever [Release.Untranslated] does for any page.
func (r *Release) AllUntranslated(tables *i18n.Tables) string {
	var all strings.Builder
	for _, g := range r.gaps {
		all.WriteString(string(g.locales(r, tables)) + "/")
	}
	return all.String()
}

func (g *gaps) locales(r *Release, tables *i18n.Tables) address.LocaleSet {
	g.once.Do(func() { g.readFiles(r) })
	if len(g.inFiles) == 0 {
		return ""
	}
	known, ctx := g.live.Load(), noWaiting
	if known == nil {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(context.Background(), firstWait)
		defer cancel()
	}
	var generations uint64
	for _, l := range g.inFiles {
		generations += tables.Table(ctx, l.Tag).Generation()
	}
	if known != nil && known.generations == generations {
		return known.locales
	}
	found := &liveGaps{generations: generations}
	for _, l := range g.inFiles {
		if !g.translatedIn(tables.Table(noWaiting, l.Tag)) {
			found.locales = found.locales.With(l)
		}
	}
	g.live.Store(found)
	return found.locales
}

func (g *gaps) readFiles(r *Release) {
	g.uses = slices.DeleteFunc(slices.Clone(g.view.Info().Uses), func(use view.Use) bool { return strings.HasPrefix(use.Key, "weir.") })
	if len(g.uses) == 0 && !r.Messages.Table(r.Messages.Default()).TranslatesAny() {
		return // the site's text is not in its catalogs
	}
	for _, l := range r.Public[1:] {
		if !l.Pseudo && !g.translatedIn(r.Messages.Table(l.Tag)) {
			g.inFiles = append(g.inFiles, l)
		}
	}
}

func (g *gaps) translatedIn(table *i18n.Table) bool {
	if len(g.uses) == 0 {
		return table.TranslatesAny()
	}
	return slices.ContainsFunc(g.uses, func(use view.Use) bool { return table.Translates(use.Context, use.Key) })
}
