package address

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/weir/weir/i18n/cldr"
	"github.com/weir/weir/internal/web/route"
	"golang.org/x/text/language"
)

// A Locale is one language of the site, and where it is served.
type Locale struct {
	Index  int // in Map.Locales
	Tag    string
	Origin *Origin
	// Prefix starts each of its paths: the origin's base path and, unless the locale is bare, its tag.
	Prefix string
	// Hidden locales can be previewed, but no visitor reaches them and no link names them.
	Hidden bool
	// Pseudo is set for the pseudo-locale of development.
	Pseudo bool

	imitates  string // the tag of the locale whose pages the pseudo-locale has
	name, dir string
	hreflang  string // values between spaces
	pages     *route.Tree[Page]
	moved     route.Tree[Page] // the redirects that name the locale
	home      *Page            // nil if the site has no page at /, where a route of the user's may answer
}

// fold spells a tag as the index of locales has it.
func fold(tag string) string { return strings.ToLower(strings.ReplaceAll(tag, "_", "-")) }

// Locale returns the locale with a tag, which may be in any case and have underscores, or nil.
func (m *Map) Locale(tag string) *Locale {
	if l := m.byTag[tag]; l != nil || len(tag) > m.longestTag {
		return l
	}
	return m.byTag[fold(tag)]
}

func (m *Map) addLocale(tag string) *Locale {
	data := cldr.For(tag)
	l := &Locale{Index: len(m.Locales), Tag: tag, Origin: m.Origins[0], name: cmp.Or(data.Name(), tag), dir: data.Direction()}
	m.Locales, m.longestTag = append(m.Locales, l), max(m.longestTag, len(tag))
	m.byTag[tag], m.byTag[fold(tag)] = l, l
	return l
}

func (b *builder) addLocales() {
	var tags []language.Tag
	for _, tag := range b.config.Locales {
		b.addLocale(tag)
		tags = append(tags, language.Make(tag))
	}
	b.matcher = language.NewMatcher(tags)
	if tag := b.config.Pseudo; tag != "" && b.Locale(tag) == nil {
		l := b.addLocale(tag)
		l.Pseudo, l.name, l.dir = true, "[Pšéûðö]", b.Locales[0].dir
		l.imitates = b.Locales[0].Tag
	}
	b.Public = slices.Clip(b.Locales)
	for _, tag := range b.config.Hidden {
		b.addLocale(tag).Hidden = true
	}
	for _, tag := range slices.Sorted(maps.Keys(b.config.Domains)) {
		if err := b.addDomain(tag, b.config.Domains[tag]); err != nil {
			b.refuse("domains", tag, fmt.Errorf("domains: %s: %w", tag, err))
		}
	}
	if main, first := b.Origins[0], b.Locales[0]; b.config.BareDefault && first.Origin == main {
		if main.bare != nil && main.bare != first {
			b.refuse("bare-default", "", fmt.Errorf("bare-default: domains already serves %s at public-url without a prefix", main.bare.Tag))
		}
		main.bare = first
	}
	for _, l := range b.Locales {
		if l.Prefix = l.Origin.Base; l != l.Origin.bare {
			l.Prefix += "/" + l.Tag
		}
	}
	assignHreflang(b.Public)
}

func (b *builder) addDomain(tag, address string) error {
	o, err := ParseOrigin(address)
	l := b.Locale(tag)
	switch {
	case err != nil:
		return err
	case b.config.PublicURL == "":
		return fmt.Errorf("set public-url too, for the locales that are not served at %s", address)
	case l == nil:
		b.warn("domains", tag, fmt.Errorf("domains: the site has no locale %q", tag))
		return nil
	case l.Hidden:
		return nil
	}
	// Origins that differ only in their scheme could not be told apart by a request's Host.
	same := func(other *Origin) bool { return other.host == o.host && other.port == o.port && other.Base == o.Base }
	if i := slices.IndexFunc(b.Origins, same); i >= 0 {
		o = b.Origins[i]
	} else {
		o.Index, b.Origins = len(b.Origins), append(b.Origins, o)
	}
	if o.bare != nil {
		return fmt.Errorf("%s already serves %s; give each locale a domain or a path of its own", address, o.bare.Tag)
	}
	o.bare, l.Origin = l, o
	return nil
}

// cutSegment splits a path after its first segment.
func cutSegment(path string) (segment, rest string) {
	segment = strings.TrimPrefix(path, "/")
	if end := strings.IndexByte(segment, '/'); end >= 0 {
		return segment[:end], segment[end:]
	}
	return segment, ""
}

// CutLocale splits a path after its locale, which is nil if the first segment names none. Only a preview finds a hidden one.
func (m *Map) CutLocale(path string, preview bool) (*Locale, string) {
	segment, rest := cutSegment(path)
	if l := m.Locale(segment); l != nil && (preview || !l.Hidden) {
		return l, rest
	}
	return nil, path
}

// maxTagLength is more than a language, a script and a region take.
const maxTagLength = 16

// synonym returns the locale that another tag of the same language stands for: he for iw, de for
// de-DE, zh-Hant for zh-TW. Codes of three letters are left out, since many of them are words too.
func (m *Map) synonym(segment string) *Locale {
	if len(segment) < 2 || len(segment) > maxTagLength || len(segment) > 2 && segment[2] != '-' && segment[2] != '_' {
		return nil
	}
	tag, err := language.Parse(segment)
	if err != nil {
		return nil
	}
	_, i, confidence := m.matcher.Match(tag)
	if l := m.Locales[i]; confidence >= language.High && macrolanguage(tag) == macrolanguage(language.Make(l.Tag)) {
		return l
	}
	return nil
}

// macrolanguage is the same for the codes of one language, such as no and nb.
func macrolanguage(tag language.Tag) language.Base {
	tag, _ = language.All.Canonicalize(tag)
	base, _ := tag.Base()
	return base
}
