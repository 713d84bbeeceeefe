package app

import (
	"cmp"
	"sync"
	"sync/atomic"

	"github.com/gofiber/fiber/v2"
	"github.com/weir/weir/i18n"
	"github.com/weir/weir/internal/release"
	"github.com/weir/weir/internal/web/address"
	"github.com/weir/weir/internal/web/encoded"
	"github.com/weir/weir/render"
)

// The cookie that remembers which language a visitor has chosen in the switcher.
const (
	choiceCookie   = "weir_lang"
	choiceLifetime = 365 * 24 * 60 * 60
)

// locale is one language of a release, with its translations.
type locale struct {
	*address.Locale
	tables *i18n.Tables

	// These are rendered once per table.
	errorPages  perTable[*sync.Map] // of *encoded.Body, by status
	busy        perTable[*render.BusyPage]
	rateLimited perTable[*sync.Map] // of []byte, by wait

	pseudo perTable[*i18n.Table]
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

// table returns the translations of l. A request calls it once, so that a page shows one revision.
func (s *Site) table(l *locale, m *meter) *i18n.Table {
	table := l.tables.Table(m.ctx, l.Tag)
	if l.Pseudo {
		return l.pseudo.of(table, release.PseudoTable)
	}
	return table
}

var negotiatedBy = []byte("Accept-Language, Cookie")

// negotiate returns the visitor's language for a URL that names none, and marks the response as depending on it.
func (s *Site) negotiate(c *fiber.Ctx, live *liveRelease) *locale {
	encoded.AddVary(&c.Response().Header, negotiatedBy)
	l := live.Locale(c.Cookies(choiceCookie))
	if l == nil || l.Hidden {
		l = cmp.Or(live.Locale(live.Messages.Negotiate(c.Get(fiber.HeaderAcceptLanguage))), live.Locales[0])
	}
	return live.locales[l.Index]
}

func (s *Site) remember(c *fiber.Ctx, l *locale) {
	c.Cookie(&fiber.Cookie{
		Name: choiceCookie, Value: l.Tag, Path: cookiePath(l.Origin), MaxAge: choiceLifetime,
		HTTPOnly: true, SameSite: fiber.CookieSameSiteLaxMode, Secure: s.isSecure(c, l.Origin),
	})
}

// Translations returns the table for a request that your own Fiber handler has received: of the
// locale in its URL, or else of the visitor's language.
func (s *Site) Translations(c *fiber.Ctx) *i18n.Table {
	return s.table(s.localeOf(c, visitOf(c)), s.unrouted)
}

func (s *Site) localeOf(c *fiber.Ctx, v *visit) *locale {
	if v.locale == nil {
		v.locale = s.negotiate(c, v.release)
	}
	return v.locale
}
