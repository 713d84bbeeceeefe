package content

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"time"

	"golang.org/x/text/language"
)

// The views that show a page which names no other, and a feed.
const (
	defaultView = "content"
	feedView    = "feed.xml"
)

// Config says what a site makes of its files.
type Config struct {
	Locales []string
	Drafts  bool // serve the pages that are marked as drafts
	RawHTML bool // pass HTML in a page through, rather than show it as text
	// Guarded, if set, reports whether a reader of a feed may be one who must not see a page. Both are declared paths.
	Guarded func(page, feed string) bool
}

// Site gives the addresses that pages link to.
type Site interface {
	// AppendURL appends the address of a declared path, which may have a query, in a locale.
	AppendURL(dst []byte, locale, path string) []byte
	// Leads reports whether a declared path reaches a page.
	Leads(path string, partial bool) bool
	// Asset returns the address of a static file, to be put after Base.
	Asset(name string) (string, error)
	Base(locale string) string
}

// A Set is the pages and feeds of a site in each of its locales. After [Set.Bind] it does not change.
type Set struct {
	Routes   []*Route  // by path
	Warnings []Problem // the files that are not served, and why

	config Config
	site   Site
	byPath map[string]*Route
	lists  map[listKey][]*Page
}

// A Route is one declared path, with what it shows in each locale in which it exists.
type Route struct {
	Path     string
	Versions []Version // in the order of Config.Locales
}

// A Version is a page or a feed in one locale.
type Version struct {
	Locale string
	Slug   string // the whole path in this locale
	View   string
	File   string // what declares it, for errors
	Page   *Page  // nil for a feed
	Feed   *Feed
}

// Dot returns what the version's view shows.
func (v *Version) Dot() any {
	if v.Page != nil {
		return v.Page
	}
	return v.Feed
}

// In returns the route's version in a locale, or nil.
func (r *Route) In(locale string) *Version {
	for i := 0; r != nil && i < len(r.Versions); i++ {
		if r.Versions[i].Locale == locale {
			return &r.Versions[i]
		}
	}
	return nil
}

// New gives each locale its pages: those in its own folder and, as with messages, those of the
// language that it is a variant of. The error joins a [Problem] for each file that cannot have its address.
func New(files *Files, config Config) (*Set, error) {
	s := &Set{config: config, byPath: map[string]*Route{}, lists: map[listKey][]*Page{}}
	byFolder, used := map[string][]*file{}, map[string]bool{}
	for _, f := range files.all {
		name, _ := f.place()
		byFolder[name] = append(byFolder[name], f)
	}
	folders := slices.Sorted(maps.Keys(byFolder))
	var faults []error
	for _, locale := range config.Locales {
		for tag := language.Make(locale); !tag.IsRoot(); tag = tag.Parent() {
			for _, name := range folders {
				if named, err := language.Parse(name); err == nil && named == tag {
					used[name] = true
					for _, f := range byFolder[name] {
						faults = append(faults, s.addPage(f, locale))
					}
				}
			}
		}
	}
	for _, name := range folders {
		if !used[name] {
			s.Warnings = append(s.Warnings, Problem{File: byFolder[name][0].name, Text: whyNotServed(name)})
		}
	}
	for _, route := range s.Routes {
		for i, version := range route.Versions {
			route.Versions[i].Slug = s.slugOf(route.Path, version.Locale)
		}
	}
	s.buildLists()
	s.addFeeds()
	slices.SortFunc(s.Routes, func(a, b *Route) int { return strings.Compare(a.Path, b.Path) })
	return s, errors.Join(faults...)
}

// Bind gives the set the site's addresses, which are built from its routes. Call it once, before any page is shown.
func (s *Set) Bind(site Site) { s.site = site }

// place splits the file's name into its locale's folder and the rest, which starts with a slash.
func (f *file) place() (localeFolder, rest string) {
	name := f.name[len(folder)+1:]
	end := max(strings.IndexByte(name, '/'), 0)
	return name[:end], name[end:]
}

func whyNotServed(localeFolder string) string {
	if _, err := language.Parse(localeFolder); err != nil {
		return "not served: a page belongs in the folder of its locale, such as content/en"
	}
	return fmt.Sprintf("content/%s is not served: the site has no such locale; locales/%[1]s.json would add it", localeFolder)
}

func (s *Set) addPage(f *file, locale string) error {
	if f.draft && !s.config.Drafts {
		return nil
	}
	localeFolder, name := f.place()
	declared, isIndex := pathOf(name)
	if err := checkPath(declared); err != nil {
		return &Problem{File: f.name, Text: err.Error()}
	}
	if other := s.byPath[declared].In(locale); other != nil {
		if otherFolder, _ := other.Page.file.place(); strings.EqualFold(otherFolder, localeFolder) {
			return &Problem{File: f.name, Text: "it is the same page as " + other.File}
		}
		return nil // the locale has a version of its own
	}
	page := &Page{set: s, file: f, locale: locale, path: declared, isIndex: isIndex}
	s.add(declared, Version{Locale: locale, View: cmp.Or(f.view, defaultView), File: f.name, Page: page})
	return nil
}

// slugOf returns the whole path of a page or a folder in a locale. It continues that of the folder above.
func (s *Set) slugOf(declared, locale string) string {
	var own string
	if version := s.byPath[declared].In(locale); version != nil {
		own = version.Page.file.slug
	}
	if strings.HasPrefix(own, "/") || declared == "/" {
		return path.Join("/", own)
	}
	above := path.Dir(declared)
	if above != "/" { // a home page's slug moves only the home page
		above = s.slugOf(above, locale)
	}
	return path.Join(above, cmp.Or(own, path.Base(declared)))
}

func (s *Set) add(declared string, version Version) {
	route := s.byPath[declared]
	if route == nil {
		route = &Route{Path: declared}
		s.Routes, s.byPath[declared] = append(s.Routes, route), route
	}
	route.Versions = append(route.Versions, version)
}

func (s *Set) url(locale, declared string) string {
	return string(s.site.AppendURL(nil, locale, escapePath(declared)))
}

// LastChange is the latest date of any of the route's pages, or zero.
func (r *Route) LastChange() (last time.Time) {
	for _, version := range r.Versions {
		if version.Page != nil && version.Page.file.lastChange().After(last) {
			last = version.Page.file.lastChange()
		}
	}
	return last
}
