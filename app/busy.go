package app

import (
	"bytes"
	"context"
	"fmt"
	"strconv"
	"sync"
	"time"

	"github.com/gofiber/fiber/v2"
	"github.com/weir/weir/i18n"
	"github.com/weir/weir/internal/database"
	"github.com/weir/weir/render"
	"github.com/weir/weir/render/view"
)

// Lane returns middleware that runs a route of your own in a lane of the limiter: one of
// Config.Lanes, or the default one for "". A refused request gets the translated busy page.
// At the lane's deadline, c.UserContext() is cancelled.
//
//	site.Fiber().Get("/report.csv", site.Lane("reports"), sendReport)
func (s *Site) Lane(name string) fiber.Handler {
	lane := s.lanes.Lane(name)
	if lane == nil {
		s.mu.Lock()
		s.missingLanes = append(s.missingLanes, name)
		s.mu.Unlock()
	}
	return func(c *fiber.Ctx) error {
		v := visitOf(c)
		if (v.page != nil || v.file != nil) && !s.ownRoutes[routeName{c.Route().Method, c.Route().Path}] {
			// This is middleware in front of a page, which takes a slot itself. Holding one while it
			// waits for a second could deadlock the lane.
			return c.Next()
		}
		return lane.Handle(c, func(refusal *render.Refusal) error {
			return s.busyPage(s.localeOf(c, v), v.release).Send(c, refusal)
		})
	}
}

type routeName struct{ method, path string }

// startLanes checks the uses of Lane, and gives the lanes the key that all servers on the database sign passes with.
func (s *Site) startLanes() error {
	if len(s.missingLanes) > 0 {
		return fmt.Errorf("app: Site.Lane: there is no lane %q; declare it under lanes", s.missingLanes[0])
	}
	s.ownRoutes = map[routeName]bool{}
	for _, route := range s.fiber.GetRoutes(true) {
		s.ownRoutes[routeName{route.Method, route.Path}] = true
	}
	if s.cfg.Limiter.PassKey != nil || s.cfg.Limiter.NoPasses {
		return nil
	}
	secrets, err := database.Of(s.store).Secrets(context.Background(), "passes")
	if err == nil {
		s.lanes.SetPassKey(secrets[0].Value[:])
	}
	return err
}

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
