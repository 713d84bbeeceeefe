package admin

import (
	"net/http"

	"github.com/gofiber/fiber/v2"

	"github.com/weir/weir/internal/admin/access"
)

func (s *server) listTokens(c *fiber.Ctx) error {
	tokens, err := s.guard.keys.List(c.UserContext())
	if err != nil {
		return err
	}
	return c.JSON(fiber.Map{"tokens": tokens})
}

func (s *server) createToken(c *fiber.Ctx) error {
	var token access.Token
	if err := readJSON(c, &token); err != nil {
		return err
	}
	for i, tag := range token.Locales {
		locale, err := s.offered(c, tag)
		if err != nil {
			return err
		}
		token.Locales[i] = locale
	}
	secret, err := s.guard.keys.Create(c.UserContext(), token)
	if err != nil {
		return err
	}
	s.Logger.Info("admin token created", "name", token.Name, "role", token.Role, "by", caller(c).Name)
	return c.Status(http.StatusCreated).JSON(fiber.Map{"name": token.Name, "token": secret})
}

func (s *server) revokeToken(c *fiber.Ctx) error {
	p := params{c: c}
	name := p.required("name")
	if p.err != nil {
		return p.err
	}
	if err := s.guard.keys.Revoke(c.UserContext(), name); err != nil {
		return err
	}
	s.guard.recent.forget(name)
	s.Logger.Info("admin token revoked", "name", name, "by", caller(c).Name)
	return c.SendStatus(http.StatusNoContent)
}
