package app

import (
	"cmp"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/gofiber/fiber/v2"
	"github.com/weir/weir/app/internal/pseudo"
	"github.com/weir/weir/i18n"
	"github.com/weir/weir/i18n/cldr"
	"github.com/weir/weir/internal/web/encoded"
	"github.com/weir/weir/internal/web/route"
	"github.com/weir/weir/render"
)

const (
	// choiceQuery, as the whole query of a page's URL, says that the visitor has chosen its language.
	choiceQuery    = "lang"
	choiceCookie   = "weir_lang"
	choiceLifetime = 365 * 24 * 60 * 60
)

// locale is one language of an edition.
type locale struct {
	index     int
	tag       string
	name, dir string
	prefix    string // "/pl", or empty for a bare default
	pages     *route.Tree[page]

	// notFound and busy are rendered once per table: a flood asks for little else.
	notFound perTable[*encoded.Body]
	busy     perTable[*render.BusyPage]

	isPseudo bool
	pseudo   perTable[*i18n.Table]
}

// perTable keeps what was made from a table until another table takes its place.
type perTable[T any] struct{ last atomic.Pointer[madeFrom[T]] }

type madeFrom[T any] struct {
	table *i18n.Table
	value T
}

func (p *perTable[T]) of(table *i18n.Table, build func(*i18n.Table) T) T {
	made := p.last.Load()
	if made == nil || made.table != table {
		made = &madeFrom[T]{table, build(table)}
		p.last.Store(made)
	}
	return made.value
}

// buildLocales returns the locales, and an index of them by tag as written and in lower case.
func (s *Site) buildLocales() ([]*locale, map[string]*locale) {
	var locales []*locale
	for i, tag := range s.catalog.Locales() {
		data := cldr.For(tag)
		locales = append(locales, &locale{index: i, tag: tag, name: cmp.Or(data.Name(), tag), dir: data.Direction(), prefix: "/" + tag})
	}
	if s.cfg.Dev && !slices.Contains(s.catalog.Locales(), pseudo.Locale) {
		locales = append(locales, &locale{
			index: len(locales), tag: pseudo.Locale, name: "[Pšéûðö]", dir: locales[0].dir, prefix: "/" + pseudo.Locale, isPseudo: true,
		})
	}
	if s.cfg.BareDefault {
		locales[0].prefix = ""
	}
	byTag := map[string]*locale{}
	for _, l := range locales {
		byTag[l.tag], byTag[strings.ToLower(l.tag)] = l, l
	}
	return locales, byTag
}

// cutLocale splits a path after its locale, which is nil if the first segment names none.
// The locale may be spelt in any case and with an underscore.
func (r *routes) cutLocale(path string) (l *locale, rest string) {
	segment := strings.TrimPrefix(path, "/")
	if end := strings.IndexByte(segment, '/'); end >= 0 {
		segment, rest = segment[:end], segment[end:]
	}
	if l = r.byTag[segment]; l == nil {
		l = r.byTag[strings.ToLower(strings.ReplaceAll(segment, "_", "-"))]
	}
	if l == nil {
		return nil, path
	}
	return l, rest
}

// table returns the translations of l. A request calls it once, so that a page shows one revision.
func (s *Site) table(l *locale, m *meter) *i18n.Table {
	table := s.catalog.TableContext(m.ctx, l.tag)
	if l.isPseudo {
		return l.pseudo.of(table, pseudo.Table)
	}
	return table
}

var negotiatedBy = []byte("Accept-Language, Cookie")

// negotiate returns the visitor's language for a URL that names none, and marks the response as depending on it.
func (s *Site) negotiate(c *fiber.Ctx, r *routes) *locale {
	encoded.AddVary(&c.Response().Header, negotiatedBy)
	return cmp.Or(r.byTag[c.Cookies(choiceCookie)], r.byTag[s.catalog.Negotiate(c.Get(fiber.HeaderAcceptLanguage))], r.locales[0])
}

func (s *Site) remember(c *fiber.Ctx, l *locale) {
	c.Cookie(&fiber.Cookie{
		Name: choiceCookie, Value: l.tag, Path: "/", MaxAge: choiceLifetime,
		HTTPOnly: true, SameSite: fiber.CookieSameSiteLaxMode, Secure: strings.HasPrefix(s.cfg.PublicURL, "https:"),
	})
}

// Translations returns the table for a request that your own Fiber handler has received: of the
// locale in its URL, or else of the visitor's language.
func (s *Site) Translations(c *fiber.Ctx) *i18n.Table {
	return s.table(s.localeOf(c, visitOf(c)), s.unrouted)
}

func (s *Site) localeOf(c *fiber.Ctx, v *visit) *locale {
	if v.locale == nil {
		v.locale = s.negotiate(c, v.edition.routes)
	}
	return v.locale
}
