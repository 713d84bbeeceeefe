package app

import (
	"cmp"
	"context"
	"net/url"
	"slices"
	"strings"

	"github.com/weir/weir/internal/web/address"
	"github.com/weir/weir/internal/web/route"
	"github.com/weir/weir/internal/web/sitemap"
)

// Purge drops cached pages and shared data on every server: those with one of the tags, and the pages at
// one of the paths. A path with a locale names one page, and one without it that page in every locale.
// One with a :parameter or a final * names every page that it matches. With neither tags nor paths, it drops them all.
func (s *Site) Purge(ctx context.Context, tags, paths []string) error {
	return s.events.Purge(ctx, tags, paths)
}

func (s *Site) purge(tags, paths []string) {
	live := s.release.Load()
	if len(tags)+len(paths) == 0 {
		s.sharedData.PurgeAll()
		s.pages.PurgeAll()
		s.sitemaps.Purge()
	} else {
		all := userTags(tags, nil)
		s.sharedData.Purge(all...)
		for _, path := range paths {
			if all = append(all, live.tagsAt(path)...); strings.HasSuffix(path, sitemap.Path) {
				s.sitemaps.Purge()
			}
		}
		s.pages.Purge(all...)
	}
	for _, l := range live.locales {
		l.forgetErrorPages() // they may show shared data
	}
}

// The caches know users' tags, routes and pages by tags that start with different signs, so that they cannot clash.

func userTags(some, more []string) (all []string) {
	for _, tag := range slices.Concat(some, more) {
		all = append(all, "#"+tag)
	}
	return all
}

func (p *page) routeTag() string { return "=" + p.Path }

// itemTag names a page in every locale.
func (p *page) itemTag(params []string) string { return string(p.Pattern.Append([]byte("@"), params)) }

// pathTags names the destination's route, its page in every locale, and its page in its own locale.
func (d *destination) pathTags() []string {
	everywhere := d.page.itemTag(d.params)
	if d.locale == nil {
		return []string{d.page.routeTag(), everywhere}
	}
	return []string{d.page.routeTag(), everywhere, "@" + d.locale.Tag + everywhere}
}

// tagsAt returns the tags of the pages that a path or a URL leads to, however it is spelt.
func (live *liveRelease) tagsAt(given string) (tags []string) {
	u, err := url.Parse(given)
	if err != nil {
		u = &url.URL{Path: given}
	}
	if live.tables == nil {
		return nil // nothing has been served
	}
	path := "/" + strings.TrimPrefix(u.EscapedPath(), "/")
	if prefix, ok := strings.CutSuffix(path, "*"); ok {
		tags = live.routesBelow(prefix)
	}
	// Even where another page has it as its slug, a declared path names the page that was declared with it.
	tags = append(tags, "@"+cmp.Or(string(route.AppendEncoded(nil, u.Path)), "/"), "="+u.Path)
	for _, at := range live.Origins {
		for _, path := range slices.Compact([]string{path, at.Base + path}) {
			d := live.locate(at, path, false)
			if d.page == nil {
				continue
			}
			if u.Host == "" && !live.Locate(at, path, false).Prefixed {
				d.locale = nil
			}
			named := d.pathTags()
			if slices.ContainsFunc(d.params, func(value string) bool { return value[0] == ':' || strings.HasSuffix(value, "*") }) {
				named = named[:1]
			}
			tags = append(tags, named[len(named)-1])
		}
	}
	return tags
}

// routesBelow returns the tags of the routes that have a page whose declared or translated path starts with prefix.
func (live *liveRelease) routesBelow(prefix string) (tags []string) {
	for _, p := range live.pages {
		params := make([]string, len(p.Pattern.Names()))
		for i, name := range p.Pattern.Names() {
			params[i] = ":" + name
		}
		translated := func(l *locale) bool {
			if !p.ExistsIn(l.Locale) {
				return false
			}
			path, _ := route.Decode(p.Address(l.Locale, params))
			pattern, err := route.Parse(path)
			return err == nil && address.Reaches(prefix, true, pattern)
		}
		if address.Reaches(prefix, true, p.Pattern) || slices.ContainsFunc(live.locales, translated) {
			tags = append(tags, p.routeTag())
		}
	}
	return tags
}
