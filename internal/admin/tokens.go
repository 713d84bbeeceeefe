package admin

import (
	"context"
	"errors"
	"net/http"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/gofiber/fiber/v2"
	"golang.org/x/text/language"

	"github.com/weir/weir/app/store"
)

const maxNameLength = 64

// CreateToken checks a token's name, role and locales, stores it, and returns its secret.
func CreateToken(ctx context.Context, db *store.Store, token store.Token) (secret string, err error) {
	if err := checkToken(token); err != nil {
		return "", err
	}
	locales := make([]string, len(token.Locales))
	for i, written := range token.Locales {
		tag, err := language.Raw.Parse(written)
		if err != nil {
			return "", refuse(http.StatusUnprocessableEntity, "%q is not a language tag", written)
		}
		locales[i] = tag.String()
	}
	token.Locales = locales
	secret, err = db.CreateToken(ctx, token)
	if errors.Is(err, store.ErrExists) {
		return "", refuse(http.StatusConflict, "there is a token named %q already", token.Name)
	}
	return secret, err
}

func checkToken(t store.Token) error {
	const status = http.StatusUnprocessableEntity
	switch {
	case t.Name == "" || utf8.RuneCountInString(t.Name) > maxNameLength:
		return refuse(status, "a token's name has 1 to %d characters", maxNameLength)
	case t.Name[0] == '#' || t.Name != strings.TrimSpace(t.Name) || strings.ContainsFunc(t.Name, unicode.IsControl):
		return refuse(status, "a token's name cannot start with #, start or end with a space, or hold control characters")
	case strings.EqualFold(t.Name, owner.Name):
		return refuse(status, "the name %q is kept for the site's own token", owner.Name)
	case !everyRole.includes(t):
		return refuse(status, "the role is one of %s, not %q", strings.Join(everyRole.roles, ", "), t.Role)
	case t.Role != RoleEditor && len(t.Locales) > 0:
		return refuse(status, "only an editor has locales")
	}
	return nil
}

func (s *server) listTokens(c *fiber.Ctx) error {
	tokens, err := s.Store.Tokens(c.UserContext())
	if err != nil {
		return err
	}
	return c.JSON(fiber.Map{"tokens": list(tokens)})
}

func (s *server) createToken(c *fiber.Ctx) error {
	var token store.Token
	if err := readJSON(c, &token); err != nil {
		return err
	}
	for i, tag := range token.Locales {
		locale, err := s.offered(tag)
		if err != nil {
			return err
		}
		token.Locales[i] = locale
	}
	secret, err := CreateToken(c.UserContext(), s.Store, token)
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
	if err := s.Store.RevokeToken(c.UserContext(), name); err != nil {
		return err
	}
	s.guard.recent.forget(name)
	s.Logger.Info("admin token revoked", "name", name, "by", caller(c).Name)
	return c.SendStatus(http.StatusNoContent)
}
