package address

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/weir/weir/internal/web/route"
	"golang.org/x/text/language"
)

// A Declaration asks for a page.
type Declaration struct {
	Pattern *route.Pattern
	Slugs   map[string]string // by locale; they win over those of the settings
	Locales []string          // in which the page exists; nil means all
}

// A Page is a declared path, and its path in each locale.
type Page struct {
	Index   int // in Map.Pages
	Path    string
	Pattern *route.Pattern

	patterns []*route.Pattern // by locale, and nil where the page does not exist; nil if all are Pattern
	redirect *redirect        // set on what stands for the source of a redirect
}

// A slug is a translated path, with the first locale that uses it.
type slug struct {
	page   *Page
	locale *Locale
}

// in returns the page's path in a locale, without the locale's prefix, or nil.
func (p *Page) in(l *Locale) *route.Pattern {
	if p.patterns == nil {
		return p.Pattern
	}
	return p.patterns[l.Index]
}

// ExistsIn reports whether the page is served in a locale.
func (p *Page) ExistsIn(l *Locale) bool { return p.in(l) != nil }

// Address returns the path of the page in a locale in which it exists, from the root of that locale's origin.
func (p *Page) Address(l *Locale, params []string) string {
	var room [128]byte
	return string(p.in(l).Append(append(room[:0], l.Prefix...), params))
}

func (b *builder) addPages() {
	slugs := map[string]map[string]string{}
	for path, byLocale := range b.config.Slugs {
		slugs["/"+strings.Trim(path, "/")] = byLocale
	}
	var sound []*Page
	for i, d := range b.config.Pages {
		p := &Page{Index: i, Path: d.Pattern.String(), Pattern: d.Pattern}
		b.Pages = append(b.Pages, p)
		err := cmp.Or(b.translate(p, slugs[p.Path], d.Slugs), b.limit(p, d.Locales), addPage(&b.declared, p.Pattern, p))
		delete(slugs, p.Path)
		if err != nil {
			b.refuse("slugs", p.Path, fmt.Errorf("page %s: %w", p.Path, err))
			continue
		}
		sound = append(sound, p)
	}
	for _, path := range slices.Sorted(maps.Keys(slugs)) {
		b.warn("slugs", path, fmt.Errorf("slugs: there is no page %s", path))
	}
	for _, l := range b.Locales {
		b.route(l, sound)
		l.home = homeOf(l, sound)
	}
}

// homeOf returns the page at /. If a locale lacks that, its page with the shortest path stands in.
func homeOf(l *Locale, pages []*Page) (home *Page) {
	if !slices.ContainsFunc(pages, func(p *Page) bool { return p.Path == "/" }) {
		return nil
	}
	for _, p := range pages {
		if p.Pattern.Fixed() && p.ExistsIn(l) && (home == nil || len(p.Path) < len(home.Path)) {
			home = p
		}
	}
	return home
}

// translate picks each locale's slug: its own or, as for messages, that of the language it falls back to.
func (b *builder) translate(p *Page, sources ...map[string]string) error {
	slugs := map[string]*route.Pattern{}
	for _, source := range sources {
		for name, slug := range source {
			tag, err := b.parseTag(name)
			if err != nil {
				return err
			}
			if slugs[tag], err = p.Pattern.Translate(slug); err != nil {
				return err
			}
		}
	}
	if len(slugs) == 0 {
		return nil
	}
	for _, l := range b.Locales {
		tag := fold(l.Tag)
		for slugs[tag] == nil && strings.Contains(tag, "-") {
			tag = tag[:strings.LastIndex(tag, "-")]
		}
		pattern := slugs[tag]
		if pattern == nil || pattern.String() == p.Path {
			pattern = p.Pattern
		}
		p.patterns = append(p.patterns, pattern)
	}
	return nil
}

// limit takes the page out of the locales that are not named. The pseudo-locale follows the default.
func (b *builder) limit(p *Page, names []string) error {
	if names == nil {
		return nil
	}
	kept := make([]*route.Pattern, len(b.Locales))
	for _, name := range names {
		tag, err := b.parseTag(name)
		if err != nil {
			return err
		}
		if l := b.Locale(tag); l != nil {
			kept[l.Index] = p.in(l)
		}
	}
	if last := b.Public[len(b.Public)-1]; last.Pseudo && kept[0] != nil {
		kept[last.Index] = p.Pattern
	}
	p.patterns = kept
	return nil
}

func (b *builder) parseTag(name string) (string, error) {
	if b.tags[name] == "" {
		tag, err := language.Parse(name)
		if err != nil {
			return "", fmt.Errorf("%q is not a locale", name)
		}
		b.tags[name] = fold(tag.String())
	}
	return b.tags[name], nil
}

// route gives l the tree of its paths. Locales that change nothing share the tree of declared paths.
func (b *builder) route(l *Locale, pages []*Page) {
	l.pages = &b.declared
	if !slices.ContainsFunc(pages, func(p *Page) bool { return p.in(l) != p.Pattern }) {
		return
	}
	l.pages = &route.Tree[Page]{}
	var translated []*Page
	for _, p := range pages {
		pattern := p.in(l)
		if pattern == nil {
			continue
		}
		if other := l.pages.Add(pattern, p); other != nil {
			culprit := p
			if pattern == p.Pattern {
				culprit = other
			}
			b.refuse("slugs", culprit.Path, fmt.Errorf("page %s in %s: %s already leads to page %s", p.Path, l.Tag, pattern, other.Path))
		}
		if pattern != p.Pattern {
			translated = append(translated, p)
		}
	}
	for _, p := range translated {
		l.pages.Add(p.Pattern, p) // redirects to the slug, unless the path is some page's slug
		if !l.Hidden {
			b.slugs.Add(p.in(l), &slug{p, l})
		}
	}
}

func addPage(tree *route.Tree[Page], pattern *route.Pattern, p *Page) error {
	if other := tree.Add(pattern, p); other != nil {
		return fmt.Errorf("%s already leads to page %s", pattern, other.Path)
	}
	return nil
}
