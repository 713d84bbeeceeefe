package render

import (
	"bytes"
	"context"

	"github.com/gofiber/fiber/v2"
)

// Priority decides who waits and who is refused first. It is a hint that clients can forge, so it
// lifts no limit, and a lower class still gets about one start in sixteen.
type Priority int8

// The classes of request, and what [DefaultPriority] puts in them.
const (
	Low    Priority = iota - 1 // declared bots and prefetches
	Normal                     // first visits
	High                       // navigation within the site

	priorities = 3
)

type priorityKey struct{}

// WithPriority sets the priority of work that has no HTTP request, such as that of [Limiter.Do].
func WithPriority(ctx context.Context, p Priority) context.Context {
	return context.WithValue(ctx, priorityKey{}, p)
}

func (l *Limiter) priority(t Ticket) Priority {
	if t.Request == nil {
		p, _ := t.Context.Value(priorityKey{}).(Priority)
		return p.clamped()
	}
	return min(l.cfg.Priority(t.Request).clamped(), retryCeiling(t.Request))
}

func (p Priority) clamped() Priority { return min(max(p, Low), High) }

// DefaultPriority ranks navigation within the site above a first visit, and that above declared
// bots and prefetches. It needs no cookie.
func DefaultPriority(c *fiber.Ctx) Priority {
	switch {
	case isPrefetch(c) || isBot(c.Request().Header.UserAgent()):
		return Low
	case isFromThisSite(c):
		return High
	}
	return Normal
}

func isPrefetch(c *fiber.Ctx) bool {
	return bytes.HasPrefix(peek(c, "Sec-Purpose"), []byte("prefetch")) || string(peek(c, "Purpose")) == "prefetch"
}

// peek is faster than c.Get, which first brings the name into canonical form.
func peek(c *fiber.Ctx, name string) []byte { return c.Request().Header.PeekCanonical([]byte(name)) }

// Crawlers name themselves so, or give an address to complain to. A bare "bot" would also match
// the phones of Cubot.
var botMarks = bytes.Fields([]byte("bot/ bot; bot- bot) crawl spider slurp scrapy externalhit externalagent http:// https://"))

func isBot(userAgent []byte) bool {
	var buf [256]byte
	lower := buf[:copy(buf[:], userAgent)]
	for i, b := range lower {
		if 'A' <= b && b <= 'Z' {
			lower[i] += 'a' - 'A'
		}
	}
	for _, mark := range botMarks {
		if bytes.Contains(lower, mark) {
			return true
		}
	}
	return bytes.HasSuffix(lower, []byte("bot"))
}

// isFromThisSite falls back on Referer because browsers send Sec-Fetch-Site to secure origins only.
func isFromThisSite(c *fiber.Ctx) bool {
	if site := peek(c, "Sec-Fetch-Site"); len(site) > 0 {
		return string(site) == "same-origin"
	}
	_, rest, absolute := bytes.Cut(peek(c, fiber.HeaderReferer), []byte("://"))
	host, _, _ := bytes.Cut(rest, []byte("/"))
	return absolute && string(host) == c.Hostname()
}
