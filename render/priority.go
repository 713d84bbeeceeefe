package render

import (
	"bytes"
	"context"
	"slices"

	"github.com/gofiber/fiber/v2"

	"github.com/weir/weir/internal/admission"
)

// Priority decides who waits and who is refused first. Clients can forge all but Pass, so a
// priority lifts no limit, and each lower one still gets about one start in sixteen.
type Priority int8

// The classes of request, and what [DefaultPriority] puts in them.
const (
	Low    Priority = iota - 1 // declared bots and prefetches
	Normal                     // first visits
	High                       // navigation within the site
	Pass                       // holders of a pass, which only the limiter can tell
)

func (p Priority) class() admission.Class { return admission.Class(p - Low) }

func priorityOf(class admission.Class) Priority { return Low + Priority(class) }

type priorityKey struct{}

// WithPriority sets the priority of work that has no HTTP request, such as that of [Limiter.Do].
func WithPriority(ctx context.Context, p Priority) context.Context {
	return context.WithValue(ctx, priorityKey{}, p)
}

// class ranks a request that has no pass.
func (l *Limiter) class(t Ticket) admission.Class {
	if t.Request == nil {
		p, _ := t.Context.Value(priorityKey{}).(Priority)
		return p.clamped().class()
	}
	return min(l.cfg.Priority(t.Request).clamped(), retryCeiling(t.Request)).class()
}

// retryCeiling returns the class that a retry had at first, and High for any other request.
// The busy page's script names it in the Referer.
func retryCeiling(c *fiber.Ctx) Priority {
	_, mark, _ := bytes.Cut(peek(c, fiber.HeaderReferer), []byte("?weir-retry="))
	if len(mark) == 0 || mark[0]-'0' > byte(admission.High) {
		return High
	}
	return Low + Priority(mark[0]-'0')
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

// markStarts has, for the first byte of each mark, a bit for its second. It is indexed in lower case.
var markStarts = func() (starts [256]uint32) {
	for _, mark := range botMarks {
		starts[mark[0]] |= 1 << (mark[1] % 32)
	}
	return starts
}()

// isBot makes one pass over the user agent, since every refusal pays for it.
func isBot(userAgent []byte) bool {
	userAgent = userAgent[:min(len(userAgent), 256)]
	for i := range len(userAgent) - 1 {
		if markStarts[userAgent[i]|0x20]>>(userAgent[i+1]%32)&1 == 0 {
			continue
		}
		rest := userAgent[i:]
		if bytes.EqualFold(rest, []byte("bot")) || slices.ContainsFunc(botMarks, func(mark []byte) bool {
			return bytes.EqualFold(rest[:min(len(rest), len(mark))], mark)
		}) {
			return true
		}
	}
	return false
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
