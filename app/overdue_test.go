package app_test

import (
	"context"
	"fmt"
	"net/http"
	"testing"
	"time"

	"github.com/gofiber/fiber/v2"
	"github.com/gofiber/fiber/v2/middleware/session"
	"github.com/weir/weir/app"
	"github.com/weir/weir/app/apptest"
	"github.com/weir/weir/internal/testenv/sitetest"
	"github.com/weir/weir/render"
)

func TestALateLoaderReachesNoOtherVisitor(t *testing.T) {
	t.Parallel()
	const others = 8
	sessions := session.New()
	signIn, answer := make(chan struct{}), make(chan struct{})
	waiting, events := make(chan struct{}), make(chan string, 2)
	cfg := app.Config{Files: shop(), Lanes: map[string]render.LimiterConfig{"hasty": {Deadline: 20 * time.Millisecond}}}
	site := sitetest.Start(t, cfg, func(s *app.Site) {
		s.Fiber().Use(func(c *fiber.Ctx) error {
			current, err := sessions.Get(c)
			if err != nil {
				return err
			}
			c.Locals("session", current)
			c.Set("X-Before", "kept")
			if c.Path() == "/late" {
				defer func() { events <- "middleware returned" }()
			}
			return c.Next()
		})
		s.Page("/late", "echo", func(_ context.Context, r *app.Request) (any, error) {
			<-signIn
			defer func() { events <- "loader returned" }()
			current := r.Local("session").(*session.Session)
			current.Set("user", "ada")
			return nil, current.Save()
		}, app.Lane("hasty"))
		s.Page("/slow", "echo", func(_ context.Context, r *app.Request) (any, error) {
			waiting <- struct{}{}
			<-answer
			return fmt.Sprint("user: ", r.Local("session").(*session.Session).Get("user") != nil), nil
		})
	})
	eachWay(t, site, func(t *testing.T, v *apptest.Visitor) {
		expectHeaders(t, v.Get("/de/late", "Accept", "text/html").Expect(http.StatusServiceUnavailable, `lang="de"`), "X-Before", "kept")
		responses := make(chan apptest.Response)
		for range others {
			go func() { responses <- v.Get("/en/slow") }()
			<-waiting
		}
		signIn <- struct{}{}
		if first, second := <-events, <-events; first != "loader returned" {
			t.Errorf("%s, then %s", first, second)
		}
		for range others {
			answer <- struct{}{}
			expectHeaders(t, (<-responses).Expect(http.StatusOK, "user: false"), "Set-Cookie", "")
		}
	})
}
