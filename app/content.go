package app

import (
	"cmp"
	"context"

	"github.com/weir/weir/internal/release"
	"github.com/weir/weir/internal/web/address"
)

// contentMeter counts all Markdown pages as one route, since a site may have thousands.
const contentMeter = "content/*"

const atomType = "application/atom+xml; charset=utf-8"

// bindContent returns a Markdown page or a feed. Each locale has its own file, which may name its
// own view, so each gets a page of its own: see [page.in]. The caller holds s.mu.
func (s *Site) bindContent(live *liveRelease, source *release.Page, d *declaredPath) (first *page) {
	versions := make([]*page, len(live.Locales))
	for _, l := range live.Locales {
		version := live.Version(source, l)
		if version == nil {
			continue
		}
		p := &page{Page: source, options: d.options, meter: s.meterFor(contentMeter), versions: versions}
		p.get = s.newHandler(live, live.Views.View(version.View), nil, "")
		p.get.data = version.Dot()
		if version.Feed != nil {
			p.unlisted, p.get.info.ContentType = true, atomType
		}
		if d.post != nil {
			p.post = s.newHandler(live, cmp.Or(live.Views.View(d.post.view), p.get.view), d.post.load, d.postLane)
			if p.post.view == p.get.view {
				p.post.data = p.get.data
			}
		}
		p.keptFor = p.cacheLifetime()
		if versions[l.Index] = p; first == nil {
			first = p
		}
	}
	if first.sitemap == nil {
		first.sitemap = func(_ context.Context, add func(SitemapEntry) error) error {
			return add(SitemapEntry{Modified: source.Content.LastChange()})
		}
	}
	return first
}

// in returns the page as a locale has it. l may be nil.
func (p *page) in(l *address.Locale) *page {
	if p.versions == nil || l == nil || p.versions[l.Index] == nil {
		return p
	}
	return p.versions[l.Index]
}
