package content

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"
	"time"
)

const (
	feedName = "feed.xml"
	// feedLength is how many pages a feed holds. Readers poll it, so it has to stay small.
	feedLength = 20
)

type listKey struct{ locale, folder string }

// List returns the pages below a folder that exist in a locale: the newest first, then those with
// no date by path. A subfolder that has an index page is listed as that page alone. Callers must not change the list.
func (s *Set) List(locale, folder string) []*Page {
	return s.lists[listKey{locale, path.Join("/", folder)}]
}

func (s *Set) buildLists() {
	for _, route := range s.Routes {
		for _, version := range route.Versions {
			for folder := route.Path; folder != "/"; {
				folder = path.Dir(folder)
				key := listKey{version.Locale, folder}
				s.lists[key] = append(s.lists[key], version.Page)
				if s.index(key) != nil {
					break
				}
			}
		}
	}
	for _, list := range s.lists {
		slices.SortFunc(list, func(a, b *Page) int {
			return cmp.Or(b.file.date.Compare(a.file.date), strings.Compare(a.path, b.path))
		})
	}
}

// index returns the version of a folder's index page, or nil.
func (s *Set) index(key listKey) *Version {
	if version := s.byPath[key.folder].In(key.locale); version != nil && version.Page != nil && version.Page.isIndex {
		return version
	}
	return nil
}

// A Feed is the dot of the view that writes a folder's Atom feed.
type Feed struct {
	Folder string
	Index  *Page   // the folder's index page, or nil
	Pages  []*Page // the newest first
}

// Updated is when the last of the pages changed.
func (f *Feed) Updated() time.Time {
	return slices.MaxFunc(f.Pages, func(a, b *Page) int { return a.file.lastChange().Compare(b.file.lastChange()) }).file.lastChange()
}

// addFeeds gives a feed to each list that has pages with a date.
func (s *Set) addFeeds() {
	byLocale := func(a, b listKey) int {
		return slices.Index(s.config.Locales, a.locale) - slices.Index(s.config.Locales, b.locale)
	}
	for _, key := range slices.SortedFunc(maps.Keys(s.lists), byLocale) {
		declared := path.Join(key.folder, feedName)
		list := s.feedPages(s.lists[key], declared)
		if len(list) == 0 || s.byPath[declared].In(key.locale) != nil {
			continue
		}
		version := Version{Locale: key.locale, Slug: declared, View: feedView, File: list[0].file.name}
		version.Feed = &Feed{Folder: key.folder, Pages: list}
		if index := s.index(key); index != nil {
			version.Slug, version.Feed.Index = path.Join(index.Slug, feedName), index.Page
		}
		s.add(declared, version)
	}
}

// feedPages returns the newest pages of a list that have a date, and that every reader of the feed may see.
func (s *Set) feedPages(list []*Page, feed string) (pages []*Page) {
	for _, p := range list {
		if len(pages) == feedLength || p.file.date.IsZero() {
			break
		}
		if s.config.Guarded == nil || !s.config.Guarded(p.path, feed) {
			pages = append(pages, p)
		}
	}
	return pages
}
