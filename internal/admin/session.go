package admin

import (
	"errors"
	"net/http"
	"time"

	"github.com/gofiber/fiber/v2"

	"github.com/weir/weir/internal/admin/access"
)

const (
	sessionCookie   = "weir_session"
	sessionLifetime = 7 * 24 * time.Hour
)

type sessionAnswer struct {
	User *access.Token `json:"user"`
}

// currentSession answers 200 to a stranger too: the interface asks before it knows.
func (g *guard) currentSession(c *fiber.Ctx) error {
	user, err := g.authenticate(c, credential{secret: c.Cookies(sessionCookie), session: true}, true)
	if errors.Is(err, errSignedOut) {
		return c.JSON(sessionAnswer{})
	}
	if err != nil {
		return err
	}
	return c.JSON(sessionAnswer{&user})
}

func (g *guard) signIn(c *fiber.Ctx) error {
	var body struct {
		Token string `json:"token"`
	}
	if err := readJSON(c, &body); err != nil {
		return err
	}
	user, err := g.authenticate(c, credential{secret: body.Token}, false)
	if err != nil {
		return err
	}
	expires := time.Now().Add(sessionLifetime)
	secret, err := g.keys.StartSession(c.UserContext(), user, expires)
	if err != nil {
		return err
	}
	setSessionCookie(c, secret, expires)
	return c.JSON(sessionAnswer{&user})
}

func (g *guard) signOut(c *fiber.Ctx) error {
	if secret := c.Cookies(sessionCookie); secret != "" {
		g.recent.remove(credential{secret: secret, session: true})
		if err := g.keys.EndSession(c.UserContext(), secret); err != nil {
			return err
		}
	}
	setSessionCookie(c, "", time.Unix(1, 0))
	return c.SendStatus(http.StatusNoContent)
}

// setSessionCookie names a path because cookies ignore ports: the site's pages must not get this one.
func setSessionCookie(c *fiber.Ctx, secret string, expires time.Time) {
	c.Cookie(&fiber.Cookie{
		Name: sessionCookie, Value: secret, Expires: expires, Path: "/api/",
		HTTPOnly: true, SameSite: fiber.CookieSameSiteStrictMode, Secure: c.Secure(),
	})
}
