package app

import (
	"bytes"
	"strconv"
	"sync"
	"time"

	"github.com/gofiber/fiber/v2"
	"github.com/weir/weir/i18n"
	"github.com/weir/weir/render"
	"github.com/weir/weir/render/view"
)

func (s *Site) busyPage(l *locale, live *liveRelease) *render.BusyPage {
	return l.busy.of(s.table(l, s.unrouted), func(table *i18n.Table) *render.BusyPage {
		return render.NewBusyPage(s.renderError(errorsFolder+"busy", l, live, &view.Scope{Table: table}, nil))
	})
}

// withRateLimitPage makes a check of the rate limits answer a browser with a page in its language.
func (s *Site) withRateLimitPage(check func(*fiber.Ctx) bool) func(*fiber.Ctx) bool {
	return func(c *fiber.Ctx) bool {
		if check(c) {
			return true
		}
		if bytes.Contains(c.Request().Header.Peek(fiber.HeaderAccept), []byte(fiber.MIMETextHTML)) {
			seconds, _ := strconv.Atoi(c.GetRespHeader(fiber.HeaderRetryAfter))
			c.Set(fiber.HeaderContentType, fiber.MIMETextHTMLCharsetUTF8)
			c.Response().SetBody(s.rateLimitPage(c, roundWaitUp(time.Duration(seconds)*time.Second)))
		}
		return false
	}
}

func (s *Site) rateLimitPage(c *fiber.Ctx, wait time.Duration) []byte {
	v := visitOf(c)
	l := s.localeOf(c, v)
	table := s.table(l, s.unrouted)
	pages := l.rateLimited.of(table, func(*i18n.Table) *sync.Map { return new(sync.Map) })
	page, ok := pages.Load(wait)
	if !ok {
		name, dot := errorPage{fiber.StatusTooManyRequests, table.T("weir.429.wait", "when", wait)}.view(v.release, table)
		page = s.renderError(name, l, v.release, &view.Scope{Table: table}, dot)
		pages.Store(wait, page)
	}
	return page.([]byte)
}

// roundWaitUp gives whole seconds, minutes, hours or days, so that a page never says less than the
// wait, and there are few pages to keep.
func roundWaitUp(wait time.Duration) time.Duration {
	for _, unit := range []time.Duration{24 * time.Hour, time.Hour, time.Minute} {
		if wait > unit {
			return (wait + unit - 1).Truncate(unit)
		}
	}
	return wait
}
