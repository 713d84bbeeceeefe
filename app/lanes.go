package app

import (
	"context"
	"fmt"

	"github.com/gofiber/fiber/v2"
	"github.com/weir/weir/internal/database"
	"github.com/weir/weir/render"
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
