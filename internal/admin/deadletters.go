package admin

import (
	"context"
	"net/http"

	"github.com/gofiber/fiber/v2"

	"github.com/weir/weir/app/jobs"
)

func (s *server) listDeadLetters(c *fiber.Ctx) error {
	p := params{c: c}
	after, limit := p.number("after"), p.limit()
	if p.err != nil {
		return p.err
	}
	dead, err := s.Jobs.DeadLetters(c.UserContext(), after, limit)
	if err != nil {
		return err
	}
	return c.JSON(fiber.Map{"jobs": dead})
}

func (s *server) retryDeadLetter(c *fiber.Ctx) error {
	return s.settle(c, "dead letter retried", (*jobs.Runner).Retry)
}

func (s *server) dropDeadLetter(c *fiber.Ctx) error {
	return s.settle(c, "dead letter dropped", (*jobs.Runner).Drop)
}

func (s *server) settle(c *fiber.Ctx, done string, act func(*jobs.Runner, context.Context, int64) error) error {
	p := params{c: c}
	id := p.number("id")
	if p.err != nil {
		return p.err
	}
	if err := act(s.Jobs, c.UserContext(), id); err != nil {
		return err
	}
	s.Logger.Info(done, "id", id, "by", caller(c).Name)
	return c.SendStatus(http.StatusNoContent)
}
